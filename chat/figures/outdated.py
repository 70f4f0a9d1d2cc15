"""Which facts of an earlier look-up a later one contradicts."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from chat.figures.facts import Fact
from chat.figures.measures import MONEY
from chat.tools.calls import Call, compact_json
from fpldata.snapshot import grouped

# Of a player, these mean the same in every tool's result.
STANDING_FIELDS = {"price", "owned_pct", "form", "total_points"}
FLAG_FIELDS = {"flag", "news", "chance_of_playing_pct"}
# These give every player's flag, so a player who has none there is fit.
TOOLS_WITH_FLAGS = {"get_players", "get_squad", "rank_players"}
# These give the user's bank and free transfers as they are, not as some move would leave them.
TOOLS_WITH_OWN_MONEY = {"get_squad", "get_deadline_card", "correct_squad", "undo_corrections"}
OWN_MONEY_PATHS = {
    (*at, f) for at in ((), ("now",), ("squad",)) for f in ("bank", "free_transfers")
}
# These choose whom a result is about, and leave each one's figures as they are.
CHOOSING_ARGUMENTS = {"names", "players", "clubs", "limit"}


def mark_outdated(lookups: Sequence[tuple[Call, list[Fact]]]) -> list[Fact]:
    """Every fact, with `outdated_by` set where it applies. `lookups` has the latest call first."""
    latest: dict[Hashable, list[Fact]] = {}
    old_prices: dict[Hashable, str] = {}
    marked = []
    for call, facts in lookups:
        by_quantity = group_by_quantity(call, facts)
        reasons: dict[int, str] = {}
        for quantity, older in by_quantity.items():
            newer = latest.setdefault(quantity, older)
            values = {fact.value for fact in newer}
            for fact in (fact for fact in older if fact.value not in values):
                reasons[id(fact)] = str(newer[0]) if newer else "no flag"
                if fact.path.owners and fact.path.fields == ("price",):
                    old_prices[fact.path.owners, fact.value] = reasons[id(fact)]
        for fact in facts:
            # An old price also stands in other fields and in sentences, such as a selling price.
            as_price = MONEY in fact.measures and old_prices.get((fact.path.owners, fact.value))
            reason = reasons.get(id(fact)) or as_price
            marked.append(replace(fact, outdated_by=reason) if reason else fact)
    return marked


def group_by_quantity(call: Call, facts: list[Fact]) -> dict[Hashable, list[Fact]]:
    """Facts of two calls share a key only if they state the same thing for the same period."""
    arguments, gameweek = sorted(call.arguments.items()), str((call.result or {}).get("gameweek"))
    others = [(name, value) for name, value in arguments if name not in CHOOSING_ARGUMENTS]
    whole, each = ((call.name, gameweek, compact_json(given)) for given in (arguments, others))
    is_own = not (call.arguments.get("entry") or call.arguments.get("typed"))
    has_own_money = is_own and call.name in TOOLS_WITH_OWN_MONEY

    def identify(fact: Fact) -> Hashable:
        owners, fields = fact.path.owners, fact.path.fields
        if fact.is_of_a_player and len(fields) == 1 and fields[0] in STANDING_FIELDS | FLAG_FIELDS:
            return owners, "flag" if fields[0] in FLAG_FIELDS else fields[0]
        if has_own_money and not owners and fields in OWN_MONEY_PATHS:
            return fields[-1]
        return each if owners else whole, owners, fields

    by_quantity = grouped(facts, identify)
    for fact in facts if call.name in TOOLS_WITH_FLAGS else ():
        if fact.path.fields == ("price",):
            by_quantity.setdefault((fact.path.owners, "flag"), [])
    return by_quantity
