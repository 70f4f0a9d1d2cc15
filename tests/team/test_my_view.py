"""Assumptions, standing constraints and placed matches, on the main recording."""

from datetime import timedelta

import pytest
from msgspec.structs import replace

from accounts.team.store import restore_turn, withdraw_turn
from chat.web.exports import export_account
from fpldata.connections import db_sync_to_async
from fpldata.game import Chip
from fpldata.names import find_club, find_player
from fpldata.planner.request import PlanRequest
from fpldata.postponed import find_landing_gameweeks
from fpldata.snapshot import Snapshot
from tests.plugins.forecast import projected
from tests.team.conftest import Sayer


@pytest.fixture
async def user(replay, manager, alice):
    replay()
    await manager(*projected(), alice, 1001)
    return Sayer(manager, alice, *projected())


def id_of(name):
    return find_player(projected()[0], name).match.id


def after_deadline(gameweek):
    return projected()[0].gameweeks[gameweek].deadline + timedelta(minutes=1)


@pytest.mark.parametrize(
    ("typed", "notes"),
    [
        ("Haaland out for 2 weeks", ["Haaland assumed to play 0 minutes a match in GW33-34"]),
        ("haaland out until gw36", ["Haaland assumed to play 0 minutes a match in GW33-35"]),
        ("Haaland back in GW35", ["Haaland assumed to play 0 minutes a match in GW33-34"]),
        ("Haaland out for the season", ["Haaland assumed to play 0 minutes a match in GW33-38"]),
        ("Haaland 60 mins gw35-37", ["Haaland assumed to play 60 minutes a match in GW35-37"]),
        ("Haaland benched in GW38", ["Haaland assumed to play 15 minutes a match in GW38"]),
        (
            "Haaland benched against Burnley",
            ["Haaland assumed to play 15 minutes in Burnley v Man City, GW33"],
        ),
        (
            "Haaland rested in the second game of the double",
            ["Haaland assumed to play 15 minutes in Burnley v Man City, GW33"],
        ),
        (
            "Saka out for three weeks, Foden benched",
            [
                "Saka assumed to play 0 minutes a match in GW33-35",
                "Foden assumed to play 15 minutes a match in GW33",
            ],
        ),
        (
            "Saka 60 for 2 weeks and Foden 70 for 3 weeks",
            [
                "Saka assumed to play 60 minutes a match in GW33-34",
                "Foden assumed to play 70 minutes a match in GW33-35",
            ],
        ),
        ("Leeds concede 20% more goals", ["20% fewer clean sheets for Leeds in GW33-38"]),
        (
            "GW35: Saka out, Foden benched",
            [
                "Saka assumed to play 0 minutes a match in GW35",
                "Foden assumed to play 15 minutes a match in GW35",
            ],
        ),
        ("Haaland +20%", ["20% more returns for Haaland in GW33-38"]),
        (
            "Haaland scores 30% fewer goals next 2",
            ["30% fewer goals and assists for Haaland in GW33-34"],
        ),
        ("Arsenal's defence 15% worse", ["15% fewer clean sheets for Arsenal in GW33-38"]),
        (
            "spurs attack up 10 percent from gw35",
            ["10% more goals and assists for Spurs in GW35-38"],
        ),
        ("Man City v Palace in GW36", ["Man City v Crystal Palace assumed to be played in GW36"]),
        (
            "the postponed match lands in gw37",
            ["Man City v Crystal Palace assumed to be played in GW37"],
        ),
    ],
)
async def test_an_assumption_is_read_listed_and_undone(user, typed, notes):
    await user.say(f"/assume {typed}")
    listed = (await user.say("/view"))["assumptions"]
    assert [note["text"] for note in listed] == notes
    await user.say(f"/undo {' '.join(str(note['id']) for note in listed)}")
    assert (await user.say("/view"))["assumptions"] == []


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("/assume Haaland out in GW30", "not within GW33-38"),
        ("/assume Haaland benched against Wolves", "no match against Wolves"),
        ("/assume Arsenal v Spurs in GW36", "Man City v Crystal Palace"),
        ("/assume City v Palace in GW31", "only in GW33-38"),
        ("/assume projections 70%", "No projections are uploaded"),
        ("/always wildcard gw35", "Wildcard"),
        ("/always bb gw35, tc gw35", "one chip"),
        ("/always buy Haaland, ban Haaland", "both wanted and banned"),
    ],
)
async def test_what_cannot_hold_is_refused_and_nothing_is_saved(user, typed, cause):
    assert cause in await user.refusal(typed)
    view = await user.say("/view")
    assert (view["assumptions"], view["constraints"]) == ([], [])


async def test_minutes_hold_for_their_gameweeks_across_deadlines_and_for_one_user(
    user, stranger, manager
):
    haaland, ours = id_of("Haaland"), (await user.state()).forecast
    await user.say("/assume Haaland out gw33-35")
    later = (await user.state(now=after_deadline(33))).forecast
    assert later.points(haaland, 35) == 0 < later.points(haaland, 36) == ours.points(haaland, 36)
    assert (await user.state(now=after_deadline(35))).assumption_notes == []
    assert (await manager(*projected(), stranger)).ctx.forecast.points(haaland, 35) > 0


async def test_one_match_of_a_double_leaves_the_other_alone(user):
    haaland = id_of("Haaland")
    first, second = (await user.state()).forecast.projections(haaland, 33)
    await user.say("/assume Haaland out in the first match")
    now = (await user.state()).forecast.projections(haaland, 33)
    assert first.points > now[0].points == 0
    assert now[1].points == pytest.approx(second.points, abs=0.01)


