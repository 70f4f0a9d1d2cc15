"""The simulation's calibration and speed."""
