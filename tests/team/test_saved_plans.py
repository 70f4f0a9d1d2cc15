"""Saving, following and comparing plans, and what breaks one."""

import pytest
from msgspec.structs import replace

from accounts.team.constraints import build_request, split_request
from accounts.team.plan_checks import check_saved_plan
from accounts.team.plans import PlanRecord
from fpldata.demo.people import DEMO_ENTRY_ID
from fpldata.game import Chip, Status
from fpldata.managers.squad import Team
from fpldata.planner.problem import Plan, PlannedWeek
from fpldata.planner.request import PlannedChip, PlanRequest
from fpldata.rules.lineups import Lineup
from fpldata.rules.transfers import Squad, after_deadline, apply_transfers
from fpldata.snapshot import Snapshot
from tests.plugins.forecast import projected
from tests.team.conftest import Sayer, changed


@pytest.fixture
async def user(solver, demo, publish, manager, alice):
    snapshot, now = projected("demo")
    await manager(publish(snapshot), now, alice, DEMO_ENTRY_ID)
    return Sayer(manager, alice, snapshot, now)


@pytest.fixture
def chat(user, answered, settings):
    """`await chat(typed)` asks in one conversation, with no model, and gives the facts."""
    settings.ANTHROPIC_API_KEY, runs = "", []

    async def ask(typed):
        runs.append(await answered(typed, after=runs[-1] if runs else None))
        assert not runs[-1].calls[-1].error
        return runs[-1].calls[-1].facts

    return ask


async def test_that_is_the_last_plan_of_this_chat_and_plans_compare_on_its_scale(
    user, chat, answered
):
    plain = await chat("/plan_gameweek")
    await chat("/save that as plan a")
    careful = await chat("/plan_gameweek no chips, keep Lindqvar")
    await answered("/plan_gameweek 1 week")  # In another chat.
    await chat("/table")
    [saved] = (await chat("/save"))["plans"]
    assert (saved["name"], saved["constraints"]) == ("B", ["Keep Lindqvar", "No chips"])
    assert saved["moves"][0].endswith(careful["this_week"])

    compared = {
        row.get("name"): row for row in (await user.say("/plans compare a and b"))["compared"]
    }
    for name, plan in (("A", plain), ("B", careful), (None, plain)):
        gain = compared[name]["gain_over_doing_nothing"]
        assert gain == pytest.approx(plan["gain_over_doing_nothing"], abs=0.11)


async def test_a_followed_plans_constraints_hold_until_another_is_followed_or_it_is_deleted(
    user, chat
):
    await user.say("/save plain")  # With no plan shown, the user's own.
    await chat("/plan_gameweek no chips, keep Lindqvar")
    await chat("/save Careful")
    await user.say("/always no hits, ban Lindqvar")
    own = (await user.state()).plan_request

    await user.say("/follow careful")
    followed = (await user.state()).plan_request
    assert (len(followed.keep_ids), len(followed.avoid_chips), followed.max_hits) == (1, 4, 0)
    assert (own.ban_ids, followed.ban_ids) == (followed.keep_ids, ())
    assert not any("chip" in week for week in (await user.say("/plan_gameweek"))["weeks"])
    for change in ("/follow plain", "/follow none", "/plans delete careful"):
        await user.say(change)
        assert (await user.state()).plan_request == own
        await user.say("/undo")
        assert (await user.state()).plan_request == followed
    await user.say("/follow plain")
    await user.say(f"/undo {(await user.state()).following_note.pk}")
    assert (await user.state()).plan_request == followed
    assert "The saved plans are: Careful, plain." in await user.refusal("/follow Z")


async def test_each_linked_team_keeps_its_own_plans_and_constraints(user, manager, alice):
    async def link(entry_id):
        await manager(user.snapshot, user.now, alice, entry_id)

    for typed in ("/always no hits", "/save", "/assume Lindqvar out"):
        await user.say(typed)
    first = await user.state()
    await link(DEMO_ENTRY_ID + 1)
    for typed in ("/always one hit max", "/save", "/view clear"):
        await user.say(typed)
    assert (await user.state()).saved_plans["a"] != first.saved_plans["a"]
    await link(DEMO_ENTRY_ID)
    again = await user.state()
    assert (again.saved_plans, again.plan_request) == (first.saved_plans, first.plan_request)
    assert again.assumption_notes == []


async def test_the_squad_and_the_list_say_what_broke_the_followed_plan(user, stranger, manager):
    await user.say("/follow that")
    state = await user.state()
    captain = user.snapshot.players[state.followed_plan.record.weeks[0].captain_id]
    user.snapshot = changed(user.snapshot, **{captain.name: INJURED})
    [plan] = (await user.say("/plans"))["plans"]
    assert plan["broken_by"] == [f"{captain.name}: Knee injury. The plan captains him in GW17."]
    assert plan["broken_by"][0] in str((await user.say("/team"))["warnings"])
    assert plan["broken_by"][0] in str(await user.say("/ready"))
    theirs = Sayer(manager, stranger, user.snapshot, user.now)
    assert (await theirs.say("/plans"))["plans"] == []
    assert (
        "already gone"
        in (await (await theirs.turn()).call("my_view", remove=[state.following_note.pk])).error
    )


