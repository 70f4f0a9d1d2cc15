"""A branch-and-price solver for the transfer problem, on the LP solver of HiGHS."""
