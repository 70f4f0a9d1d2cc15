"""League standings and head-to-head matches."""

from collections import Counter
from datetime import datetime
from functools import lru_cache

from fpldata.api.leagues import PAGE_SIZE
from fpldata.api.payloads import Row
from fpldata.demo.calendar import GAMEWEEKS, current_gameweek, round_robin, settled_at
from fpldata.demo.careers import gameweeks_played, net_points, score, total_points
from fpldata.demo.cup import ROUNDS, CupMatch, drawn_matches
from fpldata.demo.overall import manager_at, settled_rank, settled_total, tabled_gameweek
from fpldata.demo.people import CUP_ID, WORK_LEAGUE_ID, DemoLeague, Manager, manager
from fpldata.demo.settings import TOTAL_MANAGERS


def league_header(league: DemoLeague, now: datetime) -> Row:
    has_cup = league.id == WORK_LEAGUE_ID and settled_at(min(ROUNDS) - 1) <= now
    return {
        "id": league.id,
        "name": league.name,
        "league_type": "x" if league.private else "s",
        "scoring": "h" if league.head_to_head else "c",
        "start_event": 1,
        "cup_league": CUP_ID if has_cup else None,
    }


def paged(rows: list[Row], page: int) -> Row:
    end = page * PAGE_SIZE
    return {"has_next": end < len(rows), "page": page, "results": rows[end - PAGE_SIZE : end]}


def standings_page(now: datetime, league: DemoLeague, page: int) -> Row:
    waiting = [
        {
            "entry": each.id,
            "entry_name": each.team_name,
            "player_first_name": each.first_name,
            "player_last_name": each.last_name,
        }
        for each in map(manager, league.entry_ids)
        if not current_gameweek(now) and each.first_gameweek == 1
    ]
    return {
        "league": league_header(league, now),
        "last_updated_data": now if current_gameweek(now) else None,
        "standings": paged(table(league, now), page) if league.private else overall_rows(now, page),
        "new_entries": paged(waiting, 1),
    }


def overall_rows(now: datetime, page: int) -> Row:
    week, last = tabled_gameweek(now), min(page * PAGE_SIZE, TOTAL_MANAGERS)
    places = range(max(0, page - 1) * PAGE_SIZE + 1, last + 1) if week else ()
    rows = [overall_row(manager_at(place, week), week) for place in places]
    return {"has_next": bool(rows) and last < TOTAL_MANAGERS, "page": page, "results": rows}


def overall_row(each: Manager, gameweek: int) -> Row:
    figures, before = tally(each, gameweek, settled_at(gameweek)), gameweek - 1
    return (
        figures
        | name_row(each)
        | {
            "rank": settled_rank(figures["total"], gameweek),
            "last_rank": before and settled_rank(settled_total(each, before), before),
        }
    )


def name_row(each: Manager) -> Row:
    return {"entry": each.id, "entry_name": each.team_name, "player_name": full_name(each)}


@lru_cache(maxsize=16)
def table(league: DemoLeague, now: datetime) -> list[Row]:
    gameweek = current_gameweek(now)
    managers = [each for each in map(manager, league.entry_ids) if gameweeks_played(each, now)]
    before = {row["entry"]: row["rank"] for row in ranked(league, managers, gameweek - 1, now)}
    return [
        row | {"last_rank": before[row["entry"]] if gameweek > 1 else 0}
        for row in ranked(league, managers, gameweek, now)
    ]


def ranked(league: DemoLeague, managers: list[Manager], gameweek: int, now: datetime) -> list[Row]:
    rows: list[Row] = [
        name_row(each)
        | (
            record(league, each, gameweek, now)
            if league.head_to_head
            else tally(each, gameweek, now)
        )
        for each in managers
    ]
    rows.sort(key=lambda row: (-row["total"], -row.get("points_for", 0)))
    marks = [(row["total"], row.get("points_for")) for row in rows]
    return [row | {"rank": marks.index(mark) + 1} for row, mark in zip(rows, marks, strict=True)]


def full_name(each: Manager) -> str:
    return f"{each.first_name} {each.last_name}"


def tally(each: Manager, gameweek: int, now: datetime) -> Row:
    points = score(each, gameweek, now).points if gameweek >= each.first_gameweek else 0
    return {"event_total": points, "total": total_points(each, gameweek, now)}


def pairings(league: DemoLeague, gameweek: int) -> list[tuple[int, int]]:
    rounds = round_robin(list(league.entry_ids))
    return rounds[(gameweek - 1) % len(rounds)]


def record(league: DemoLeague, each: Manager, gameweek: int, now: datetime) -> Row:
    """A head-to-head table moves only when a gameweek is settled."""
    weeks = [week for week in range(1, gameweek + 1) if settled_at(week) <= now]
    outcomes: Counter[int] = Counter()
    for week in weeks:
        [pair] = [pair for pair in pairings(league, week) if each.id in pair]
        margin = net_points(each.id, week, now) - net_points(sum(pair) - each.id, week, now)
        outcomes[(margin > 0) - (margin < 0)] += 1
    return {
        "total": 3 * outcomes[1] + outcomes[0],
        "matches_played": len(weeks),
        "matches_won": outcomes[1],
        "matches_drawn": outcomes[0],
        "matches_lost": outcomes[-1],
        "points_for": sum(net_points(each.id, week, now) for week in weeks),
    }


def matches_page(now: datetime, league: DemoLeague, page: int, gameweek: int | None) -> Row:
    rows = [
        {"event": week, "is_knockout": False, "is_bye": False}
        | contender(1, first, second, week, now)
        | contender(2, second, first, week, now)
        for week in GAMEWEEKS
        if gameweek in (None, week)
        for first, second in pairings(league, week)
    ]
    return paged(rows, page)


def cup_rows(now: datetime, gameweek: int | None = None) -> list[Row]:
    return [cup_row(m, now) for m in drawn_matches(now) if gameweek in (None, m.gameweek)]


def cup_row(match: CupMatch, now: datetime) -> Row:
    week, first, second = match
    return {
        "event": week,
        "league": CUP_ID,
        "is_knockout": True,
        "is_bye": second is None,
        "knockout_name": ROUNDS[week],
        "winner": match.winner_id if settled_at(week) <= now else None,
        **side_fields(1, first, week, now),
        **(side_fields(2, second, week, now) if second else {"entry_2_entry": None}),
    }


def contender(side: int, entry_id: int, other_id: int, gameweek: int, now: datetime) -> Row:
    margin = net_points(entry_id, gameweek, now) - net_points(other_id, gameweek, now)
    settled = settled_at(gameweek) <= now
    return {
        f"entry_{side}_win": int(settled and margin > 0),
        f"entry_{side}_draw": int(settled and margin == 0),
    } | side_fields(side, entry_id, gameweek, now)


def side_fields(side: int, entry_id: int, gameweek: int, now: datetime) -> Row:
    return {
        f"entry_{side}_entry": entry_id,
        f"entry_{side}_name": manager(entry_id).team_name,
        f"entry_{side}_player_name": full_name(manager(entry_id)),
        f"entry_{side}_points": net_points(entry_id, gameweek, now),
    }
