"""Whole matches drawn from the forecast's rates, so that players move together as they do."""
