"""Calling a tool as every door does, and drawing its card as the page does."""

import json
from dataclasses import dataclass

import pytest
from django.template.loader import render_to_string

from accounts.models import User
from chat.commands.registry import parse_command
from chat.tools.calls import Call, call_tool
from chat.tools.context import ToolContext
from chat.tools.registry import all_tools


@dataclass
class Toolbox:
    ctx: ToolContext

    async def call(self, name, /, **arguments):
        """The finished call, whether it worked or not."""
        return await call_tool(self.ctx, Call(name, arguments))

    async def facts(self, name, /, **arguments):
        """What the model reads of a call that must work, and whose card must draw."""
        call = await self.call(name, **arguments)
        assert not call.error, call.error
        assert card_html(call).strip()
        return call.facts

    async def card(self, name, /, **arguments):
        call = await self.call(name, **arguments)
        assert not call.error, call.error
        return card_html(call)

    async def command(self, typed):
        """The finished calls of a slash command."""
        command, text = parse_command(typed)
        return [await call_tool(self.ctx, call) for call in command.calls(self.ctx, text)]


def card_html(call):
    stored = json.loads(json.dumps(call.result))
    return render_to_string(all_tools()[call.name].card, {"result": stored, "call": call})


@pytest.fixture
def toolbox():
    """`toolbox(snapshot, now)`, for a user who is not in the database unless one is given."""

    def make(snapshot, now, user=None, **context):
        user = user or User(email="alice@example.com")
        return Toolbox(ToolContext(snapshot, user, now=now, **context))

    return make
