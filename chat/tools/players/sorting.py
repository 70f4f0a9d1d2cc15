"""The order of a ranking: its measure, its window, and what to show beside it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from chat.tools.context import ToolContext
from chat.tools.fixture_format import forecast_caveat, join_notes, span
from chat.tools.registry import ToolError
from fpldata.snapshot import season_name
from fpldata.stats.measures import CHANCES, FORECAST, RATES, STANDING, Measure, Window
from fpldata.stats.players import started_gameweeks, totals_are_last_seasons
from fpldata.stats.totals import Column

Per = Literal["90", "million"]

# Of the most minutes that anyone has played. Below it, a rate says more of luck than of him.
RATE_FLOOR = 0.3

# In a title, and over a narrow column.
NAMES = {
    Measure.EXPECTED_POINTS: ("Expected points", "xP"),
    Measure.EXPECTED_CLEAN_SHEETS: ("Expected clean sheets", "xCS"),
    Measure.START_PCT: ("Chance of starting", "Start %"),
    Measure.GOAL_PCT: ("Chance of scoring", "Goal %"),
    Measure.ASSIST_PCT: ("Chance of an assist", "Assist %"),
    Measure.CLEAN_SHEET_PCT: ("Chance of a clean sheet", "CS %"),
    Measure.DEFCON_PCT: ("Chance of DefCon points", "DefCon %"),
    Measure.HAUL_PCT: ("Chance of 10 or more", "10+ %"),
    Measure.EXPECTED_MINUTES: ("Expected minutes a match", "xMins"),
    Measure.POINTS: ("Points", "Pts"),
    Measure.POINTS_PER_GAME: ("Points per game", "PPG"),
    Measure.GOALS_AND_ASSISTS: ("Goals and assists", "G+A"),
    Measure.XG: ("xG", "xG"),
    Measure.XA: ("xA", "xA"),
    Measure.XGI: ("xGI", "xGI"),
    Measure.XGC: ("xG conceded", "xGC"),
    Measure.GOALS_MINUS_XG: ("Goals less xG", "G−xG"),
    Measure.RETURNS_MINUS_XGI: ("Goals and assists less xGI", "GI−xGI"),
    Measure.CLEAN_SHEETS: ("Clean sheets", "CS"),
    Measure.DEFENSIVE_ACTIONS: ("Defensive actions", "Actions"),
    Measure.DEFCON_HIT_PCT: ("Starts with DefCon points", "Hit %"),
    Measure.BPS: ("BPS", "BPS"),
    Measure.MINUTES: ("Minutes", "Mins"),
    Measure.YELLOW_CARDS: ("Yellow cards", "Yellows"),
    Measure.RED_CARDS: ("Red cards", "Reds"),
    Measure.OWNED_PCT: ("Ownership", "Own %"),
    Measure.NET_TRANSFERS: ("Net transfers this gameweek", "Net"),
}
NEAREST_TOTAL = {
    Measure.EXPECTED_MINUTES: Measure.MINUTES,
    Measure.START_PCT: Measure.STARTS,
    Measure.GOAL_PCT: Measure.GOALS,
    Measure.ASSIST_PCT: Measure.ASSISTS,
    Measure.CLEAN_SHEET_PCT: Measure.CLEAN_SHEETS,
    Measure.DEFCON_PCT: Measure.DEFENSIVE_ACTIONS,
    Measure.HAUL_PCT: Measure.POINTS,
    Measure.EXPECTED_CLEAN_SHEETS: Measure.CLEAN_SHEETS,
    Measure.FORM: Measure.POINTS,
    Measure.POINTS_PER_GAME: Measure.POINTS,
    Measure.DEFCON_HIT_PCT: Measure.DEFENSIVE_ACTIONS,
}
EXPLAINED_BY = {
    Measure.EXPECTED_POINTS: (Measure.POINTS,),
    Measure.GOALS: (Measure.XG,),
    Measure.ASSISTS: (Measure.XA,),
    Measure.GOALS_AND_ASSISTS: (Measure.GOALS, Measure.ASSISTS),
    Measure.XG: (Measure.GOALS,),
    Measure.XA: (Measure.ASSISTS,),
    Measure.XGI: (Measure.GOALS, Measure.ASSISTS),
    Measure.GOALS_MINUS_XG: (Measure.GOALS, Measure.XG),
    Measure.RETURNS_MINUS_XGI: (Measure.GOALS, Measure.ASSISTS, Measure.XGI),
    Measure.DEFENSIVE_ACTIONS: (Measure.DEFCON_HIT_PCT, Measure.STARTS),
    Measure.DEFCON_HIT_PCT: (Measure.STARTS,),
    Measure.CLEAN_SHEETS: (Measure.XGC,),
    Measure.FORM: (Measure.POINTS,),
    Measure.PRICE: (Measure.POINTS,),
}


@dataclass(frozen=True)
class Sorting:
    measure: Measure
    per: Per | None
    lowest_first: bool
    window: Window
    past: list[int]  # Empty for the whole season.
    caveat: str | None

    @classmethod
    def of(
        cls,
        ctx: ToolContext,
        wanted: Measure,
        per: Per | None,
        lowest_first: bool,
        last_gameweeks: int | None,
        next_gameweeks: int,
        last_season: bool,
    ) -> Self:
        if last_season and last_gameweeks:
            raise ToolError("FPL keeps only last season's totals, and not its gameweeks.")
        # Before the first kick-off, the season's totals are still last season's.
        archived = last_season and not ctx.snapshot.derived(totals_are_last_seasons)
        started = ctx.snapshot.derived(started_gameweeks)
        past = started[-last_gameweeks:] if last_gameweeks else []
        next_gameweeks = 1 if wanted in CHANCES else next_gameweeks
        coming = ctx.forecast.gameweeks[:next_gameweeks] or ctx.snapshot.coming_gameweeks(
            ctx.now, next_gameweeks
        )
        measure, why = (
            choose_last_season_measure(wanted) if last_season else choose_measure(ctx, wanted, past)
        )
        if per == "90" and measure in FORECAST | STANDING | RATES:
            raise ToolError(f"{measure} has no figure per 90 minutes. Leave `per` out.")
        window = Window(ctx.forecast, past[0] if past else None, coming, archived)
        caveat = (
            last_season_caveat(window, measure) if archived else gaps_caveat(ctx, measure, past)
        )
        return cls(measure, per, lowest_first, window, past, join_notes(why, caveat))

    @property
    def field(self) -> str:
        return f"{self.measure}_per_{self.per}" if self.per else self.measure.value

    @cached_property
    def minutes(self) -> Column:
        return self.window.column(Measure.MINUTES)

    @cached_property
    def figures(self) -> Column:
        figures = self.window.column(self.measure)
        if self.per == "million":
            return figures / self.window.column(Measure.PRICE)
        return 90 * figures / np.maximum(self.minutes, 1) if self.per else figures

    @property
    def minutes_floor(self) -> int:
        """Without one, the best rates and the lowest totals all belong to those who never play."""
        lowest_total = self.lowest_first and self.measure not in FORECAST | STANDING
        if self.per == "90" or self.measure in RATES or lowest_total:
            return int(RATE_FLOOR * self.minutes.max(initial=0)) // 10 * 10
        return 1 if self.window.last_season else 0

    def in_order(self, rows: NDArray[np.intp]) -> list[int]:
        """Ties, as between a club's defenders, go to the better pick."""
        figures = self.figures[rows].round(6) * (1 if self.lowest_first else -1)
        expected = self.window.column(Measure.EXPECTED_POINTS)[rows]
        points = self.window.totals.current("points")[rows]
        return [int(row) for row in rows[np.lexsort((-points, -expected, figures))]]

    @property
    def title(self) -> str:
        name = NAMES.get(self.measure, (self.measure.capitalize(),))[0]
        per = {"90": " per 90", "million": " per £m", None: ""}[self.per]
        weeks = self.window.coming if self.measure in FORECAST else self.past
        when = f", {span(weeks)}" if weeks and self.measure not in STANDING else ""
        when = f", {last_season_name(self.window)}" if self.window.last_season else when
        return f"{name}{per}{when}{', lowest first' if self.lowest_first else ''}"

    @property
    def description(self) -> str:
        snapshot = self.window.forecast.snapshot
        stale = self.window.last_season or snapshot.derived(totals_are_last_seasons)
        past = span(self.past) if self.past else "last season" if stale else "the season"
        ahead = self.window.coming if self.window.forecast.gameweeks else []
        expected = f"; expected ones, {span(ahead)}" if ahead else ""
        return f"{self.title}. Past figures cover {past}{expected}."