@pytest.mark.parametrize(
    "typed",
    [
        "Haaland 90 in the first game, 15 in the second",
        "haaland plays 90 mins in the 1st and is benched in the 2nd game of the double",
        "Haaland 90 in the first match but Haaland benched in the second match",
        "GW33: Haaland 90 first game, 15 second",
        "Haaland 90 v Arsenal, 15 v Burnley",
    ],
)
async def test_one_command_gives_minutes_for_both_halves_of_a_double(user, typed):
    await user.say(f"/assume {typed}")
    assert [note["text"] for note in (await user.say("/view"))["assumptions"]] == [
        "Haaland assumed to play 90 minutes in Man City v Arsenal, GW33",
        "Haaland assumed to play 15 minutes in Burnley v Man City, GW33",
    ]


async def test_a_second_view_of_returns_replaces_the_first_where_they_overlap(user):
    haaland, ours = id_of("Haaland"), (await user.state()).forecast
    await user.say("/assume Haaland +50%")
    await user.say("/assume Haaland +10% gw35")
    mine = (await user.state()).forecast
    ratios = [
        mine.week(haaland, week).attack_points / ours.week(haaland, week).attack_points
        for week in (35, 36)
    ]
    assert ratios == pytest.approx([1.1, 1.5], abs=0.01)


async def test_undo_brings_back_what_was_replaced_and_is_not_defeated_by_a_repeat(user):
    for words in ("+10%", "+20%", "+20%"):
        await user.say(f"/assume Haaland {words}")
    undone = await user.say("/undo")
    assert len(undone["undone"]) == 1
    assert undone["back_in_force"] == ["10% more returns for Haaland in GW33-38"]
    await user.say("/view drop haaland")
    assert (await user.state()).assumption_notes == []
    await user.say("/undo")
    assert len((await user.state()).assumption_notes) == 1


async def test_a_replaced_turn_takes_its_view_with_it_and_the_export_has_it(user, alice):
    await user.say("/assume Haaland +20%")
    [note] = (await user.state()).assumption_notes
    exported = await db_sync_to_async(export_account)(alice)
    assert exported["links_and_corrections"][-1]["record"]["percent"] == 20
    await db_sync_to_async(withdraw_turn)(alice, note.turn_id)
    assert (await user.state()).assumption_notes == []
    await db_sync_to_async(restore_turn)(alice, note.turn_id)
    assert (await user.state()).assumption_notes == [note]


def test_a_postponed_match_can_land_only_where_both_clubs_have_a_free_midweek():
    snapshot, now = projected()
    [match] = snapshot.gameweek_fixtures(None)
    weeks = find_landing_gameweeks(snapshot, match, now)
    assert 36 in weeks
    assert not {33, 38} & {*weeks}  # City already play twice in GW33.


async def test_every_card_has_a_placed_match_until_fpl_schedules_it(user, stranger, manager):
    snapshot, now = projected()
    haaland, ours = id_of("Haaland"), (await user.state()).forecast
    await user.say("/assume city v palace gw36")
    turn = await user.turn()
    doubles = {
        each["gameweek"]: each for each in (await turn.facts("get_squad"))["blanks_and_doubles"]
    }
    assert "Haaland" in doubles[36]["double"]
    assert "CRY (H)" in str(
        await turn.facts("get_fixtures", clubs=["Man City"], from_gameweek=36, gameweeks=1)
    )
    assert "Crystal Palace" in await turn.card("get_gameweek", gameweek=36)
    assert turn.ctx.forecast.points(haaland, 36) == pytest.approx(
        ours.points(haaland, 36) + ours.points(haaland, 0)
    )
    assert (await manager(snapshot, now, stranger)).ctx.forecast.week(haaland, 36).matches == 1

    fixtures = tuple(replace(f, gameweek=f.gameweek or 37) for f in snapshot.season.fixtures)
    scheduled = await user.state(snapshot=Snapshot(replace(snapshot.season, fixtures=fixtures)))
    assert [scheduled.forecast.week(haaland, week).matches for week in (36, 37)] == [1, 2]
    assert scheduled.assumption_notes == []


async def test_standing_constraints_hold_in_later_plans_until_they_lapse(solver, user):
    await user.say("/always keep Haaland, no Leeds defenders, no hits, bench boost gw36")
    leeds = find_club(projected()[0], "Leeds").match
    request = (await user.state()).plan_request
    assert (request.keep_ids, request.max_hits) == ((id_of("Haaland"),), 0)
    assert [(group.club_id, group.position) for group in request.ban_groups] == [(leeds.id, "DEF")]

    weeks = (await user.say("/plan_gameweek"))["weeks"]
    assert [week["gameweek"] for week in weeks if week.get("chip") == "bboost"] == [36]
    assert not any("hit" in week for week in weeks)

    await user.say("/always no chips")
    request = (await user.state()).plan_request
    assert (request.chips, set(request.avoid_chips)) == ((), set(Chip))
    await user.say("/undo")
    assert (await user.state(now=after_deadline(35))).plan_request.chips[0].gameweek == 36
    assert (await user.state(now=after_deadline(36))).plan_request.chips == ()
    await user.say("/view clear")
    assert (await user.state()).plan_request == PlanRequest()


async def test_each_standing_purchase_keeps_its_own_date(solver, user):
    await user.say("/always buy Saka by gw36")
    await user.say("/always buy Watkins by gw35")
    wishes = (await user.say("/plan_gameweek"))["wishes"]
    assert wishes == ["have Saka by GW36", "have Watkins by GW35"]


async def test_constraints_that_no_plan_can_meet_are_refused(solver, user):
    assert "No legal plan" in await user.refusal("/always leave 60m in the bank")
    assert (await user.state()).constraint_notes == []
