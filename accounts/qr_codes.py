"""A link in a terminal, for a phone's camera."""

from io import StringIO

import segno

# A terminal's own colours may be either way round, and not every camera reads an inverted code.
WHITE_ON_BLACK, RESET = "\x1b[97;40m", "\x1b[0m"


def draw_link(url: str) -> str:
    """Its QR code, with the link itself as the last line."""
    drawing = StringIO()
    segno.make_qr(url).terminal(drawing, compact=True, border=3)
    rows = [f"{WHITE_ON_BLACK}{row}{RESET}" for row in drawing.getvalue().splitlines()]
    return "\n".join([*rows, url])
