"""What the model is told about the moment and the user's team."""

from datetime import timedelta

import msgspec
import pytest

from chat.agent.prompt import static_prefix
from fpldata.demo.people import DEMO_ENTRY_ID
from tests.plugins.demo import demo_snapshot

MAX_PREFIX_BYTES = 28_000
FIRST_DEADLINE = demo_snapshot().gameweeks[1].deadline


@pytest.fixture
def situation(answered, claude):
    async def situation():
        claude.will_say("Hello.")
        await answered("hello")
        return claude.requests[-1]["messages"][-1]["content"][0]["text"]

    return situation


def test_tools_and_instructions_fit_their_budget():
    """Every request carries them."""
    assert len(msgspec.json.encode(static_prefix().fields)) <= MAX_PREFIX_BYTES


async def test_a_linked_user_in_preseason_is_linked(answered, demo_at, situation):
    demo_at(FIRST_DEADLINE - timedelta(days=3))
    assert "No team is linked. Transfers are unlimited" in await situation()
    await answered(f"/team {DEMO_ENTRY_ID}")
    told = await situation()
    assert "team is linked. FPL hides their squad" in told
    assert "Transfers are unlimited" in told
    assert "No team" not in told


async def test_a_linked_user_in_season_has_a_known_squad(answered, demo, situation):
    await answered(f"/team {DEMO_ENTRY_ID}")
    told = await situation()
    assert "team is linked. We know their squad." in told
    assert "unlimited" not in told


async def test_a_gameweek_is_not_in_play_before_its_first_match(demo_at, situation):
    demo_at(FIRST_DEADLINE + timedelta(minutes=5))
    assert "GW1 is not started" in await situation()
