"""What the model is told: a prefix that is the same for everyone, and each turn's opening."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings

from chat.commands.buttons import Offer
from chat.tools.calls import Call, compact_json, describe_span
from chat.tools.context import ToolContext
from chat.tools.registry import Json, all_tools
from fpldata.stats.gameweeks import gameweek_stage

INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
KEYWORDS = {"type", "description", "enum", "required"}
STILL_RUNNING = '{"error":"Still running. Make this call yourself if you need it."}'
OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:situation|lookup|offered|brief|earlier)\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Prefix:
    fields: Json
    digest: str  # Thinking blocks are valid only under the prefix that they were made with.


def static_prefix() -> Prefix:
    return prefix_for(settings.ANTHROPIC_MODEL)


@cache
def prefix_for(model: str) -> Prefix:
    tools = [
        {
            "name": tool.name,
            "description": " ".join(tool.description.split()),
            "input_schema": abridge(inline_references(tool.schema, tool.schema)),
        }
        for tool in all_tools().values()
    ]
    system = text_block(INSTRUCTIONS) | {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
    fields = {"model": model, "tools": tools, "system": [system]}
    return Prefix(fields, hashlib.sha256(msgspec.json.encode(fields)).hexdigest()[:16])


def inline_references(part: Any, schema: Json) -> Any:
    """`part` with each $ref replaced by its definition, as some local servers drop a $ref."""
    if isinstance(part, list):
        return [inline_references(item, schema) for item in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        part = schema["$defs"][part["$ref"].removeprefix("#/$defs/")] | part
    kept = (key for key in part if key not in ("$ref", "$defs"))
    return {key: inline_references(part[key], schema) for key in kept}


def abridge(schema: Json) -> Json:
    """Only what helps to write a call. One that breaks a bound is refused with advice."""
    kept = {key: value for key, value in schema.items() if key in KEYWORDS}
    if schema.get("default"):  # So a default that is false or zero goes without saying.
        most = f", most {schema['maximum']}" if "maximum" in schema else ""
        words = f"{kept.get('description', '')} Default {schema['default']}{most}."
        kept["description"] = words.lstrip()
    if "properties" in schema:
        kept["properties"] = {name: abridge(each) for name, each in schema["properties"].items()}
    if "items" in schema:
        kept["items"] = abridge(schema["items"])
    if "anyOf" in schema:
        kept["anyOf"] = list(map(abridge, schema["anyOf"]))
    return kept


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def escape_tags(typed: str) -> str:
    """Typed words, unable to pass for one of our own blocks."""
    return OUR_TAGS.sub("&lt;", typed)


def user_message(typed: str, preamble: str = "") -> Json:
    return {"role": "user", "content": [text_block(t) for t in (preamble, escape_tags(typed)) if t]}


def opening_message(
    ctx: ToolContext,
    question: str,
    calls: Sequence[Call],
    offers: Sequence[Offer] = (),
    *,
    brief: str,
    digest: str,
) -> Json:
    parts = [
        digest and f"<earlier>\n{digest}\n</earlier>",
        f"<situation>{describe_situation(ctx)}</situation>",
        *map(describe_lookup, calls),
        *(f"<offered>{o.tool}({compact_json(o.arguments)})</offered>" for o in offers if o.saves),
        brief and f"<brief>{brief}</brief>",
    ]
    return user_message(question, "\n".join(filter(None, parts)))


def describe_lookup(call: Call) -> str:
    outcome = call.text if call.finished else STILL_RUNNING
    return f"<lookup>{call.name}({compact_json(call.arguments)}) = {outcome}</lookup>"


def describe_situation(ctx: ToolContext) -> str:
    def local(moment: datetime) -> str:
        return f"{moment.astimezone(ctx.time_zone):%a %d %b %Y %H:%M %Z}"

    facts = [f"Now {local(ctx.now)}.", f"Season {ctx.snapshot.name}."]
    if settings.DEMO:
        facts.append("This is a demo: the season, clubs and players are fictional.")
    if current := ctx.snapshot.current_gameweek(ctx.now):
        facts.append(f"GW{current.id} is {gameweek_stage(ctx.snapshot, current.id)}.")
    else:
        facts.append("Pre-season: no match has been played, and totals are last season's.")
    if week := ctx.snapshot.next_gameweek(ctx.now):
        left = describe_span(week.deadline - ctx.now)
        facts.append(f"Next deadline: GW{week.id}, {local(week.deadline)}, in {left}.")
    else:
        facts.append("No deadline is left this season.")
    return " ".join([*facts, describe_team(ctx)])


def describe_team(ctx: ToolContext) -> str:
    words = "The manager's team is linked." if ctx.entry_id else "No team is linked."
    if ctx.owned_ids:
        words += " We know their squad."
    state = ctx.team_state
    if state.followed_plan:
        words += f" They follow their saved plan {compact_json(state.followed_plan.name)}."
    if count := len(state.assumption_notes) + len(state.constraint_notes):
        words += f" Assumptions and constraints in force, which my_view lists: {count}."
    is_preseason = ctx.snapshot.current_gameweek(ctx.now) is None
    if is_preseason and ctx.entry_id and not ctx.owned_ids:
        words += " FPL hides their squad until the first deadline, so they have to type it."
    return words + (" Transfers are unlimited until the first deadline." if is_preseason else "")
