"""A whole season from FPL's pages, with no database."""

from collections.abc import Callable

from msgspec.structs import replace

from fpldata.api.errors import FplMissing
from fpldata.api.live import live_path, read_live, with_live
from fpldata.api.overview import BOOTSTRAP, FIXTURES, read_overview
from fpldata.api.set_pieces import SET_PIECE_NOTES, read_set_piece_notes
from fpldata.api.summaries import read_summary, summary_path, with_summaries
from fpldata.game import Season
from fpldata.history import carried_over, tidied


def read_season(get: Callable[[str], bytes | None]) -> Season:
    bootstrap, fixtures = get(BOOTSTRAP), get(FIXTURES)
    if bootstrap is None or fixtures is None:
        raise FplMissing("FPL has no players or fixtures.")
    season, sides = read_overview(bootstrap, fixtures)
    season = carried_over(season, None)
    summaries = {
        p.id: summary
        for p in season.players
        if (body := get(summary_path(p.id))) and (summary := read_summary(body, season, p.id))
    }
    season = tidied(with_summaries(season, summaries))
    gameweeks = {
        f.gameweek
        for f in season.fixtures
        if f.started and f.gameweek and (season.past_season_gaps or not f.confirmed)
    }
    weeks = [w for n in sorted(gameweeks) if (body := get(live_path(n))) for w in read_live(body)]
    season = tidied(with_live(season, weeks, sides))
    notes = get(SET_PIECE_NOTES)
    return replace(season, set_piece_notes=read_set_piece_notes(notes) if notes else {})
