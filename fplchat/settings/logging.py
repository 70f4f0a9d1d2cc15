"""Logs: one JSON record a line."""
