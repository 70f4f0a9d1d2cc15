"""Other models than the default, local servers, and the probe that an operator runs."""

import json

import pytest
from django.core.exceptions import ImproperlyConfigured

from chat.agent.probe import probe_model
from chat.agent.usage import cost_of

SECONDS_BETWEEN_PINGS = 30


@pytest.mark.parametrize(
    ("environment", "sent"),
    [
        ({}, {"effort": "low"}),
        ({"ANTHROPIC_EFFORT": "None"}, None),
        ({"ANTHROPIC_MODEL": "claude-haiku-4-5-20251001"}, None),
    ],
)
async def test_effort_is_sent_only_where_it_is_taken(
    answered, claude, demo, configure_model, environment, sent
):
    configure_model(ANTHROPIC_API_KEY="scripted", ANTHROPIC_BASE_URL=claude.url, **environment)
    claude.will_say("Hello.")
    assert (await answered("hello")).answer == "Hello."
    assert claude.requests[0].get("output_config") == sent


@pytest.mark.parametrize(
    ("environment", "dollars"),
    [
        ({}, 0.1),
        ({"ANTHROPIC_MODEL": "claude-haiku-4-5", "ANTHROPIC_INPUT_PRICE": "1.5"}, 0.15),
        ({"ANTHROPIC_CACHE_READ_PRICE": "0.25"}, 0.25),
    ],
)
def test_cache_reads_have_the_models_own_price(configure_model, environment, dollars):
    configure_model(**environment)
    assert cost_of({"cache_read_input_tokens": 10**6}) == pytest.approx(dollars * 10**6, abs=1)


def test_hidden_thinking_may_miss_a_ping_without_being_given_up(settings):
    assert settings.ANTHROPIC_STALL_SECONDS > 2 * SECONDS_BETWEEN_PINGS


async def test_a_local_server_makes_parallel_calls_for_nothing(
    answered, claude, demo, stars, configure_model, settings
):
    configure_model(FPLCHAT_LOCAL_MODEL_URL=f"{claude.url}/v1/", ANTHROPIC_API_KEY="a real one")
    settings.USER_DAILY_DOLLARS = 0
    calls = [("get_players", {"names": [name]}) for name in stars]
    claude.will(calls=calls, interleaves=True, thinks=False)
    claude.will_say("Both.", interleaves=True, thinks=False)
    run = await answered("hello")
    assert [(call.name, call.arguments) for call in run.calls if call.result] == calls
    assert (run.answer, run.microdollars) == ("Both.", 0)
    assert settings.ANTHROPIC_API_KEY != "a real one"
    assert settings.MAX_RUN_SECONDS > settings.ANTHROPIC_STALL_SECONDS >= 600
    assert "output_config" not in claude.requests[0]
    tools = json.dumps(claude.requests[0]["tools"])
    assert "$ref" not in tools
    assert "bboost" in tools  # What a $ref stood for.


async def test_the_probe_makes_one_tool_round(claude):
    claude.will_call("get_gameweek")
    claude.will_say("It is GW27.")
    assert (await probe_model()).works
    assert claude.requests[1]["messages"][-1]["content"][0]["type"] == "tool_result"


@pytest.mark.parametrize(
    ("scripts", "advice"),
    [
        ([{"status": 401}], "Check ANTHROPIC_API_KEY"),
        ([{"status": 402}], "Add credit"),
        ([{"stop_reason": "max_tokens"}], "ANTHROPIC_MAX_TOKENS"),
        ([{"text": "No."}], "called no tool"),
        ([{"calls": [("get_gameweek", {})]}, {"text": "No idea."}], "ignored its result"),
    ],
)
async def test_the_probe_says_what_to_mend(claude, scripts, advice):
    for script in scripts:
        claude.will(**script)
    result = await probe_model()
    assert not result.works
    assert advice in result.message


async def test_the_probe_notices_a_server_that_cuts_the_prompt_silently(claude):
    claude.cache.usage_of = lambda request: {"input_tokens": 4096}
    claude.will_call("get_gameweek")
    assert "read only 4,096 tokens" in (await probe_model()).message


async def test_the_probe_says_when_no_model_is_set_up():
    assert "Set ANTHROPIC_API_KEY" in (await probe_model()).message


@pytest.mark.parametrize("name", ["FPLCHAT_LOCAL_MODEL_URL", "ANTHROPIC_BASE_URL"])
def test_an_address_without_its_scheme_is_named(configure_model, name):
    with pytest.raises(ImproperlyConfigured, match=f"{name} must be a URL"):
        configure_model(**{name: "localhost:8080"})
