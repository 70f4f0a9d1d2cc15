import asyncio
from datetime import date

import pytest

from accounts import budget
from accounts.models import DailySpend
from chat.agent.usage import cost_of
from chat.models import Conversation
from fpldata.connections import db_sync_to_async


async def spent():
    return {spend.user_id: spend.microdollars async for spend in DailySpend.objects.all()}


async def granted(users, microdollars):
    attempts = (db_sync_to_async(budget.reserve)(user, microdollars) for user in users)
    outcomes = await asyncio.gather(*attempts, return_exceptions=True)
    assert {type(outcome) for outcome in outcomes} == {budget.Reservation, budget.OverBudget}
    return sum(isinstance(outcome, budget.Reservation) for outcome in outcomes)


async def test_a_users_budget_holds_under_parallel_requests(alice, settings):
    settings.USER_DAILY_DOLLARS = 1
    assert await granted([alice] * 30, 100_000) == 10
    assert await spent() == {alice.pk: 1_000_000, None: 1_000_000}


async def test_the_sites_budget_holds_and_a_refusal_costs_nothing(alice, stranger, settings):
    settings.SITE_DAILY_DOLLARS = 0.5
    assert await granted([alice, stranger] * 15, 100_000) == 5
    totals = await spent()
    assert totals[None] == totals[alice.pk] + totals[stranger.pk] == 500_000


def test_yesterday_does_not_count(alice):
    DailySpend.objects.create(user=alice, day=date(2020, 1, 1), microdollars=10**9)
    budget.settle(budget.reserve(alice, 5000), 1200)
    assert budget.dollars_spent_today(alice) == 0.0012


@pytest.mark.usefixtures("demo")
async def test_a_call_is_settled_at_its_cost_and_never_refunded(answered, alice, claude):
    claude.will_call("get_teams")
    claude.will_say("Done.")
    run = await answered("hello")
    await Conversation.objects.all().adelete()
    assert await spent() == {alice.pk: run.microdollars, None: run.microdollars}
    assert run.microdollars > 0


async def test_past_the_budget_cards_still_work(answered, claude, settings, stars):
    settings.USER_DAILY_DOLLARS = 0.001
    run = await answered(f"who is {stars[0]}?")
    retry = await answered(run.question, after=run, replaces=run.pk)
    debate = await answered(f"/transfer_debate {stars[0]}, {stars[1]}")
    for refused in (run, retry, debate):
        assert "used up until midnight" in refused.notice
        assert refused.calls[0].result
    assert claude.requests == []


def test_each_kind_of_token_has_its_price():
    reported = {
        "input_tokens": 100,
        "output_tokens": 10,
        "cache_read_input_tokens": 1000,
        "cache_creation_input_tokens": 600,
        "cache_creation": {"ephemeral_1h_input_tokens": 400, "ephemeral_5m_input_tokens": 200},
    }
    assert cost_of(reported) == 200 + 100 + 100 + 400 * 4 + 200 * 2.5
