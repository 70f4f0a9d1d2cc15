"""Alerts: where they go, which are wanted, and the latest."""
