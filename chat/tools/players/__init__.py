"""Tools about players, which read the snapshot alone."""
