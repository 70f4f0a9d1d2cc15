"""What a site with no model says: a line for each card, from templates/verdicts, or a reply."""

import html
from collections.abc import Sequence
from dataclasses import replace

import structlog
from django.template.loader import render_to_string

from chat.commands.buttons import Offer
from chat.tools.calls import Call
from chat.tools.registry import Tool, all_tools

log = structlog.get_logger(__name__)

REPLIES = {
    "thanks": "Good luck!",
    "help": "I advise on your FPL team, and never log in to it or change it. Ask about transfers,"
    " captains, chips, players, prices or your leagues, or type / for commands.",
    "off_topic": "I only help with FPL. Ask about your team, a player or your leagues.",
    "explain": "The figures behind an answer are on its card, and under “How I got this”. Talking"
    " it over needs a model, which this site’s operator can add with ANTHROPIC_API_KEY.",
}
UNCLEAR = "I did not follow that. Name a player or a club, or type / for commands."


def verdict_template(tool: Tool) -> str:
    return tool.card.replace("cards/", "verdicts/").replace(".html", ".txt")


def with_verdict(call: Call) -> Call:
    if call.result is None or call.background:
        return call
    template = verdict_template(all_tools()[call.name])
    try:
        text = render_to_string(template, {"result": call.result, "call": call})
    except Exception:
        log.exception("verdict crashed", tool=call.name)  # The card still stands.
        return call
    return replace(call, verdict=" ".join(html.unescape(text).split()))


def write_reply(calls: Sequence[Call], offers: Sequence[Offer], intent: str) -> str:
    """Empty if the cards say it all."""
    if intent and offers and offers[0].saves:
        return "This is saved only if you tap its button."
    if calls:
        return ""
    return REPLIES.get(intent) or ("Did you mean one of these?" if offers else UNCLEAR)
