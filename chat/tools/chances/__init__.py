"""Chances against rivals, from simulated matches."""