def choose_measure(
    ctx: ToolContext, wanted: Measure, past: list[int]
) -> tuple[Measure, str | None]:
    """The nearest measure that means something today, and why it is not the one asked for."""
    if wanted in FORECAST and (caveat := forecast_caveat(ctx)):
        nearest = NEAREST_TOTAL.get(wanted, Measure.POINTS)
        return nearest, f"{caveat} Sorted by {nearest.replace('_', ' ')} instead."
    if wanted is Measure.FORM and past:
        return Measure.POINTS, None
    if wanted is Measure.FORM and not ctx.snapshot.derived(started_gameweeks):
        return Measure.POINTS, "Sorted by points instead of form."
    if wanted is Measure.DEFCON_HIT_PCT and not ctx.snapshot.season.matches:
        return Measure.DEFENSIVE_ACTIONS, "With no matches to count, sorted by actions instead."
    return wanted, None


def choose_last_season_measure(wanted: Measure) -> tuple[Measure, str | None]:
    """FPL keeps a past season's totals, and nothing that is counted match by match."""
    if wanted in STANDING - {Measure.FORM}:
        raise ToolError(f"{heading(wanted)} is known for today only, and not for last season.")
    if wanted is Measure.EXPECTED_POINTS:  # The default, so nobody is told of the change.
        return Measure.POINTS, None
    if nearest := NEAREST_TOTAL.get(wanted):
        return nearest, f"FPL keeps only totals, so sorted by {nearest.replace('_', ' ')}."
    return wanted, None


