"""A season from FPL's pages, step by step, with no database."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from msgspec.structs import replace

from fpldata.api.core_data import CoreData, fetch_core_data
from fpldata.api.errors import FplError
from fpldata.api.fingerprints import (
    MOVING,
    gameweek_marks,
    hourly_mark,
    missing_mark,
    player_marks,
    without_missing,
)
from fpldata.api.live import LiveGameweek, live_path, read_live, with_live
from fpldata.api.payloads import Get
from fpldata.api.set_pieces import SET_PIECE_NOTES, read_set_piece_notes
from fpldata.api.summaries import read_summary, summary_path, with_summaries
from fpldata.game import Season
from fpldata.history import carry_over_history, normalize_season

Page = TypeVar("Page")
# Runs a function over some numbers as `map` does, and may say how far it is with these pages.
Each = Callable[[Callable[[int], Any], list[int], str], Iterator[Any]]

# By now FPL is in trouble, not one page of it.
MAX_ERRORS = 4


def read_season(get: Get) -> Season:
    reader = SeasonReader(get, fetch_core_data(get))
    reader.read_gameweeks()
    reader.read_players()
    reader.read_notes()
    reader.raise_errors()
    return reader.season


def in_turn(read: Callable[[int], Any], numbers: list[int], what: str) -> Iterator[Any]:
    return map(read, numbers)


class SeasonReader:
    """Adds history to an overview. After each step `season` is whole, whatever failed in it."""

    def __init__(
        self,
        get: Get,
        overview: CoreData,
        held: Season | None = None,
        held_marks: Mapping[str, str] | None = None,
        each: Each = in_turn,
    ) -> None:
        self.season = carry_over_history(overview.season, held)
        self.marks: dict[str, str] = {}
        self.errors: list[FplError] = []
        self._get = get
        self._each = each
        self._sides = overview.sides
        self._held_marks = held_marks or {}
        self._moving: list[LiveGameweek] = []

    def read_gameweeks(self) -> None:
        marks = gameweek_marks(self.season)
        pages = self._read("gameweeks", marks, live_path, lambda body, _: read_live(body) or None)
        self._moving = [week for n in pages if marks[n] == MOVING for week in pages[n]]
        weeks = [week for page in pages.values() for week in page]
        self.season = normalize_season(with_live(self.season, weeks, self._sides))

    def read_players(self) -> None:
        season = self.season
        summaries = self._read(
            "players' histories",
            player_marks(season),
            summary_path,
            lambda body, player_id: read_summary(body, season, player_id),
        )
        if summaries:
            # A player's own page lags behind a match under way.
            season = normalize_season(with_summaries(season, summaries))
            self.season = normalize_season(with_live(season, self._moving, self._sides))

    def read_notes(self) -> None:
        pages = self._read(
            "set-piece notes",
            {0: hourly_mark(self.season)},
            lambda _: SET_PIECE_NOTES,
            lambda body, _: read_set_piece_notes(body),
        )
        for notes in pages.values():
            self.season = replace(self.season, set_piece_notes=notes)

    def missing_paths(self) -> set[str]:
        return self.marks.keys() - without_missing(self.marks)

    def raise_errors(self) -> None:
        if self.errors:
            raise self.errors[0]

    def _read(
        self,
        what: str,
        marks: Mapping[int, str],
        path_of: Callable[[int], str],
        parse: Callable[[bytes, int], Page | None],
    ) -> dict[int, Page]:
        """Those of the numbered pages that can have changed, and that FPL has."""

        def read(number: int) -> Page | None:
            if len(self.errors) >= MAX_ERRORS:
                return None
            path = path_of(number)
            try:
                page = None if (body := self._get(path)) is None else parse(body, number)
            except FplError as error:
                self.errors.append(error)
                return None
            mark = marks[number]
            self.marks[path] = missing_mark(self.season, mark) if page is None else mark
            return page

        due = [n for n, mark in marks.items() if not self._still_good(path_of(n), mark)]
        pages = zip(due, self._each(read, due, what), strict=True)
        return {number: page for number, page in pages if page is not None}

    def _still_good(self, path: str, mark: str) -> bool:
        held = self._held_marks.get(path)
        if mark == MOVING or held not in (mark, missing_mark(self.season, mark)):
            return False
        self.marks[path] = held
        return True
