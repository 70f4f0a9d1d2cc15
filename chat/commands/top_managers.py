"""The slash command about the top of the overall league."""

from chat.commands.registry import command
from chat.commands.text import CommandText, given
from chat.tools.calls import Call
from fpldata.parsing.tiers import take_tier
from fpldata.top_managers.strata import TIERS

TIER_TOPIC = (
    r"top|managers?|overall|elite|template|eo|effective|own(?:s|ed|ership)?|captain(?:s|cy)?|chips"
    r"|transfers|moves|threats|diff(?:erential)?s|average|live|hold|rank|safety(?: score)?"
)


@command("[1k, 10k, 100k or 1m] [players]", "100k", topic=TIER_TOPIC)
def top_managers(text: CommandText) -> list[Call]:
    """What the best managers own, and your threats"""
    return [Call("get_top_managers", given(tier=take_tier(text, TIERS), players=text.players()))]
