"""Whether a typed command is read as it was meant. Meaning is compared, and not spelling."""

import asyncio
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from pydantic import ValidationError

from accounts.models import Correction, LinkedEntry, User
from accounts.models.team import as_json
from accounts.team.corrections import TeamLink
from accounts.team.state import TeamState
from chat.commands.registry import parse_command
from chat.tools.context import ToolContext
from chat.tools.fixture_format import gameweek_numbered
from chat.tools.registry import ToolError, all_tools
from chat.tools.resolve import resolve_clubs, resolve_player, resolve_purchases
from fpldata.api.payloads import decode
from fpldata.managers.client import ManagerClient
from fpldata.managers.squad import fetch_team
from fpldata.parsing.dates import parse_moment
from fpldata.parsing.squads import read_squad
from tests.plugins.recordings import MAIN, recorded, recorded_page

PLAYER_LISTS = {"names", "players", "sell", "sold", "keep", "ban", "include"}
GAMEWEEKS = {"from_gameweek", "chip_gameweek", "gameweek"}
PURCHASES = {"buy": "sell", "bought": "sold"}  # Each beside the sales that it replaces.


@dataclass(frozen=True)
class Score:
    typed: str
    verdict: str  # "right", "refused" or "misread".
    detail: str = ""


class RecordedClient(ManagerClient):
    async def read(self, path, shape, lifetime):
        page = recorded_page(MAIN, path)
        return page and decode(page, shape)


@cache
def linked_context(entry_id):
    """A user who has linked this manager's team, with no database or server."""
    snapshot, now = recorded(MAIN)

    async def fetch():
        return await fetch_team(RecordedClient(snapshot, now), entry_id)

    ctx = ToolContext(snapshot, User(email="alice@example.com"), now)
    gameweek = ctx.team_state.gameweek
    known = LinkedEntry(entry_id=entry_id, gameweek=gameweek, record=as_json(asyncio.run(fetch())))
    link = Correction(gameweek=gameweek, team=known, record=as_json(TeamLink("Linked")))
    ctx.team_state = TeamState(ctx.user, snapshot, now, [link])
    return ctx


def score_file(path):
    return [score(phrasing) for phrasing in tomllib.loads(path.read_text())["phrasings"]]


def score(phrasing):
    ctx, typed = linked_context(phrasing["manager"]), phrasing["typed"]
    try:
        command, text = parse_command(typed)
        calls = command.calls(ctx, text)
        for call in calls:
            all_tools()[call.name].arguments.model_validate(call.arguments)
        tool = phrasing.get("tool", calls[0].name)
        got = meaning_of(ctx, tool, [call.arguments for call in calls if call.name == tool])
    except ToolError as refusal:
        return Score(typed, "right" if phrasing.get("refused") else "refused", str(refusal))
    except ValidationError:
        return Score(typed, "refused", "The user is shown a validator's text.")
    readings = [phrasing["means"], *phrasing.get("or", [])] if "means" in phrasing else []
    if got is not None and got in (meaning_of(ctx, tool, [each]) for each in readings):
        return Score(typed, "right")
    return Score(typed, "misread", " ".join(f"{call.name}{call.arguments}" for call in calls))


def meaning_of(ctx, tool, calls):
    """The set of values that each argument takes over the calls, or None if there are no calls."""
    fields = all_tools()[tool].arguments.model_fields
    defaults = {name: field.default for name, field in fields.items() if not field.is_required()}
    meaning = defaultdict(set)
    for arguments in calls:
        for name, values in resolved(ctx, tool, defaults | arguments).items():
            meaning[name].update(values)
    # Naming the coming gameweek is the same as naming none.
    for name in GAMEWEEKS & meaning.keys():
        meaning[name] -= {ctx.team_state.gameweek}
    return {name: values for name, values in meaning.items() if values} if calls else None


def resolved(ctx, tool, arguments):
    arguments = {name: value for name, value in arguments.items() if value is not None}
    for name in {"squad", "typed"} & arguments.keys():
        if isinstance(arguments[name], str):
            arguments = pasted_squad(ctx, name, arguments[name]) | {
                key: value for key, value in arguments.items() if key != name
            }
    if excluded := resolve_clubs(ctx, listed(arguments.pop("exclude_clubs", []))):
        arguments["clubs"] = [c.name for c in ctx.snapshot.clubs.values() if c not in excluded]
    return {name: values_of(ctx, tool, name, arguments) for name in arguments}


def pasted_squad(ctx, argument, text):
    squad = read_squad(ctx.snapshot, text, ctx.team_state.gameweek, ctx.owned_ids)
    names = [f"#{player.code}" for player in squad.players]
    names += [name.token.text for name in squad.unplaced]
    bank = None if squad.bank_tenths is None else squad.bank_tenths / 10
    money = {"bank": bank, "free_transfers": squad.free_transfers}
    return {argument: names} | {name: value for name, value in money.items() if value is not None}


def values_of(ctx, tool, name, arguments):
    values = listed(arguments[name])
    if name == "clubs" or (tool, name) == ("get_teams", "names"):
        return [club.id for club in resolve_clubs(ctx, values)]
    if name in PURCHASES:
        sold = [resolve_player(ctx, each) for each in arguments.get(PURCHASES[name], [])]
        return [player.id for player in resolve_purchases(ctx, values, sold)]
    if name in {*PLAYER_LISTS, "squad", "typed"}:
        return [resolve_player(ctx, each).id for each in values]
    if name in GAMEWEEKS:
        return [gameweek_numbered(ctx.snapshot, values[0]).id]
    if name == "since":
        return [parse_moment(values[0], ctx.snapshot, ctx.now.astimezone(ctx.time_zone)).date()]
    return [comparable(ctx, value) for value in values]


def comparable(ctx, value):
    if not isinstance(value, dict):
        return value.lower() if isinstance(value, str) else value
    named = {"name": resolve_player(ctx, value["name"]).id} if "name" in value else {}
    return frozenset(item for item in (value | named).items() if item[1] is not None)


def listed(value):
    return list(value) if isinstance(value, list | tuple) else [value]
