"""FPL's flag on a player who may miss his next match, in words of three lengths."""

from datetime import datetime

from fpldata.game import Player, Record, Status

BADGES = {
    Status.DOUBTFUL: "Doubt",
    Status.INJURED: "Out",
    Status.SUSPENDED: "Ban",
    Status.NOT_IN_SQUAD: "Out",
    Status.GONE: "Left",
}


class Flag(Record, frozen=True, kw_only=True):
    badge: str  # Fits on a shirt: "75%", "Out".
    label: str  # Follows a name in a list: "75%", "injured".
    news: str  # FPL's note, or the status if there is none: "Knock - 75% chance of playing".
    out: bool  # False if he is only a doubt.


def flag_of(player: Player) -> Flag | None:
    if player.status is Status.AVAILABLE:
        return None
    doubtful = player.status is Status.DOUBTFUL
    chance = f"{player.chance_of_playing}%" if doubtful and player.chance_of_playing else None
    return Flag(
        badge=chance or BADGES[player.status],
        label=chance or player.status.value,
        news=player.news or player.status.value,
        out=not doubtful,
    )


def flag_label(player: Player) -> str | None:
    return flag.label if (flag := flag_of(player)) else None


def flag_news(player: Player) -> str | None:
    return flag.news if (flag := flag_of(player)) else None


def flag_sentence(player: Player) -> str:
    """ "Saka: Knock - 75% chance of playing." """
    return f"{player.name}: {(flag_news(player) or player.status).rstrip('.')}."


def has_news_since(player: Player, since: datetime) -> bool:
    return bool(player.news and player.news_at and player.news_at >= since)
