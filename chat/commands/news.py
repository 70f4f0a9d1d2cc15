"""Slash commands about prices and news."""

from chat.commands.registry import command
from chat.commands.text import CommandText, given
from chat.tools.calls import Call
from fpldata.parsing.dates import parse_moment, take_moment


@command(
    "[players or clubs]",
    "Saka, Arsenal",
    topic=r"prices?|chang(?:es?|ing)|tonight(?:'?s)?|today|mine|team|squad|all|soon|likely",
)
def prices(text: CommandText) -> list[Call]:
    """Tonight's risers and fallers, and yours among them"""
    rises = text.take_all(r"ris(?:e|es|ers?|ing)|(?:go(?:ing)? )?up")
    falls = text.take_all(r"(?:fall|dropp?)(?:s|ers?|ing)?|(?:go(?:ing)? )?down")
    subjects = text.players_and_clubs()
    is_one_way = bool(rises) != bool(falls) and "players" not in subjects
    only = ("rises" if rises else "falls") if is_one_way else None
    return [Call("get_prices", subjects | given(only=only))]


@command(
    "[players, clubs or all] [since when]",
    "Arsenal since tuesday",
    topic=r"news|latest|injur(?:y|ies|ed)|flag(?:s|ged)?|updates?|changed?|fit|mine|team|squad",
)
def news(text: CommandText) -> list[Call]:
    """Flags on your players, and what has changed"""
    if since := take_moment(text):
        parse_moment(since, text.ctx.snapshot, text.ctx.now.astimezone(text.ctx.time_zone))
    text.take(r"all(?= (?:of )?my)")
    everyone = True if text.take(r"all|every(?:one|body|thing)") else None
    return [Call("get_news", given(since=since, everyone=everyone) | text.players_and_clubs())]
