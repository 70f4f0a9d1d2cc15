"""A tool is written once. The model's schema, the JSON API and MCP all derive from it."""

import inspect
import pkgutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, create_model, field_validator
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

import chat.tools

Json = dict[str, Any]


class ToolError(Exception):
    """A failure that the caller can act on. The message says how, in words fit for the user."""


class ToolResult(BaseModel):
    """A tool's result, or a part of one.

    Fields that are None are left out. A field named `card`, at any depth, is for drawing only:
    the card template gets it, and models and programs do not.
    """

    model_config = ConfigDict(extra="forbid")

    @field_validator("*")
    @classmethod
    def without_negative_zero(cls, value: Any) -> Any:
        """A small loss rounds to -0.0."""
        return value + 0.0 if isinstance(value, float) else value


ToolFunction = Callable[..., ToolResult | Awaitable[ToolResult]]
Function = TypeVar("Function", bound=ToolFunction)


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    function: ToolFunction
    arguments: type[BaseModel]
    result: type[ToolResult]
    card: str  # The name of a template in templates/cards/.
    activity: str  # Shown while it runs.
    writes: bool
    only_reads: Callable[[Json], bool] | None  # For one that writes: whether these arguments don't.

    @cached_property
    def schema(self) -> Json:
        return self.arguments.model_json_schema(schema_generator=TerseSchema)


class TerseSchema(GenerateJsonSchema):
    """Every request carries the schemas, so they leave out titles and nulls, which say nothing."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        if described.get("default") in (None, [], ""):
            described.pop("default", None)
        return described


_tools: dict[str, Tool] = {}


def tool(
    *,
    card: str,
    activity: str,
    writes: bool = False,
    only_reads: Callable[[Json], bool] | None = None,
) -> Callable[[Function], Function]:
    """Register a function of a ToolContext and typed arguments. Its docstring is a prompt.

    A plain function runs on the event loop, so it reads the snapshot and nothing else.
    One that needs FPL, Postgres, Redis or the solver is async.
    """

    def register(function: Function) -> Function:
        hints = get_type_hints(function, include_extras=True)
        _tools[function.__name__] = Tool(
            name=function.__name__,
            description=inspect.getdoc(function) or "",
            function=function,
            arguments=arguments_model(function, hints),
            result=hints["return"],
            card=f"cards/{card}.html",
            activity=activity,
            writes=writes,
            only_reads=only_reads,
        )
        return function

    return register


def arguments_model(function: ToolFunction, hints: Json) -> type[BaseModel]:
    _context, *parameters = inspect.signature(function).parameters.values()
    fields: Json = {
        p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
    }
    name = function.__name__.title().replace("_", "") + "Arguments"
    return create_model(name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)


@cache
def import_subjects() -> None:
    for module in pkgutil.walk_packages(chat.tools.__path__, "chat.tools."):
        import_module(module.name)


@cache
def all_tools() -> dict[str, Tool]:
    """In order of name, so that every process sends the model the same prefix."""
    import_subjects()
    return dict(sorted(_tools.items()))
