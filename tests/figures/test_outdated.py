import threading
from datetime import UTC, datetime

import pytest

from chat.figures import check as checker
from chat.figures.check import check_figures
from chat.figures.outdated import mark_outdated
from chat.models import AgentRun
from chat.tools.calls import Call
from tests.plugins.demo import demo_snapshot

NAME = max(demo_snapshot().players.values(), key=lambda player: player.points).name
BEFORE = {"price": 14.4, "total_points": 199, "goals": 22, "flag": "75%", "selling_price": 14.4}
AFTER = {"price": 14.5, "total_points": 212, "goals": 24, "selling_price": 14.4}


def lookup(tool, figures, **arguments):
    return Call(tool, arguments, result={"players": [{"name": NAME} | figures]})


def check(answer, *calls, question="", dates=None):
    return check_figures(answer.format(NAME), question, calls, demo_snapshot(), dates)


@pytest.mark.parametrize(
    ("answer", "checked"),
    [
        ("{} costs £14.4m.", [False]),
        ("{} has 199 points and 22 goals.", [False, False]),
        ("{} has a 75% chance of playing.", [False]),
        ("{} costs £14.5m, with 212 points and 24 goals.", [True, True, True]),
        ("{} is £14.5m, up from £14.4m.", [True, True]),
        ("{} sells for £14.4m.", [True]),
    ],
)
def test_the_later_look_up_holds(answer, checked):
    calls = lookup("get_players", BEFORE, names=["a"]), lookup("get_players", AFTER, names=["b"])
    assert [figure["checked"] for figure in check(answer, *calls)] == checked


def test_another_tools_price_contradicts_it_even_if_the_user_gave_the_old_one():
    calls = lookup("get_players", BEFORE), lookup("get_prices", {"price": 14.5})
    [figure] = check("Yes, {} is £14.4m.", *calls, question="still 14.4?")
    assert not figure["checked"]
    assert figure["source"].endswith(f"A later look-up has {NAME}: price 14.5")


def test_another_period_contradicts_nothing():
    calls = [lookup("get_live", {"points": n}, gameweek=n) for n in (13, 16)]
    assert all(figure["checked"] for figure in check("{} got 13 points, then 16 points.", *calls))


@pytest.mark.parametrize(
    ("later", "checked"),
    [
        (Call("correct_squad", result={"now": {"bank": 0.2}}), False),
        (Call("get_squad", {"entry": 7}, result={"bank": 0.2}), True),
        (Call("check_transfers", result={"bank": 0.2}), True),
    ],
)
def test_only_the_users_real_bank_replaces_the_old_one(later, checked):
    [figure] = check("You have £0.7m in the bank.", Call("get_squad", result={"bank": 0.7}), later)
    assert figure["checked"] == checked


def test_only_a_source_from_an_earlier_turn_shows_its_date():
    old, new = lookup("get_players", BEFORE), lookup("get_live", {"bonus": 3})
    dates = {old.id: datetime(2026, 4, 8, 9, 5, tzinfo=UTC)}
    price, bonus = check("{} costs £14.4m and got 3 bonus.", old, new, dates=dates)
    assert price["source"] == f"{NAME}: price 14.4 (looked up Wed 8 Apr 2026, 09:05)"
    assert bonus["source"] == f"{NAME}: bonus 3"


async def test_a_run_dates_its_sources_in_the_users_zone(answered, claude, alice, stars):
    alice.time_zone = "Asia/Tokyo"
    first = await answered(f"/player {stars[0]}")
    asked_at = datetime(2026, 4, 8, 20, 0, tzinfo=UTC)
    await AgentRun.objects.filter(pk=first.pk).aupdate(created_at=asked_at)
    claude.will_say(f"He costs £{first.calls[0].result['players'][0]['price']}m.")
    [figure] = (await answered("thanks", after=first)).figures
    assert figure["source"].endswith("(looked up Thu 9 Apr 2026, 05:00)")


async def test_a_run_checks_its_figures_off_the_event_loop(answered, claude, demo, monkeypatch):
    threads = []

    def watched(*arguments):
        threads.append(threading.current_thread())
        return mark_outdated(*arguments)

    monkeypatch.setattr(checker, "mark_outdated", watched)
    claude.will_say("He has 987 goals.")
    assert len((await answered("hello")).figures) == 1
    assert threads
    assert threading.current_thread() not in threads
