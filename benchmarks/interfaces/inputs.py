"""For each tool and command, a usual input and one ten times the size, or the largest allowed."""

from dataclasses import dataclass
from random import Random
from typing import Any

from tests.load.site import ENTRY_ID

Json = dict[str, Any]

# Untimed, so that a tool or command which takes something back has something to take.
LINK = ("link_team", {"team": ENTRY_ID})
CORRECT = ("correct_squad", {"bank": 1.5})
SAVE_PLAN = ("saved_plans", {"action": "save", "names": ["A"]})
BEFORE = {"unlink_team": LINK, "undo_corrections": CORRECT, "undo": CORRECT, "follow": SAVE_PLAN}


@dataclass
class Names:
    """Drawn by lot from the recording, so that nobody has tuned to them."""

    players: list[str]
    clubs: list[str]
    squad: list[str]
    sold: list[str]
    bought: list[str]  # Each in the position of one sold.

    @classmethod
    def draw(cls, squad: list[Json], others: list[Json], clubs: list[Json], seed: int) -> "Names":
        def label(player: Json) -> str:
            return f"{player['name']} {player['club']}"

        dice, owned = Random(seed), {label(player) for player in squad}
        others = [p for p in dice.sample(others, len(others)) if label(p) not in owned]
        sold, spare = dice.sample(squad, 10), sorted(others, key=lambda player: player["price"])
        bought = [
            spare.pop(next(n for n, p in enumerate(spare) if p["position"] == out["position"]))
            for out in sold
        ]
        return cls(
            players=[label(player) for player in others],
            clubs=[club["name"] for club in dice.sample(clubs, len(clubs))],
            squad=[label(player) for player in squad],
            sold=[label(player) for player in sold],
            bought=[label(player) for player in bought],
        )


def tool_inputs(names: Names) -> dict[str, tuple[Json, ...]]:
    """A tool that is not here is called with no arguments."""
    two, many, clubs = names.players[:2], names.players[:15], names.clubs
    one_move = {"sell": names.sold[:1], "buy": names.bought[:1]}
    ten_moves = {"sell": names.sold, "buy": names.bought}
    typed = ", ".join(names.squad)
    return {
        "analyze_team": ({}, {"typed": typed, "gameweeks": 8}),
        "advise_for_goal": ({}, {"choice": "transfers", "top_three": True}),
        "assume": ({"names": two, "minutes": 60}, {"names": many, "returns_pct": 20}),
        "check_transfers": (one_move, ten_moves),
        "compare_moves": ({"ideas": [one_move]},),
        "correct_squad": (CORRECT[1], {"squad": typed}),
        "find_differentials": ({}, {"max_owned_pct": 100, "gameweeks": 8}),
        "find_rotation": ({}, {"position": "MID", "max_price": 15}),
        "get_chances": ({}, {"until_gameweek": 38}),
        "get_fixtures": (
            {"clubs": clubs[:2]},
            {"clubs": clubs, "from_gameweek": 27, "gameweeks": 12},
        ),
        "get_live": ({"players": two}, {}),
        "get_news": ({}, {"everyone": True, "since": "GW1"}),
        "get_players": ({"names": two}, {"names": names.players[:20], "gameweeks": 8}),
        "get_prices": ({"players": two}, {}),
        "get_squad": ({}, {"typed": typed}),
        "get_teams": ({"names": clubs[:2]}, {"names": clubs}),
        "get_top_managers": ({}, {"players": many}),
        "link_team": (LINK[1],),
        "pick_lineup": ({}, {"typed": typed}),
        "plan_transfers": ({}, {"horizon": 8, "ban": many}),
        "rank_captains": ({"names": two}, {"names": many}),
        "rank_players": (
            {"position": "MID"},
            {"sort": "xgi", "per": "90", "last_gameweeks": 30, "limit": 25},
        ),
        "set_alerts": ({"watch": two}, {"watch": many}),
        "set_constraints": ({"keep": names.squad[:1]}, {"ban": many}),
        "time_chip": ({"chip": "bboost"},),
    }


def command_inputs(names: Names) -> dict[str, tuple[str, ...]]:
    """A command that is not here is given no text."""
    one, two, many = names.players[0], ", ".join(names.players[:2]), ", ".join(names.players[:15])
    moves = [f"{out} to {into}" for out, into in zip(names.sold, names.bought, strict=True)]
    typed = ", ".join(names.squad)
    return {
        "always": (f"keep {names.squad[0]}",),
        "analyze_team": ("", typed),
        "assume": (f"{one} out",),
        "captain_analysis": ("", many),
        "check": (moves[0], ", ".join(moves)),
        "compare": (two, ", ".join(names.players[:4])),
        "did": ("2 FT, 0.5 ITB",),
        "fixtures": (names.clubs[0], f"{', '.join(names.clubs[:10])} 12"),
        "follow": ("A",),
        "lineup": ("", typed),
        "news": ("", "all since GW1"),
        "player": (one, many),
        "prices": (two, ""),
        "redo": ("1",),
        "team": ("", typed),
        "team_briefing": (names.clubs[0],),
        "top": ("mid", "xgi last 30"),
        "transfer_debate": (f"{names.sold[0]}, {names.bought[0]}",),
        "unwatch": (one,),
        "watch": (two, many),
    }
