from fpldata.game import Position
from fpldata.names.spelling import fold

SINGULAR = {
    Position.GKP: "gk gkp keeper goalkeeper goalie",
    Position.DEF: "def defender defence defense cb fullback",
    Position.MID: "mid midfielder midfield winger",
    Position.FWD: "fwd fw forward striker att attacker",
}
POSITION_PLURALS = {
    Position.GKP: "goalkeepers",
    Position.DEF: "defenders",
    Position.MID: "midfielders",
    Position.FWD: "forwards",
}
POSITION_WORDS = {
    word + ending: position
    for position, words in SINGULAR.items()
    for word in words.split()
    for ending in ("", "s")
}


def find_position(text: str) -> Position | None:
    return POSITION_WORDS.get(fold(text))
