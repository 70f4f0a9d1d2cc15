"""`bootstrap-static/`, `fixtures/` and the set-piece notes."""

from datetime import datetime

from fpldata.api.bootstrap import CLUB
from fpldata.api.payloads import STATS, Row
from fpldata.demo import market
from fpldata.demo.calendar import GAMEWEEKS, Tie, current_gameweek, deadline, settled_at, ties
from fpldata.demo.generated_players import club_squad, clubs, footballers, penalty_takers, strength
from fpldata.demo.overall import average_points
from fpldata.demo.pages.players import element, written
from fpldata.demo.results import gameweek_points, goals, is_over, match_rows
from fpldata.demo.settings import SCORING, SETTINGS, TOTAL_MANAGERS
from fpldata.game import Chip, PlayerMatchStats

FIXTURE_STATS = ("goals", "assists", "own_goals", "bonus", "bps")


def bootstrap_page(now: datetime) -> Row:
    return SETTINGS | {
        "events": [event(gameweek, now) for gameweek in GAMEWEEKS],
        "teams": [written(club, CLUB) for club in clubs()],
        "elements": [element(footballer, now) for footballer in footballers().values()],
        "total_players": TOTAL_MANAGERS,
        "game_config": {
            "scoring": SCORING,
            "settings": {"price_change_deadlines": market.midnights(now)},
        },
    }


def event(gameweek: int, now: datetime) -> Row:
    settled, current = settled_at(gameweek) <= now, current_gameweek(now)
    return {
        "id": gameweek,
        "name": f"Gameweek {gameweek}",
        "deadline_time": deadline(gameweek),
        "finished": settled,
        "data_checked": settled,
        "is_current": gameweek == current,
        "is_next": gameweek == current + 1,
    } | (headlines(gameweek, now) if gameweek <= current else {})


def headlines(gameweek: int, now: datetime) -> Row:
    points, owned = gameweek_points(gameweek, now), market.ownership(gameweek)
    standings, average = market.standings(gameweek), average_points(gameweek, now)
    top = max(owned, key=lambda id_: points.get(id_, 0))
    return {
        "average_entry_score": average,
        "highest_score": round(average * 2.4),
        "most_selected": max(owned, key=owned.__getitem__),
        "most_captained": next(iter(market.on_sale(gameweek))),
        "most_transferred_in": max(owned, key=lambda id_: standings[id_].pressure * owned[id_]),
        "top_element": top,
        "top_element_info": {"id": top, "points": points.get(top, 0)},
        "chip_plays": [
            {"chip_name": chip, "num_played": TOTAL_MANAGERS // (25 + 7 * place + gameweek)}
            for place, chip in enumerate(Chip)
        ],
    }


def fixtures_page(now: datetime) -> list[Row]:
    return [fixture(tie, now) for tie in ties()]


def fixture(tie: Tie, now: datetime) -> Row:
    scheduled, started = tie.scheduled(now), tie.kickoff <= now
    rows = list(match_rows(tie, tie.minute(now)).values()) if started else []
    return {
        "id": tie.id,
        "event": tie.gameweek if scheduled else None,
        "kickoff_time": tie.kickoff if scheduled else None,
        "team_h": tie.home_id,
        "team_a": tie.away_id,
        "team_h_score": goals(rows, home=True) if started else None,
        "team_a_score": goals(rows, home=False) if started else None,
        "team_h_difficulty": difficulty(strength(tie.away_id) - 0.05),
        "team_a_difficulty": difficulty(strength(tie.home_id) + 0.05),
        "minutes": tie.minute(now),
        "started": started if scheduled else None,
        "finished_provisional": is_over(tie, now),
        "finished": settled_at(tie.gameweek) <= now,
        "stats": [fixture_stat(stat, rows) for stat in FIXTURE_STATS if started],
    }


def difficulty(opponent_strength: float) -> int:
    return 2 + sum(opponent_strength > step for step in (0.85, 1.12, 1.35))


def fixture_stat(stat: str, rows: list[PlayerMatchStats]) -> Row:
    sides: Row = {"h": [], "a": []}
    for row in rows:
        if value := getattr(row, stat):
            sides["h" if row.home else "a"].append({"value": value, "element": row.player_id})
    return {"identifier": STATS[stat]} | sides


def set_piece_page(now: datetime) -> Row:
    teams = []
    for club in clubs():
        first, second, _ = penalty_takers(club_squad(club.id, now))
        note = f"{first.name} takes the penalties, and {second.name} when he is off the pitch."
        teams.append({"id": club.id, "notes": [{"info_message": note}]})
    return {"teams": teams}
