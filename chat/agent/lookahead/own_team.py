"""Guesses that draw on the user's squad, if it can be had without waiting for FPL."""

from collections.abc import Iterator, Sequence

from chat.agent.lookahead.question import Question, given
from chat.agent.lookahead.searches import BACKGROUND_ROWS
from chat.agent.lookahead.topics import Topic
from chat.tools.calls import Call
from fpldata.game import Player
from fpldata.parsing.squads import MAX_SQUAD_LENGTH

MAX_TARGETS = 2
PICKING = {"pick_lineup", "get_deadline_card"}
TRADING = (Topic.SELLING, Topic.BUYING, Topic.SWAP)


def typed_squad(question: Question) -> Iterator[Call]:
    lineup = question.about(Topic.CAPTAIN, Topic.LINEUP) and not question.about(Topic.RATING)
    typed = {"typed": question.text[:MAX_SQUAD_LENGTH]}
    yield Call("pick_lineup" if lineup else "analyze_team", typed)
    if question.names:
        yield Call("get_players", {"names": question.names}, background=True)


def captains(question: Question) -> Iterator[Call]:
    names = [question.name_of(player) for player in question.players]
    # Only a choice between named players can do without the squad.
    if question.about(Topic.CAPTAIN) and (len(names) > 1 or question.ctx.team_state.is_current):
        yield Call("rank_captains", given(names=names))


def lineup(question: Question) -> Iterator[Call]:
    """With no squad known these fail at once, saying how to link one."""
    ctx = question.ctx
    if not ctx.team_state.is_current or (question.names and not question.owned):
        return
    if question.about(Topic.RATING) and not question.names:
        yield Call("analyze_team")
    elif question.about(Topic.READY) and not question.names and ctx.squad_ready:
        yield deadline_card(background=False)
    elif question.about(Topic.LINEUP):
        # "Will Saka start?" is about Arsenal's eleven.
        unsure = len(question.owned) == 1 or bool(question.clubs)
        yield Call("pick_lineup", background=unsure or not ctx.squad_ready)
    elif question.owned and (is_own_choice(question) or "benched" in question.mentions.masked_text):
        yield Call("pick_lineup", background=True)


def deadline_card(background: bool) -> Call:
    """It holds the planner's move only if that is already solved."""
    return Call("get_deadline_card", {"wait_for_plan": False}, background=background)


def is_own_choice(question: Question) -> bool:
    """Between players who are all in the squad, the choice is likely whom to start."""
    only_owned = len(question.owned) > 1 and not question.unowned
    return only_owned and not question.about(Topic.CAPTAIN, *TRADING)


def transfers(question: Question) -> Iterator[Call]:
    if question.about(Topic.CAPTAIN, Topic.LINEUP) and not question.about(*TRADING):
        return
    sold, bought = question.owned or previous_sale(question), question.unowned
    shown = question.about(*TRADING, Topic.FOLLOW_UP) and not question.about(Topic.DONE)
    if question.ctx.squad_ready and sold and positions(sold) == positions(bought):
        yield check(question, sold, bought, shown)
    elif question.ctx.squad_ready and bought:
        if question.about(*TRADING, Topic.FIRST_PERSON):
            shown = shown and len(bought) == 1
            yield from (check(question, [], [player], shown) for player in bought[:MAX_TARGETS])
    elif question.about(Topic.SELLING, Topic.HOLDING) or len(question.players) == len(sold) == 1:
        shown = question.about(Topic.SELLING) and len(question.players) == 1
        for player in question.players[:MAX_TARGETS]:
            arguments = {"replacing": question.name_of(player), "limit": BACKGROUND_ROWS}
            yield Call("rank_players", arguments, background=not shown)


def check(question: Question, sold: list[Player], bought: list[Player], shown: bool) -> Call:
    sell, buy = ([question.name_of(player) for player in side] for side in (sold, bought))
    return Call("check_transfers", given(sell=sell, buy=buy), background=not shown)


def positions(players: list[Player]) -> list[str]:
    return sorted(player.position for player in players)


def previous_sale(question: Question) -> list[Player]:
    """For "what about Isak instead"."""
    if not question.about(Topic.FOLLOW_UP):
        return []
    return [
        p for p in question.players_in("check_transfers", "sell") if p.id in question.ctx.owned_ids
    ]


def squad(question: Question, calls: Sequence[Call]) -> Iterator[Call]:
    """A question with no subject that we can spot is most often about the user's own team."""
    if not question.ctx.squad_ready or (question.about(Topic.RIVALS) and not calls):
        return
    tools = {call.name for call in calls}
    personal = question.about(Topic.FIRST_PERSON, Topic.SQUAD) or tools & PICKING
    trading = (question.owned and question.unowned) if question.names else question.about(*TRADING)
    if not calls or ((personal or trading) and not any(map(accounts_for_the_squad, calls))):
        asked = question.about(Topic.SQUAD) and question.about(Topic.FIRST_PERSON) and not calls
        yield Call("get_squad", background=not asked)
    continues = question.earlier and question.about(Topic.PRONOUN, Topic.FOLLOW_UP)
    if question.names or continues:
        return
    if not calls:
        yield deadline_card(background=True)
    if (not calls or question.about(*TRADING)) and "analyze_team" not in tools:
        yield Call("analyze_team", background=True)


def accounts_for_the_squad(call: Call) -> bool:
    return call.name == "rank_captains" or "sell" in call.arguments
