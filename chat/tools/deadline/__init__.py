"""The deadline card: all that a manager must settle before the deadline, on one screen."""
