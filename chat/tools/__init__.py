"""Tools. Each module of this package registers its own on import."""
