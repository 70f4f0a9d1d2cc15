"""Slash commands about alerts and the watchlist."""

import re
from collections.abc import Iterator

from accounts.alerts.quiet_hours import HOURS
from chat.commands.registry import command
from chat.commands.text import CommandText, given
from chat.tools.calls import Call
from chat.tools.registry import Json
from fpldata.parsing.cursor import Token
from fpldata.parsing.numbers import COUNT, parse_number
from fpldata.parsing.words import NEGATION

KINDS = {
    "deadline": r"deadlines?(?: reminders?)?|reminders?",
    "news": r"news|injur(?:y|ies|ed)|flag(?:s|ged)?|doubts?|(?:ruled|is) out",
    "prices": r"price(?:s| (?:change|rise|fall|drop)s?)?|ris(?:e|es|ing)|(?:fall|drop)s?",
    "fixtures": r"fixtures?(?: changes?)?|blanks?|doubles?|[db]gws?|postpone(?:d|ments?)",
    "rivals": r"rivals?'?s?(?: (?:captains?|chips?))?(?: and chips)?",
    "score": r"(?:final )?(?:scores?|points)|rank|results?|chances",
}
CHANNELS = {
    "ntfy": r"ntfy(?:\.sh)?",
    "email": r"e-?mails?|mail",
    "push": r"(?:web )?push|browser",
    "app": r"(?:in[- ](?:the )?)?app",
}
OFF = rf"off|stop(?: watching)?|mute|pause|silence|disable|cancel|unsubscribe|remove|{NEGATION}"
ON = r"on|but|un-?mute|resume|enable|start"
UNIT_HOURS = {"m": 1 / 60, "h": 1, "d": 24}
SPAN = rf"(half an|\d\d?\.\d\d?|{COUNT}|the) ?(m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)"
QUIET = r"quiet(?: hours)?|(?:do not|don'?t) disturb|dnd"
TOPIC = (
    r"alerts?|notif(?:y|ications?)|ping|remind|warn|send|messages?|text|know|if|whenever|turn|switch"
    r"|set(?: ?up)?|settings|via|through|use|more|before|ahead|any(?:one|body)|some(?:one|body)"
    r"|gets?|team|squad|phone|all|everything|watch(?: ?list)?|plan \w+|near|changes?"
)


@command("[channel, kinds, times or mute]", "ntfy, rivals on, quiet 11pm-7am", topic=TOPIC)
def alerts(text: CommandText) -> list[Call]:
    """Choose when and where you are told of news and deadlines"""
    arguments = given(test=text.take(r"test") and True) | take_times(text)
    switches = [*text.take_tokens("off", OFF), *text.take_tokens("on", ON)]
    named = [t for name, words in (CHANNELS | KINDS).items() for t in text.take_tokens(name, words)]
    is_on = dict(read_switches(text.plain, switches, named))
    wanted = [name for name in CHANNELS if is_on.get(name)]
    text.require("push" not in wanted, "Turn on Web Push from the Alerts page, in that browser.")
    text.require(len(wanted) < 2, "Add one channel at a time.")
    is_off = any(switch.kind == "off" for switch in switches)
    if players := text.players():  # "No news of Saka" is about Saka, and not all news.
        arguments["unwatch" if is_off else "watch"] = players
        is_on.pop("news", None)
    elif switches and not named and not arguments:
        arguments["mute"] = is_off
    arguments |= given(
        channel=next(iter(wanted), None),
        on=[name for name in KINDS if is_on.get(name)],
        off=[name for name, value in is_on.items() if not value],
    )
    return [Call("set_alerts", arguments) if arguments else Call("get_alerts")]


@command("[players]", "Saka, Palmer", topic=r"watch(?: ?list)?|add|put|keep|eye")
def watch(text: CommandText) -> list[Call]:
    """Be told of news on players you don't own"""
    players = text.players()
    return [Call("set_alerts", {"watch": players}) if players else Call("get_alerts")]


@command("<players>", "Saka", topic=r"(?:un)?watch(?:ing| ?list)?|stop|remove|take|off")
def unwatch(text: CommandText) -> list[Call]:
    """Take players off your watchlist"""
    text.require(players := text.players(), "Name a player.")
    return [Call("set_alerts", {"unwatch": players})]


def take_times(text: CommandText) -> Json:
    """Quiet hours, and how long before a deadline to be reminded."""
    quiet = None
    if text.take(rf"(?:no|(?:turn )?off|remove|cancel) (?:{QUIET})", rf"(?:{QUIET}) (?:off|none)"):
        quiet = "off"
    elif hours := text.take(
        rf"(?:{QUIET}|nothing|{NEGATION}(?: [a-z]+){{0,2}}?):? (?:between |from )?(?P<span>{HOURS})"
    ):
        quiet = hours["span"]
    spans = [
        round(parse_amount(found[1]) * UNIT_HOURS[found[2][0]], 2) for found in text.take_all(SPAN)
    ]
    return given(quiet_hours=quiet, remind_hours=spans)


def parse_amount(text: str) -> float:
    return {"half an": 0.5, "the": 1}.get(text) or (
        float(text) if "." in text else parse_number(text)
    )


def read_switches(
    plain: str, switches: list[Token], named: list[Token]
) -> Iterator[tuple[str, bool]]:
    """Whether each thing named is wanted.

    In a clause that ends with a switch ("rivals on prices off") each takes the switch after it.
    In any other ("no prices or rivals") it takes the one before.
    """
    for clause in re.finditer(r"[^,;]+", plain):
        tokens = sorted(t for t in (*switches, *named) if clause.start() <= t.start < clause.end())
        is_wanted = True
        for token in tokens[::-1] if tokens and tokens[-1] in switches else tokens:
            if token in switches:
                is_wanted = token.kind == "on"
            else:
                yield token.kind, is_wanted
