"""Decisions that the forecast settles without a solver."""
