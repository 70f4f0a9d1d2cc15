import asyncio
import runpy

import pytest

from chat.agent.claude import connections
from chat.runs.follow import finished
from chat.runs.runner import this_runner
from chat.runs.start import ask
from fplchat.settings import assistant
from tests.fakes.claude import Claude


@pytest.fixture(scope="session")
async def claude_server():
    server = Claude()
    yield server
    await connections().aclose()
    server.close()


@pytest.fixture
def claude(claude_server, settings):
    """The model, scripted. A request that the real API would refuse fails the test."""
    claude_server.reset()
    settings.ANTHROPIC_API_KEY = "scripted"
    settings.ANTHROPIC_BASE_URL = claude_server.url
    yield claude_server
    assert claude_server.rejections == []


@pytest.fixture
def configure_model(settings, monkeypatch):
    """Take the model's settings from these environment variables, as a new process would."""

    def configure(**environment):
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(assistant.__file__).items():
            if name.startswith("ANTHROPIC_") or name == "MAX_RUN_SECONDS":
                setattr(settings, name, value)

    return configure


@pytest.fixture
async def answered(alice):
    """Ask as Alice, or as `user`, and wait for the end. `after` is a run of the same chat."""

    async def answered(question, *, after=None, user=alice, **options):
        if after:
            options["conversation_id"] = after.conversation_id
        return await finished(await ask(user, question, **options))

    yield answered
    for run_id in this_runner().executions:
        this_runner().stop(run_id)
    await asyncio.gather(*(execution.task for execution in this_runner().executions.values()))


@pytest.fixture
def stars(demo):
    """The demo season's two highest scorers, by their full names."""
    best = sorted(demo.players.values(), key=lambda player: -player.points)[:2]
    return [f"{player.first_name} {player.second_name}" for player in best]


async def happened(event):
    """Wait for one of a script's events, which another thread sets."""
    assert await asyncio.to_thread(event.wait, 10)
