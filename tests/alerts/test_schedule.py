"""Alerts that go by the clock: the deadline, tonight's prices, rivals and the final score."""

from datetime import UTC, datetime, time, timedelta

import pytest
from msgspec.structs import replace

from accounts.alerts.messages.plans import PlanOutline
from accounts.alerts.quiet_hours import find_quiet_span
from accounts.alerts.tasks import complete_alerts, send_alerts
from accounts.models import ChannelKind, Subscriber, User
from accounts.models.team import as_json
from fpldata.game import Chip, ChipWindow, PriceProjection
from tests.alerts.conftest import INJURED, run_worker
from tests.alerts.test_news import save_plan_a


def due_to(percent):
    return {"price_projections": (PriceProjection(nights_ahead=0, percent=percent, likelihood=5),)}


@pytest.fixture
def early(owner, game, ntfy):
    """A listener since three days before the deadline."""
    game.before_deadline(days=3)
    owner.choose(add_channel=ChannelKind.NTFY)
    return owner


def test_each_reminder_comes_once_in_three_lines(early, game, ntfy):
    counts = []
    for minutes in (1441, 1440, 121, 120, 5, -5):
        game.before_deadline(minutes=minutes)
        run_worker()
        counts.append(len(ntfy.messages))
    assert counts == [0, 1, 1, 2, 2, 2]
    message = ntfy.messages[-1]
    game.before_deadline(minutes=120)
    card = early.facts("get_deadline_card", wait_for_plan=False)
    assert card["deadline"].startswith(message["title"].partition(": ")[2])
    money, armbands, _risks = message["message"].splitlines()
    assert f"£{card['bank']}m in the bank" in money
    assert f"Captain {card['lineup']['captain']['name']}," in armbands


@pytest.mark.parametrize(
    ("trouble", "priority"), [(None, 3), ("bench", 3), ("starter", 5), ("chip", 5)]
)
def test_a_reminder_is_louder_if_a_starter_is_out_or_a_chip_is_about_to_expire(
    early, game, ntfy, trouble, priority
):
    early.choose(off=["news"])
    last = game.week.id if trouble == "chip" else 38
    chips = (ChipWindow(chip=Chip.BENCH_BOOST, first_gameweek=game.week.id, last_gameweek=last),)
    hurt = {"bench": early.substitute, "starter": early.starter}.get(trouble)
    game.refresh({hurt.id: INJURED} if hurt else (), rules=replace(game.season.rules, chips=chips))
    game.before_deadline(hours=1)  # The worker was away for the first reminder, which has lapsed.
    run_worker()
    assert [message["priority"] for message in ntfy.messages] == [priority]


def test_a_reminder_that_was_due_before_subscribing_is_not_sent(owner, game, ntfy):
    game.before_deadline(minutes=30)
    owner.choose(add_channel=ChannelKind.NTFY)
    run_worker()
    assert ntfy.messages == []


def test_a_deadline_in_quiet_hours_is_told_before_they_begin(early, game, ntfy):
    User.objects.update(time_zone="UTC")
    begins, ends = (game.week.deadline + timedelta(hours=hours) for hours in (-5, 3))
    early.choose(quiet_hours=(begins.time(), ends.time()), reminder_minutes=[60])
    for minutes in (331, 330, 60):
        game.before_deadline(minutes=minutes)
        run_worker()
        assert len(ntfy.messages) == (minutes <= 330)


def test_quiet_hours_follow_the_clocks_going_forward():
    subscriber = Subscriber(user=User(), quiet_from=time(23), quiet_until=time(7))
    span = datetime(2026, 3, 28, 23, tzinfo=UTC), datetime(2026, 3, 29, 6, tzinfo=UTC)
    assert find_quiet_span(subscriber, span[0]) == span
    assert find_quiet_span(subscriber, span[1] - timedelta(minutes=1)) == span
    assert find_quiet_span(subscriber, span[1]) is None


@pytest.mark.usefixtures("solver")
def test_a_reminder_has_the_deadline_cards_move_when_the_planner_is_there(early, game, ntfy):
    game.before_deadline(hours=2)
    game.forecast()
    send_alerts()
    complete_alerts()
    send_alerts()
    [message], card = ntfy.messages, early.facts("get_deadline_card")
    move, armbands, _risks = message["message"].splitlines()
    assert move.startswith("Your plan ")
    assert armbands.startswith(f"Captain {card['lineup']['captain']['name']},")


