"""Playing a past season on the default advice, to measure it."""
