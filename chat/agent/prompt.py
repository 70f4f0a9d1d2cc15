"""What the model is told: a prefix that is the same for everyone, and each turn's opening."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import anthropic
import msgspec
from django.conf import settings

from chat.tools.calls import Call, compact_json, describe_span
from chat.tools.context import ToolContext
from chat.tools.registry import Json, all_tools
from fpldata.stats.gameweeks import gameweek_stage

INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
OUR_TAGS = re.compile(r"<(?=\s*/?\s*(?:situation|lookup|brief|earlier)\b)", re.IGNORECASE)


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
            "description": tool.description,
            # The API takes few schema keywords; this moves the others into descriptions.
            "input_schema": anthropic.transform_schema(inline_references(tool.schema, tool.schema)),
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


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def escape_tags(typed: str) -> str:
    """Typed words, unable to pass for one of our own blocks."""
    return OUR_TAGS.sub("&lt;", typed)


def user_message(typed: str, preamble: str = "") -> Json:
    return {"role": "user", "content": [text_block(t) for t in (preamble, escape_tags(typed)) if t]}


def opening_message(
    ctx: ToolContext, question: str, calls: Sequence[Call], *, brief: str, digest: str
) -> Json:
    parts = [
        digest and f"<earlier>\n{digest}\n</earlier>",
        f"<situation>{describe_situation(ctx)}</situation>",
        *(f"<lookup>{c.name}({compact_json(c.arguments)}) = {c.text}</lookup>" for c in calls),
        brief and f"<brief>{brief}</brief>",
    ]
    return user_message(question, "\n".join(filter(None, parts)))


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
    is_preseason = ctx.snapshot.current_gameweek(ctx.now) is None
    if is_preseason and ctx.entry_id and not ctx.owned_ids:
        words += " FPL hides their squad until the first deadline, so they have to type it."
    return words + (" Transfers are unlimited until the first deadline." if is_preseason else "")
