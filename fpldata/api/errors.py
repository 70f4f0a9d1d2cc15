"""How FPL fails. Each message is fit to show to a user."""


class FplError(Exception):
    """FPL gave no usable answer."""


class FplMissing(FplError):
    """FPL has no such page."""


class FplBusy(FplError):
    """FPL has told us to slow down or stay away, or the site has used up its own rate."""


class FplUnreadable(FplError):
    """FPL sent JSON, but not in the shape that we know."""
