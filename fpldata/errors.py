"""The error that services raise when the game does not allow what was asked."""


class GameError(Exception):
    """The message says why, in words fit for a user, and names no command, tool or page."""
