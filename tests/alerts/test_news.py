"""Who is told of a refresh's changes, and in what words."""

from datetime import time, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from accounts.alerts.collecting import collect_batch
from accounts.alerts.tasks import complete_alerts, send_alerts
from accounts.models import Alert, ChannelKind, User
from accounts.team.plans import PlanRecord, SavedWeek
from accounts.team.preferences import save_plan
from fpldata.game import Status
from fpldata.planner.request import PlanRequest
from fpldata.rules.transfers import selling_prices
from fpldata.store.database import save_season
from fpldata.store.publish import share
from tests.alerts.conftest import FIT, INJURED, Manager, let_time_pass, run_worker


def save_plan_a(manager):
    """It swaps the captain for a player whose price is set to take every penny. Returns him."""
    game, state, sold = manager.game, manager.state, manager.captain
    players, squad, lineup = game.snapshot.players, state.own.squad, state.own.team.lineup
    clubs = {players[i].club_id for i in state.owned_ids}
    target = next(
        p for p in players.values() if p.position == sold.position and p.club_id not in clubs
    )
    budget = squad.bank_tenths + selling_prices(game.snapshot.rules, players, squad)[sold.id]
    game.refresh({target.id: {"price_tenths": budget}})
    run_worker()
    week = SavedWeek(
        gameweek=squad.gameweek,
        sold_ids=(sold.id,),
        bought_ids=(target.id,),
        starter_ids=tuple(target.id if i == sold.id else i for i in lineup.starters),
        bench_ids=lineup.bench,
    )
    record = PlanRecord(
        request=PlanRequest(),
        squad=squad,
        weeks=(week,),
        prices_tenths={
            i: game.snapshot.players[i].price_tenths for i in (sold.id, *week.squad_ids)
        },
        fixture_gameweeks={
            f.id: f.gameweek for f in game.snapshot.gameweek_fixtures(week.gameweek)
        },
    )
    manager.use_tools(lambda tools: save_plan(tools.ctx.team_state, "A", record))
    return game.snapshot.players[target.id]


def test_a_flag_on_a_starter_is_told_once_with_what_to_do(listener, game, ntfy):
    name = listener.captain.name
    for _ in range(2):
        game.refresh({listener.captain.id: INJURED})
        run_worker()
    [message] = ntfy.messages
    assert (message["title"], message["priority"]) == (f"{name} is out", 5)
    assert message["message"] == (
        f"{name} is out: Hamstring injury. He was your last captain.\n"
        f"Bench or sell {name}, and move the armband."
    )
    game.refresh({listener.captain.id: FIT})
    run_worker()
    assert ntfy.titles == [f"{name} is out", f"{name} is available again"]


def test_what_does_not_matter_to_this_manager_is_not_told(listener, game, ntfy):
    starter, match = listener.starter, game.snapshot.club_fixtures(listener.starter.club_id)[-1]
    game.refresh(
        {listener.unowned.id: INJURED, starter.id: {"price_tenths": 99, "corner_order": 3}},
        fixtures={match.id: {"kickoff": match.kickoff + timedelta(hours=2)}},
        gameweeks={38: {"deadline": game.snapshot.gameweeks[38].deadline - timedelta(hours=1)}},
    )
    run_worker()
    assert (ntfy.requests, Alert.objects.count()) == (0, 0)


def test_nothing_from_before_a_channel_or_while_muted_is_told(owner, game, ntfy):
    owner.choose(watch_codes=[owner.unowned.code])
    game.refresh({owner.captain.id: INJURED})
    run_worker()
    owner.choose(add_channel=ChannelKind.NTFY)
    run_worker()
    owner.choose(muted=True)
    game.refresh({owner.starter.id: INJURED})
    run_worker()
    owner.choose(muted=False)
    game.refresh({owner.unowned.id: INJURED})
    run_worker()
    [message] = ntfy.messages
    assert message["message"].endswith("He is on your watchlist.")
    assert message["priority"] == 3


def test_changes_that_come_together_are_one_message_with_the_worst_first(listener, game, ntfy):
    doubt = {"status": Status.DOUBTFUL, "chance_of_playing": 75, "news": "Knock"}
    game.refresh({listener.substitute.id: doubt})
    send_alerts()  # Its draft is waiting for a plan.
    game.refresh(
        {listener.starter.id: INJURED},
        gameweeks={game.week.id: {"deadline": game.week.deadline + timedelta(minutes=30)}},
    )
    run_worker()
    [message] = ntfy.messages
    assert message["title"] == f"{listener.starter.name} is out, and 2 more"
    assert (
        f"{listener.substitute.name} is a doubt: Knock. He is on your bench." in message["message"]
    )
    assert f"The GW{game.week.id} deadline is later" in message["message"]


