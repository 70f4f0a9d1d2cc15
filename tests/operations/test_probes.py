import json
import logging
import logging.config

import pytest
import structlog
from django.conf import settings as live_settings
from django.core.management import CommandError, call_command
from prometheus_client.parser import text_string_to_metric_families

from fpldata.connections import db_sync_to_async


async def samples(client):
    reply = await client.get("/metrics", headers={"Authorization": "Bearer scrape"})
    families = text_string_to_metric_families(reply.text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


async def test_alive_but_not_ready_without_data(program, transactional_db):
    probe = await program()
    assert (await probe.get("/health")).status_code == 200
    reply = await probe.get("/ready")
    assert (reply.status_code, reply.json()) == (503, {"status": "no FPL data yet"})


async def test_ready_with_data(api):
    assert (await api.get("/ready")).status_code == 200


@pytest.mark.parametrize("sent", [None, "Bearer", "Bearer é".encode()])
async def test_metrics_are_not_public(api, sent):
    headers = {"Authorization": sent} if sent else {}
    assert (await api.get("/metrics", headers=headers)).status_code == 401


async def test_metrics_count_runs_tools_and_the_cache(api, claude, answered, settings, stars):
    settings.METRICS_TOKEN = "scrape"
    before = await samples(api)
    claude.will_call("get_teams")
    claude.will_say("Done.")
    run = await answered(f"who is {stars[0]}?")
    after = await samples(api)
    expected = {
        ("fplchat_runs_total", "done"): 1,
        ("fplchat_run_model_calls_sum",): 2,
        ("fplchat_first_card_seconds_count",): 1,
        ("fplchat_first_token_seconds_count",): 1,
        ("fplchat_tool_seconds_count", "ok", "get_teams"): 1,
        ("anthropic_cache_read_tokens_total",): run.cache_read_tokens,
        ("anthropic_cache_write_tokens_total",): run.cache_write_tokens,
    }
    assert {key: after[key] - before.get(key, 0) for key in expected} == expected
    assert run.cache_read_tokens > 0


async def test_metrics_give_the_datas_age_and_failed_refreshes(program, settings, replay, alice):
    settings.METRICS_TOKEN = "scrape"
    server = replay()
    await db_sync_to_async(call_command)("refresh_fpl")
    server.fault = "updating"
    with pytest.raises(CommandError):
        await db_sync_to_async(call_command)("refresh_fpl")
    read = await samples(await program())
    assert read["fpl_refresh_failures_total",] == 1
    assert read["fpl_data_age_seconds",] > 0


@pytest.fixture
def log_lines(caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "chat.runs")  # `evaluate` quietens it.
    caplog.set_level(logging.DEBUG)
    options = dict(live_settings.LOGGING["formatters"]["json"])
    monkeypatch.setattr(caplog.handler, "formatter", options.pop("()")(**options))
    return lambda: caplog.text.splitlines()


async def test_logs_carry_the_run_and_no_question_or_secret(api, claude, log_lines, settings):
    settings.ANTHROPIC_API_KEY = "sk-very-secret"
    claude.will_refuse(529)
    run = (await api.post("/api/chat", json={"question": "private words"})).json()["run"]
    structlog.get_logger().warning("one\ntwo")
    records = [json.loads(line) for line in log_lines()]
    assert [r["run_id"] for r in records if r["event"] == "run ended"] == [run]
    assert records[-1]["event"] == "one\ntwo"
    token = api.headers["Authorization"].split()[1]
    assert not any(secret in str(records) for secret in ("private words", "sk-very-secret", token))
