"""Questions to start a chat with, about this season's players and clubs."""

import heapq

from fpldata.snapshot import Snapshot


def starters(snapshot: Snapshot) -> list[str]:
    favourites = heapq.nlargest(2, snapshot.players.values(), key=lambda p: p.ownership_percent)
    return [
        "Who should I captain?",
        "Compare " + " and ".join(player.name for player in favourites),
        "Which midfielders are in form?",
        "Who has the best fixtures in the next five?",
    ]
