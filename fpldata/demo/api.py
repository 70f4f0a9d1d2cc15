"""The demo's stand-in for FPL's server."""

from datetime import datetime
from urllib.parse import parse_qsl, urlsplit

import msgspec

from fpldata.clock import game_now
from fpldata.demo.overall import find_manager
from fpldata.demo.pages import entries, leagues, players, season
from fpldata.demo.people import CUP_ID, LEAGUES, Manager


def respond(path: str, now: datetime | None = None) -> bytes | None:
    """The JSON at a path as of the game's clock, or None where FPL would answer 404."""
    url = urlsplit(path)
    steps = [int(step) if step.isdecimal() else step for step in url.path.strip("/").split("/")]
    query = {name: int(value) for name, value in parse_qsl(url.query) if value.isdecimal()}
    body = page(now or game_now(), steps, query)
    return None if body is None else msgspec.json.encode(body)


def page(now: datetime, steps: list[int | str], query: dict[str, int]) -> object:
    match steps:
        case ["bootstrap-static"]:
            return season.bootstrap_page(now)
        case ["fixtures"]:
            return season.fixtures_page(now)
        case ["team", "set-piece-notes"]:
            return season.set_piece_page(now)
        case ["element-summary", int(player_id)]:
            return players.summary_page(now, player_id)
        case ["event", int(gameweek), "live"]:
            return players.live_page(now, gameweek)
        case ["entry", int(entry_id), *rest] if owner := find_manager(entry_id, now):
            return entry_page(now, owner, rest)
        case [str(kind), int(id_), "standings"] if id_ in LEAGUES:
            right_kind = kind == ("leagues-h2h" if LEAGUES[id_].head_to_head else "leagues-classic")
            number = query.get("page_standings", 1)
            return leagues.standings_page(now, LEAGUES[id_], number) if right_kind else None
        case ["leagues-h2h-matches", "league", int(id_)] if id_ in LEAGUES:
            return leagues.matches_page(now, LEAGUES[id_], query.get("page", 1), query.get("event"))
        case ["leagues-h2h-matches", "league", int(id_)] if id_ == CUP_ID:
            return leagues.paged(leagues.cup_rows(now, query.get("event")), query.get("page", 1))
    return None


def entry_page(now: datetime, owner: Manager, steps: list[int | str]) -> object:
    match steps:
        case []:
            return entries.entry_page(now, owner)
        case ["history"]:
            return entries.history_page(now, owner)
        case ["transfers"]:
            return entries.transfers_page(now, owner)
        case ["event", int(gameweek), "picks"]:
            return entries.picks_page(now, owner, gameweek)
    return None