def last_season_caveat(window: Window, measure: Measure) -> str | None:
    if not window.column(measure).any():
        raise ToolError(f"We have no {last_season_name(window)} figures for that measure.")
    missing = len(window.forecast.snapshot.season.past_season_gaps)
    return join_notes(
        "Only players in this season's game, with today's clubs, positions and prices.",
        f"Incomplete: we lack last season for {missing} players." if missing else None,
    )


def last_season_name(window: Window) -> str:
    return season_name(window.forecast.snapshot.season.start_year - 1)


def gaps_caveat(ctx: ToolContext, measure: Measure, past: list[int]) -> str | None:
    missing = len(ctx.snapshot.season.history_gaps)
    if missing and (past or measure is Measure.DEFCON_HIT_PCT):
        return f"Incomplete: we lack some matches of {missing} players."
    return None


def shown_beside(sorting: Sorting) -> list[Measure]:
    window = sorting.window
    has_matches = bool(window.forecast.snapshot.season.matches) and not window.last_season
    # Last season's totals do not say who starts now.
    is_preseason = window.forecast.snapshot.derived(totals_are_last_seasons)
    beside = [
        *([sorting.measure] if sorting.per else []),
        *([Measure.EXPECTED_MINUTES] if is_preseason and window.forecast.gameweeks else []),
        *EXPLAINED_BY.get(sorting.measure, ()),
        *([Measure.EXPECTED_POINTS] if sorting.window.forecast.gameweeks else []),
        Measure.OWNED_PCT,
        *([] if sorting.measure in FORECAST | STANDING else [Measure.MINUTES]),
    ]
    known = (m for m in dict.fromkeys(beside) if has_matches or m is not Measure.DEFCON_HIT_PCT)
    return [measure for measure in known if measure != sorting.field]


def heading(measure: Measure, per: Per | None = None) -> str:
    name = NAMES.get(measure, (measure.capitalize(),))[-1]
    return name + {"90": " /90", "million": " /£m", None: ""}[per]
