"""What FPL did not have, in words."""

from collections.abc import Collection

from fpldata.api.live import live_path
from fpldata.api.set_pieces import SET_PIECE_NOTES
from fpldata.game import Season


def describe_gaps(season: Season, missing_paths: Collection[str]) -> list[str]:
    players = len(season.players)
    gaps = []
    if weeks := [str(week.id) for week in season.gameweeks if live_path(week.id) in missing_paths]:
        gaps.append(f"No points page for these gameweeks: {', '.join(weeks)}.")
    if season.history_gaps:
        gaps.append(
            f"Match history is incomplete for {len(season.history_gaps)} of {players} players."
        )
    if season.past_season_gaps:
        gaps.append(
            f"Past seasons are unknown for {len(season.past_season_gaps)} of {players} players."
        )
    if SET_PIECE_NOTES in missing_paths:
        gaps.append("No set-piece notes.")
    return gaps
