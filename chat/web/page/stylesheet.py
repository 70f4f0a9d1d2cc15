"""Every stylesheet as one, so that a card's styles need only exist, and cost no request."""

import hashlib
from functools import cache

from django.conf import settings

PARTS = ("cards.css", "page/*.css", "cards/*.css")


@cache
def build_stylesheet() -> str:
    folder = settings.ASSETS_DIR / "static" / "css"
    return "\n".join(
        file.read_text("utf-8") for part in PARTS for file in sorted(folder.glob(part))
    )


@cache
def hash_stylesheet() -> str:
    return hashlib.sha256(build_stylesheet().encode()).hexdigest()[:12]
