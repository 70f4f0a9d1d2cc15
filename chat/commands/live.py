"""Slash commands about points, matches and rank."""

from accounts.team.links import MAX_LINK_LENGTH
from chat.commands.registry import command
from chat.commands.text import CommandText, given
from chat.tools.calls import Call


@command(
    "[GW] [matches, players, clubs or a team id]",
    "GW12 or /live Arsenal",
    topic=r"points|pts|score|team|doing|many|live|game|match|so far",
)
def live(text: CommandText) -> list[Call]:
    """Your points this gameweek, updating as they are scored"""
    week = given(gameweek=text.past_gameweek())
    if entry_id := text.entry_id():
        return [Call("get_points", week | {"entry": entry_id})]
    about_matches = text.take_all(r"all|matches|games|scores|bonus|bps")
    subjects = text.players_and_clubs()
    own = text.ctx.entry_id and not (about_matches or subjects)
    return [Call("get_points" if own else "get_live", week | subjects)]


@command(
    "[team id]",
    "1234567",
    topic=r"overall|rank|history|season|over time",
    max_length=MAX_LINK_LENGTH,
)
def rank(text: CommandText) -> list[Call]:
    """Your overall rank through the season"""
    return [Call("get_rank_history", given(entry=text.entry_id()))]


@command("[team id]", "1234567", topic=r"season|review|luck|so far", max_length=MAX_LINK_LENGTH)
def season(text: CommandText) -> list[Call]:
    """Where your points were won and lost"""
    return [Call("review_season", given(entry=text.entry_id()))]
