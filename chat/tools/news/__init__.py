"""Tools about what moves between deadlines: prices, flags and fixtures."""
