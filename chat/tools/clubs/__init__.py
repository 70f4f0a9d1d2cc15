"""Tools about clubs, fixtures and gameweeks, which read the snapshot alone."""
