"""Advice that needs the forecast and no solver."""
