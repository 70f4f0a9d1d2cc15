"""Reading the environment. A blank value means the default, and a bad one is named."""

import os
import re
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import quote, urlsplit

from django.core.exceptions import ImproperlyConfigured

T = TypeVar("T")
D = TypeVar("D")
N = TypeVar("N", int, float)

# A user and password: all before the last @ of a URL without its query.
CREDENTIALS = re.compile(r"(?<=://)[^:/]*:.*(?=@)")
SWITCHES = dict.fromkeys(("1", "true", "yes", "on"), True) | dict.fromkeys(
    ("0", "false", "no", "off"), False
)
QUERY = re.compile(r"(\?\w+=.*)")


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def parsed(name: str, parse: Callable[[str], T], default: D, expected: str) -> T | D:
    try:
        return parse(text(name)) if text(name) else default
    except (ValueError, KeyError):
        # The value is left out because it may hold a password.
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def whole_number(name: str, default: int) -> int:
    return parsed(name, lambda value: _not_negative(int(value)), default, "a whole number")


def number(name: str, default: float) -> float:
    return parsed(name, lambda value: _not_negative(float(value)), default, "a number, such as 2.5")


def switch(name: str, default: bool) -> bool:
    return parsed(name, lambda value: SWITCHES[value.lower()], default, "on or off")


def choice(name: str, options: tuple[str, ...], default: str) -> str:
    expected = f"one of {', '.join(options)}"
    return parsed(name, lambda value: options[options.index(value.lower())], default, expected)


def read_url(name: str, *schemes: str) -> str:
    """A URL, or "" if it is unset. A password may be pasted in as it is, with any / # ? or @."""

    def parse(value: str) -> str:
        address, *query = QUERY.split(value, maxsplit=1)
        url = CREDENTIALS.sub(lambda found: quote(found[0], safe=":%"), address, 1) + "".join(query)
        parts = urlsplit(url)
        if parts.scheme not in schemes or parts.port == 0:
            raise ValueError(name)
        return url

    return parsed(name, parse, "", f"a URL that starts with {schemes[0]}://")


def _not_negative(value: N) -> N:
    if not value >= 0:
        raise ValueError(value)
    return value
