"""A snapshot with a few of its records changed."""

from msgspec.structs import replace

from fpldata.snapshot import Snapshot


def edited(snapshot, table, changes, key="id"):
    """`changes` holds the new fields of the rows of that table, by their `key`."""
    rows = (replace(r, **changes.get(getattr(r, key), {})) for r in getattr(snapshot.season, table))
    return Snapshot(replace(snapshot.season, **{table: tuple(rows)}))


def player_called(snapshot, name):
    return next(player for player in snapshot.players.values() if player.name == name)


def by_name(rows):
    return {row["name"]: row for row in rows}
