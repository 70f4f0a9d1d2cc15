"""Bringing our data up to FPL's: when, how, and one at a time."""