INJURED = {"status": Status.INJURED, "chance_of_playing": 0, "news": "Knee injury"}


class Written:
    """A plan that rolls in GW19, and makes one transfer in GW20 with no money to spare."""

    def __init__(self, career):
        self.snapshot, self.out, self.new = career.snapshot, career.players[5], career.target(5)
        self.other, ids = career.target(5, club_id=20), [p.id for p in career.players]
        costs = {p.id: p.price_tenths for p in career.players}
        bank = self.new.price_tenths - self.out.price_tenths
        self.squad = Squad(
            gameweek=19, purchase_tenths=costs, bank_tenths=max(bank, 0), banked_transfers=1
        )
        later = [self.new.id if i == self.out.id else i for i in ids]
        weeks = (week(19, ids), week(20, later, (self.out.id,), (self.new.id,)), week(21, later))
        request = PlanRequest(min_bank_tenths=max(-bank, 0))
        self.record = PlanRecord.of(self.snapshot, self.squad, request, Plan(weeks=weeks, value=0))

    def breaks(self, snapshot=None, squad=None, picks_gameweek=None):
        team = Team(squad=squad or self.squad, picks_gameweek=picks_gameweek)
        found = check_saved_plan(snapshot or self.snapshot, team, self.record)
        return [(each.kind, each.words) for each in found]

    def move(self, squad, bought):
        rules, players = self.snapshot.rules, self.snapshot.players
        return apply_transfers(rules, players, squad, [self.out.id], [bought.id])

    def deadline(self, squad):
        return after_deadline(self.snapshot.rules, squad, self.snapshot.season.start_year)


def week(gameweek, ids, sold=(), bought=()):
    lineup = Lineup(starters=tuple(ids[:11]), bench=tuple(ids[11:]), captain_id=ids[9])
    money = {"free_transfers": 1, "hits": 0, "bank_tenths": 0, "points": 0}
    return PlannedWeek(
        gameweek=gameweek, chip=None, sold_ids=sold, bought_ids=bought, lineup=lineup, **money
    )


@pytest.fixture
def plan(career):
    return Written(career)


def test_a_plan_that_is_carried_out_holds_at_every_step(plan):
    made = plan.move(waiting := plan.deadline(plan.squad), plan.new)
    for squad in (plan.squad, waiting, made, plan.deadline(made)):
        assert plan.breaks(squad=squad) == []


def test_a_price_breaks_it_only_if_the_move_is_then_out_of_reach(plan):
    def at(change):
        return changed(
            plan.snapshot, **{plan.new.name: {"price_tenths": plan.new.price_tenths + change}}
        )

    assert plan.breaks(at(-1)) == []
    words = f"The GW20 moves are now £0.1m short: {plan.new.name} has risen."
    assert plan.breaks(at(1)) == [("price", words)]


def test_a_flag_breaks_it_only_on_a_player_whom_it_counts_on(plan, career):
    words = f"{plan.new.name}: Knee injury. The plan buys him in GW20."
    assert plan.breaks(changed(plan.snapshot, **{plan.new.name: INJURED})) == [("flag", words)]
    assert plan.breaks(changed(plan.snapshot, **{career.players[-1].name: INJURED})) == []


def test_a_postponement_breaks_it(plan):
    [match] = plan.snapshot.club_fixtures_in(plan.new.club_id, 21)
    season = plan.snapshot.season
    fixtures = tuple(replace(f, gameweek=None) if f is match else f for f in season.fixtures)
    [(kind, words)] = plan.breaks(Snapshot(replace(season, fixtures=fixtures)))
    assert kind == "fixture"
    assert f"{plan.snapshot.fixture_name(match)} is postponed, from GW21" in words
    assert plan.new.name in words


def test_another_move_or_none_or_a_chip_breaks_it_once_fpl_has_shown_it(plan):
    waiting = plan.deadline(plan.squad)
    for squad, held in ((plan.move(waiting, plan.other), plan.other), (waiting, plan.out)):
        words = f"You have {held.name}, where the plan has {plan.new.name}."
        assert plan.breaks(squad=plan.deadline(squad), picks_gameweek=20) == [("move", words)]
    assert plan.breaks(squad=plan.deadline(waiting), picks_gameweek=19) == []
    boosted = replace(waiting, chips_played={19: Chip.BENCH_BOOST})
    words = "You played the Bench Boost in GW19, where the plan had no chip."
    assert plan.breaks(squad=boosted) == [("move", words)]


def test_a_plans_constraints_shift_and_lapse_as_gameweeks_pass(plan):
    chips = (PlannedChip(chip=Chip.BENCH_BOOST, gameweek=21),)
    asked = PlanRequest(
        horizon=4, keep_ids=(plan.out.id,), max_moves=2, max_moves_this_week=1, chips=chips
    )
    constraints = list(split_request(asked, plan.squad))

    def request_for(squad):
        standing = (c for c in constraints if not c.lapse_reason(plan.snapshot, squad))
        return build_request(standing, squad)

    assert request_for(plan.squad) == asked
    later = plan.deadline(plan.move(plan.squad, plan.other))
    assert request_for(later) == PlanRequest(horizon=4, max_moves=1, chips=chips)
    assert request_for(replace(later, gameweek=23)) == PlanRequest()
