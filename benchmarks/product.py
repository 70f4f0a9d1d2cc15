"""What benchmarks share: the product in their own process, and tables of results."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import django

from tests.local.processes import embedded_in


@contextmanager
def in_this_process(home: str, **settings: str) -> Iterator[None]:
    """Django set up here, on a migrated Postgres and a Redis that live in `home`."""
    own = {"DJANGO_SETTINGS_MODULE": "fplchat.settings", "FPLCHAT_DEMO": ""}
    os.environ.update(settings | embedded_in(home) | own)
    django.setup()
    from fplchat.local.database import migrate_if_needed, running_servers

    with running_servers():
        migrate_if_needed()
        yield


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, row))} |")
