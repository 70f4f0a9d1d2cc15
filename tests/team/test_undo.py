"""Taking things back never leaves a squad that could not exist."""

from random import Random
from uuid import uuid4

import pytest

from accounts.models import Correction
from accounts.team.store import restore_turn, withdraw_turn
from fpldata.connections import db_sync_to_async
from fpldata.rules.squads import squad_violations
from fpldata.rules.transfers import squad_players
from tests.team.conftest import ENTRY, owned

withdraw, restore = db_sync_to_async(withdraw_turn), db_sync_to_async(restore_turn)


@pytest.fixture
def turn(before, career):
    """A turn at prices at which selling the forward is what pays for the midfielder."""
    prices = {
        career.players[9].name: 150,
        career.target(9).name: 50,
        career.players[5].name: 45,
        career.target(5).name: 80,
    }
    changes = {name: {"price_tenths": tenths} for name, tenths in prices.items()}
    return lambda turn_id=None: before(3, turn_id=turn_id, **changes)


@pytest.fixture
def moves(career):
    def move(out, new):
        return {"sold": [out.name], "bought": [new.name]}

    return {
        "raises money": move(career.players[9], career.target(9)),
        "spends it": move(career.players[5], career.target(5)),
        "sells him on": move(career.target(9), career.players[9]),
    }


async def say(turn, turn_id=None, **said):
    return (await (await turn(turn_id)).facts("correct_squad", **said))["saved"]


async def squad(turn):
    return await (await turn()).facts("get_squad")


def ids(*notes):
    return [note["id"] for note in notes]


@pytest.mark.parametrize(
    ("second", "figures"), [("spends it", {}), ("spends it", {"bank": 0.5}), ("sells him on", {})]
)
async def test_what_depends_on_a_note_is_undone_with_it_and_named(turn, moves, second, figures):
    was = await squad(turn)
    [first] = await say(turn, **moves["raises money"])
    later = await say(turn, **moves[second], **(figures or {"free_transfers": 0}))
    both = await squad(turn)
    undone = await (await turn()).facts("undo_corrections", ids=ids(first))
    assert undone["undone"] == [first, *later]
    assert undone["dependents"] == [note["text"] for note in later]
    assert await squad(turn) == was
    await (await turn()).facts("undo_corrections", ids=ids(first, *later), restore=True)
    assert await squad(turn) == both


async def test_undoing_a_link_names_the_notes_on_that_team(turn, moves):
    [note] = await say(turn, **moves["raises money"])
    tools = await turn()
    undone = await tools.facts("undo_corrections", ids=[tools.ctx.team_state.link.pk])
    assert undone["dependents"] == [note["text"]]


async def test_an_unrelated_note_outlives_an_undo(turn, career, moves):
    [first] = await say(turn, **moves["raises money"])
    paid = await say(turn, prices=[{"name": career.players[1].name, "price": 4.0}])
    await (await turn()).facts("undo_corrections", ids=ids(first))
    assert (await squad(turn))["corrections"] == paid


async def test_a_redo_that_the_squad_cannot_afford_is_refused(turn, moves):
    [first], [second] = [await say(turn, **moves[m]) for m in ("raises money", "spends it")]
    await (await turn()).facts("undo_corrections", ids=ids(first))
    refused = await (await turn()).call("undo_corrections", ids=ids(second), restore=True)
    assert second["text"] in refused.error
    assert not await Correction.objects.active().filter(pk=second["id"]).aexists()


async def test_a_withdrawn_turn_is_as_if_never_asked_until_it_is_restored(turn, moves, alice):
    was, turn_id = await squad(turn), uuid4()
    await say(turn, turn_id, **moves["raises money"], free_transfers=3)
    corrected = await squad(turn)
    for change, expected in [(withdraw, was), (withdraw, was), (restore, corrected)]:
        await change(alice, turn_id)
        assert await squad(turn) == expected


async def test_withdrawing_an_undo_or_a_redo_reverses_it(turn, moves, alice):
    was, undoing, redoing = await squad(turn), uuid4(), uuid4()
    notes = await say(turn, **moves["raises money"])
    corrected = await squad(turn)
    await (await turn(undoing)).facts("undo_corrections")
    await (await turn(redoing)).facts("undo_corrections", ids=ids(*notes), restore=True)
    await withdraw(alice, redoing)
    assert await squad(turn) == was
    await withdraw(alice, undoing)
    assert await squad(turn) == corrected


async def test_withdrawing_an_unlinking_brings_the_link_back(turn, alice, stranger):
    await (await turn(turn_id := uuid4())).facts("unlink_team")
    await withdraw(stranger, turn_id)
    assert (await turn()).ctx.entry_id is None
    await withdraw(alice, turn_id)
    assert (await turn()).ctx.entry_id == ENTRY


async def test_a_note_left_unpaid_for_by_a_withdrawal_is_passed_over_and_named(turn, moves, alice):
    was, turn_id = await squad(turn), uuid4()
    await say(turn, turn_id, **moves["raises money"])
    [second] = await say(turn, **moves["spends it"])
    await withdraw(alice, turn_id)
    now = await squad(turn)
    assert (owned(now).keys(), now["bank"]) == (owned(was).keys(), was["bank"])
    assert now["warnings"] == [f"No longer counted: {second['text']}."]


async def test_an_undo_cannot_leave_four_from_a_club(before, career):
    career.bank_tenths = 400
    places, club_id = (1, 5, 9), career.players[2].club_id
    leaving = {"sold": [career.players[2].name], "bought": [career.target(2).name]}
    [first] = (await (await before(3)).facts("correct_squad", **leaving))["saved"]
    for place in places:
        out, new = career.players[place], career.target(place, club_id)
        last = await (await before(3)).facts("correct_squad", sold=[out.name], bought=[new.name])
    undone = await (await before(3)).facts("undo_corrections", ids=ids(first))
    assert undone["undone"] == [first, *last["saved"]]


@pytest.mark.slow
async def test_no_seeded_run_of_notes_undos_and_withdrawals_breaks_a_rule(turn, moves, alice):
    dice, turn_ids, note_ids = Random(1), [], []
    for _ in range(60):
        tools = await turn(turn_id := uuid4())
        match dice.choice(["say", "say", "undo", "redo", "withdraw", "restore"]):
            case "undo" | "redo" as step if note_ids:
                chosen = [dice.choice(note_ids)]
                await tools.call("undo_corrections", ids=chosen, restore=step == "redo")
            case "withdraw" | "restore" as step if turn_ids:
                await (withdraw if step == "withdraw" else restore)(alice, dice.choice(turn_ids))
            case _:
                call = await tools.call("correct_squad", **dice.choice(list(moves.values())))
                note_ids += ids(*call.facts.get("saved", ()))
        turn_ids.append(turn_id)
        await tools.ctx.reload()
        snapshot, now = tools.ctx.snapshot, tools.ctx.team_state.own.squad
        assert now.bank_tenths >= 0
        assert squad_violations(snapshot.rules, squad_players(snapshot.players, now)) == []
    assert len(note_ids) > 5