@pytest.mark.parametrize("plan", ["Plan A", "Your plan"])
def test_a_rise_that_would_break_the_move_is_told_in_the_evening(early, game, ntfy, plan):
    target, midnight = save_plan_a(early), game.now + timedelta(hours=12)
    if plan == "Your plan":
        early.user.corrections.filter(subject__startswith="plan").delete()
        outline = PlanOutline(
            season=game.season.start_year,
            gameweek=game.week.id,
            swaps={early.captain.id: target.id},
            hit=0,
            chips={},
            captain_id=target.id,
        )
        Subscriber.objects.update(plan=as_json(outline))
    game.refresh({target.id: due_to(120)}, price_change_times=(midnight,))
    for hours in (6, 5, 1):
        game.go_to(midnight - timedelta(hours=hours))
        run_worker()
        assert len(ntfy.messages) == (hours <= 5)
    assert ntfy.titles == [f"{target.name} is due to rise, leaving you £0.1m short"]
    assert ntfy.messages[0]["message"].startswith(f"{plan} buys {target.name}.\nMove before ")


@pytest.mark.parametrize("mild_has_gone", [True, False])
def test_a_mild_price_warning_does_not_silence_a_broken_move(early, game, ntfy, mild_has_gone):
    target, player = save_plan_a(early), early.starter
    paid = early.state.own.squad.purchase_tenths[player.id]
    falling = {player.id: due_to(-120) | {"price_tenths": paid + 2}}
    game.refresh(falling, price_change_times=(game.now + timedelta(hours=3),))
    run_worker() if mild_has_gone else send_alerts()
    for percent in (120, 130):
        game.refresh({target.id: due_to(percent)})
        run_worker()
    mild = [f"{player.name} is due to fall"] * mild_has_gone
    assert ntfy.titles == [*mild, f"{target.name} is due to rise, leaving you £0.1m short"]


def test_a_fall_is_told_only_if_it_cuts_the_selling_price(early, game, ntfy):
    player, tonight = early.starter, (game.now + timedelta(hours=3),)
    paid = early.state.own.squad.purchase_tenths[player.id]
    edits = {player.id: due_to(-120) | {"price_tenths": paid + 1}, early.unowned.id: due_to(120)}
    game.refresh(edits, price_change_times=tonight)
    run_worker()
    assert ntfy.messages == []
    game.refresh({player.id: {"price_tenths": paid + 2}})
    run_worker()
    assert (
        f"{player.name} is due to fall, and would sell for £{paid / 10}m."
        in ntfy.messages[0]["message"]
    )


def test_rivals_and_the_score_are_told_only_to_those_who_ask(owner, game, ntfy):
    played = game.snapshot.current_gameweek(game.now)
    game.go_to(played.deadline)
    owner.choose(add_channel=ChannelKind.NTFY, off=["deadline"])
    game.go_to(played.deadline + timedelta(hours=2))
    run_worker()
    assert not owner.user.subscriber.alerts.exists()
    owner.choose(on=["rivals", "score"])
    last_kickoff = game.snapshot.gameweek_fixtures(played.id)[-1].kickoff
    owner.user.corrections.update(gameweek=played.id)
    for moment in (game.now, last_kickoff + timedelta(days=1)):
        game.go_to(moment)
        game.forecast()
        send_alerts()
        Subscriber.objects.update(replan_at=datetime.max.replace(tzinfo=UTC))
        complete_alerts()
        run_worker()
    rivals, score = ntfy.messages
    assert rivals["title"].startswith(f"GW{played.id} captains in ")
    assert rivals["message"].startswith(f"You: {owner.captain.name}")
    assert len(rivals["message"].splitlines()) == 6
    points = owner.facts("get_points", gameweek=played.id)
    assert score["title"].startswith(f"GW{played.id}: {points['points'] - points['hit']} points")
    assert "Overall rank" in score["message"]
    assert "Your chance of winning it is" in score["message"]
