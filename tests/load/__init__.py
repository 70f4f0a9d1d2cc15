"""A whole site, a crowd of managers and faults to deal it, for tests and benchmarks."""
