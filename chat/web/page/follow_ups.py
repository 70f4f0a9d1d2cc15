"""What a manager is likely to ask next, from the cards of the turn that has just ended."""

from collections.abc import Iterator

from chat.models import AgentRun, RunStatus
from chat.tools.calls import Call
from chat.web.page.starters import CAPTAIN, DRAFT, FIXTURES, LEAGUE, PLAN, RATE, Suggestion

MAX_FOLLOW_UPS = 3

READY = Suggestion("Am I good to go?", "/ready")
BENCH = Suggestion("What’s my bench order?", "/lineup")
PRICES = Suggestion("Any of mine dropping?", "/prices")
NEWS = Suggestion("Any news on my players?", "/news")
DIFFERENTIALS = Suggestion("Find me a differential", "/find_differentials")
# The tool that answers each, so that none is offered under its own answer.
ANSWERED_BY = {
    READY: "get_deadline_card",
    BENCH: "pick_lineup",
    PRICES: "get_prices",
    NEWS: "get_news",
    DIFFERENTIALS: "find_differentials",
    CAPTAIN: "rank_captains",
    DRAFT: "draft_squad",
    FIXTURES: "get_fixtures",
    LEAGUE: "get_league",
    PLAN: "plan_transfers",
    RATE: "analyze_team",
}


def suggest_follow_ups(run: AgentRun) -> list[Suggestion]:
    """From the run alone, so that a streamed turn and a reloaded one are the same."""
    if run.status != RunStatus.DONE:
        return []
    shown = run.cards
    made = {call.name for call in shown}
    offered = dict.fromkeys(each for call in reversed(shown) for each in suggest_after(call))
    return [each for each in offered if find_answering_tool(each) not in made][:MAX_FOLLOW_UPS]


def find_answering_tool(suggestion: Suggestion) -> str | None:
    about_captains = suggestion.command.startswith(CAPTAIN.command)
    return ANSWERED_BY.get(CAPTAIN if about_captains else suggestion)


def suggest_after(call: Call) -> Iterator[Suggestion]:
    own = not call.arguments.keys() & {"entry", "typed"}
    match call.name, call.result:
        case "link_team", {"squad": _}:
            yield from (READY, RATE, LEAGUE)
        case "link_team", _:
            yield DRAFT
        case "correct_squad", {"now": _} | {"squad": _}:
            yield from (READY, CAPTAIN)
        case "get_squad", {"gameweek": _} if own:
            yield from (READY, RATE, PLAN)
        case "get_deadline_card", {"flags": flags}:
            yield from (PLAN, CAPTAIN, NEWS if flags else RATE)
        case "check_transfers", {"buy": [{"name": name}], "cost": {"short_by": _}}:
            yield Suggestion(f"How can I afford {name}?", f"/plan_gameweek buy {name}")
        case "check_transfers", {"legal": True, "sell": [{"name": out}], "buy": [{"name": new}]}:
            yield Suggestion(f"I’ve done {out} to {new}", f"/did {out} to {new}")
            yield PLAN
        case "plan_transfers", {"weeks": [first, *_]} if own:
            if "hit" in first:
                yield Suggestion("Plan it with no hits", "/plan_gameweek no hits")
            yield from (READY, PRICES)
        case "rank_captains", {"among": "your squad"}:
            yield from (BENCH, READY)
        case "analyze_team" | "pick_lineup", _ if own:
            yield from (PLAN, CAPTAIN, BENCH, DIFFERENTIALS)
        case "get_players", {"players": [{"name": name}]}:
            yield Suggestion(f"Is {name}’s price about to change?", f"/prices {name}")
        case "get_players", {"players": [{"name": first}, {"name": second}]}:
            yield Suggestion(
                f"Captain {first} or {second}?", f"/captain_analysis {first}, {second}"
            )
        case "rank_players" | "find_differentials", {"players": [{"name": a}, {"name": b}, *_]}:
            yield Suggestion(f"Compare {a} and {b}", f"/compare {a}, {b}")
            yield FIXTURES
        case "get_points", _ if own:
            yield LEAGUE
            yield Suggestion("How has my rank moved?", "/rank")
        case "get_fixtures", {"clubs": [{"name": club}, *_]}:
            yield Suggestion(f"Who should I buy from {club}?", f"/team_briefing {club}")