@pytest.mark.parametrize("meanwhile", ["nothing", "a draft", "a refused delivery"])
def test_a_flag_that_came_and_went_sends_nothing(listener, game, ntfy, meanwhile):
    ntfy.fault = (503, {}, "")
    game.refresh({listener.captain.id: INJURED})
    {"nothing": list, "a draft": send_alerts, "a refused delivery": run_worker}[meanwhile]()
    ntfy.fault = None
    game.refresh({listener.captain.id: FIT})
    let_time_pass(hours=1)
    run_worker()
    assert (ntfy.messages, Alert.objects.count()) == ([], 0)


def test_quiet_hours_hold_news_in_the_users_time_zone_and_then_net_it(listener, game, ntfy):
    User.objects.update(time_zone="Australia/Perth")
    night = (game.week.deadline - timedelta(days=4)).replace(hour=16, minute=0)  # Their midnight.
    game.go_to(night)
    listener.choose(quiet_hours=(time(23), time(7)))
    for edits in (
        {listener.captain.id: INJURED, listener.starter.id: INJURED},
        {listener.captain.id: FIT},
    ):
        game.refresh(edits)
        run_worker()
    assert ntfy.messages == []
    game.go_to(night + timedelta(hours=7))
    run_worker()
    assert ntfy.titles == [f"{listener.starter.name} is out"]


def test_news_that_the_deadline_has_overtaken_is_not_told(listener, game, ntfy):
    listener.choose(off=["deadline"])
    game.refresh({listener.captain.id: INJURED})
    game.before_deadline(minutes=-1)
    run_worker()
    assert ntfy.messages == []


def test_a_new_season_sends_nothing(listener, game, ntfy):
    game.refresh({listener.captain.id: INJURED})
    share(save_season(replace(game.season, start_year=game.season.start_year + 1), None))
    run_worker()
    assert ntfy.messages == []


def test_a_postponed_match_names_the_blank_and_then_the_double(listener, game, ntfy):
    week, name = game.week.id, listener.captain.name
    match = game.snapshot.club_fixtures_in(listener.captain.club_id, week)[0]
    game.refresh(fixtures={match.id: {"gameweek": None, "kickoff": None}})
    run_worker()
    game.refresh(fixtures={match.id: {"gameweek": 37}})
    run_worker()
    blank, double = ntfy.messages
    assert blank["title"] == f"{game.snapshot.fixture_name(match)} is postponed"
    assert name in blank["message"].partition(f"GW{week} is a blank for ")[2]
    assert name in double["message"].partition("GW37 is a double for ")[2]
    assert "Bench Boost" in double["message"]
    assert (blank["priority"], double["priority"]) == (5, 3)


def test_a_saved_plan_is_watched_for_flags_and_for_prices(listener, game, ntfy):
    target = save_plan_a(listener)
    for edit in ({"price_tenths": target.price_tenths + 1}, INJURED):
        game.refresh({target.id: edit})
        run_worker()
    priced_out, flagged = ntfy.messages
    assert priced_out["title"] == "Prices have broken plan A"
    assert f"£0.1m short: {target.name} has risen" in priced_out["message"]
    assert flagged["message"].endswith(f"Plan A has him in GW{game.week.id}.")


@pytest.mark.usefixtures("solver")
@pytest.mark.parametrize("planner_is_quick", [True, False])
def test_news_has_the_deadline_cards_plan_or_is_followed_by_it(
    listener, game, ntfy, planner_is_quick
):
    gone = {"status": Status.GONE, "chance_of_playing": 0, "news": "Has joined a club abroad"}
    game.refresh({listener.captain.id: gone})
    send_alerts() if planner_is_quick else run_worker()
    complete_alerts()  # The forecast is behind the news, so this must not plan.
    assert Alert.objects.get().advice.startswith("Bench or sell")
    game.forecast()
    complete_alerts()
    run_worker()
    news = f"{listener.captain.name} has left"
    assert ntfy.titles == ([news] if planner_is_quick else [news, "Your plan has changed"])
    card, advice = (
        listener.facts("get_deadline_card"),
        ntfy.messages[-1]["message"].splitlines()[-1],
    )
    assert advice.startswith("Your plan now ")
    assert f"captains {card['lineup']['captain']['name']}." in advice


def test_a_batch_takes_the_same_queries_however_many_are_in_it(listener, game):
    def count_queries(edits):
        run_worker()
        game.refresh(edits)
        with CaptureQueriesContext(connection) as queries:
            collect_batch()
        return len(queries)

    game.refresh({listener.substitute.id: INJURED})
    alone = count_queries({listener.captain.id: INJURED})
    for number in range(4):
        user = User.objects.create_user(f"{number}@example.com")
        Manager(user, game).choose(add_channel=ChannelKind.NTFY)
    assert count_queries({listener.starter.id: INJURED}) == alone
    assert Alert.objects.filter(title=f"{listener.starter.name} is out").count() == 5
