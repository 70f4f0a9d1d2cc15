"""The game's rules, as `bootstrap-static/` gives them."""

from typing import Any

from fpldata.api.bootstrap import POSITIONS, Bootstrap, Config


def by_position(*points: int) -> dict[str, int]:
    return dict(zip(POSITIONS.values(), points, strict=True))


TOTAL_MANAGERS = 9_400_000
SCORING = {
    "short_play": 1,
    "long_play": 2,
    "goals_scored": by_position(10, 6, 5, 4),
    "assists": 3,
    "clean_sheets": by_position(4, 4, 1, 0),
    "goals_conceded": by_position(-1, -1, 0, 0),
    "defensive_contribution": by_position(0, 2, 2, 2),
    "saves": 1,
    "penalties_saved": 5,
    "penalties_missed": -2,
    "yellow_cards": -1,
    "red_cards": -3,
    "own_goals": -2,
    "bonus": 1,
}
SETTINGS: dict[str, Any] = {
    "game_settings": {
        "squad_squadsize": 15,
        "squad_squadplay": 11,
        "squad_team_limit": 3,
        "squad_total_spend": 1000,
        "transfers_sell_on_fee": 0.5,
        "max_extra_free_transfers": 4,
        "transfers_cap": 20,
    },
    "element_types": [
        {
            "id": id_,
            "singular_name_short": POSITIONS[id_],
            "squad_select": in_squad,
            "squad_min_play": fewest,
            "squad_max_play": most,
        }
        for id_, in_squad, fewest, most in ((1, 2, 1, 1), (2, 5, 3, 5), (3, 5, 2, 5), (4, 3, 1, 3))
    ],
    "chips": [
        {"name": name, "start_event": first, "stop_event": last}
        for name, opens in (("wildcard", 2), ("freehit", 2), ("bboost", 1), ("3xc", 1))
        for first, last in ((opens, 19), (20, 38))
    ],
}
RULES = Bootstrap([], [], [], game_config=Config(SCORING), **SETTINGS).rules()
