"""`element-summary/N/`: one player's matches, exactly, and his past seasons."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from fpldata.api.payloads import STATS, Row, decode, record
from fpldata.game import PastSeason, PlayerMatchStats, Season

MATCH = STATS | {"fixture_id": "fixture", "home": "was_home", "price_tenths": "value"}
PAST_SEASON = STATS | {"start_price_tenths": "start_cost", "end_price_tenths": "end_cost"}


class SummaryPayload(Struct):
    history: list[Row]
    history_past: list[Row] = []


class PlayerHistory(NamedTuple):
    matches: list[PlayerMatchStats]
    past_seasons: list[PastSeason]


def summary_path(player_id: int) -> str:
    return f"element-summary/{player_id}/"


def read_summary(body: bytes, season: Season, player_id: int) -> PlayerHistory | None:
    """None if the page is left over from last season, when the id was someone else's."""
    payload = decode(body, SummaryPayload)
    opening_day = season.gameweeks[0].deadline.date().isoformat()
    if any(str(row.get("kickoff_time") or opening_day) < opening_day for row in payload.history):
        return None
    return PlayerHistory(
        [record(PlayerMatchStats, row, MATCH, player_id=player_id) for row in payload.history],
        [_past_season(row, player_id) for row in payload.history_past],
    )


def _past_season(row: Row, player_id: int) -> PastSeason:
    start_year = str(row.get("season_name"))[:4]
    return record(PastSeason, row, PAST_SEASON, player_id=player_id, start_year=start_year)


def with_summaries(season: Season, summaries: Mapping[int, PlayerHistory]) -> Season:
    matches = [match for match in season.matches if match.player_id not in summaries]
    past_seasons = [row for row in season.past_seasons if row.player_id not in summaries]
    for summary in summaries.values():
        matches += summary.matches
        past_seasons += summary.past_seasons
    return replace(
        season,
        matches=tuple(matches),
        past_seasons=tuple(past_seasons),
        past_season_gaps=season.past_season_gaps.difference(summaries),
    )
