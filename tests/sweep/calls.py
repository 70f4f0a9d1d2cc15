"""Calls of every tool and command, made from the registry, so that a new one is swept too."""

from contextlib import suppress

from chat.commands.registry import all_commands
from chat.tools.calls import Call
from chat.tools.registry import ToolError, all_tools
from fpldata.names import unique_name


class Samples:
    """Arguments that make sense for this season and user: by their name, or else their schema."""

    def __init__(self, ctx, entry_id, some_squad):
        snapshot, self.ctx = ctx.snapshot, ctx
        popular = sorted(snapshot.players.values(), key=lambda p: -p.ownership_percent)
        owned = [p for p in popular if p.id in ctx.owned_ids] or some_squad
        sold = max(owned, key=lambda p: p.price_tenths)
        clubs = {p.club_id for p in owned}
        cheaper = (p for p in popular if p.price_tenths < sold.price_tenths - 10)
        bought = next(p for p in cheaper if p.position == sold.position and p.club_id not in clubs)
        # The least owned has often left, or never played.
        self.sold, self.bought, nobody = (
            unique_name(snapshot, p) for p in (sold, bought, popular[-1])
        )
        self.club, self.entry_id = snapshot.club_of(sold).name, entry_id
        coming = ctx.team_state.gameweek
        self.by_name = {
            "gameweek": [n for n in (1, coming - 1, coming, coming + 1, 38) if n],
            "club": [self.club],
            "entry team": [entry_id],
            "typed squad": [", ".join(unique_name(snapshot, p) for p in some_squad), self.sold],
            "sell sold keep replacing": [self.sold],
            "buy bought include": [self.bought],
            "name player partner": [self.sold, self.bought, nobody],
            "quiet_hours": ["23:00-07:00"],
            "since": ["tuesday"],
            "league": ["league", "overall"],
            "manager rival": [str(entry_id + 1)],
        }

    def tool_calls(self, tool):
        """With what it requires alone, and then with each value of each argument in turn."""
        options = self.options(tool.schema, tool.schema, "club" if tool.name == "get_teams" else "")
        required = {name: options[name][0] for name in tool.schema.get("required", ())}
        # A transfer has two sides, and an assumption says who and what. A limit needs no squad.
        pairs = [("sell", "buy"), ("sold", "bought"), ("names", "minutes"), ("max_hits", "ban")]
        both = [{n: options[n][0] for n in pair} for pair in pairs if options.keys() >= {*pair}]
        each = [{name: value} for name, values in options.items() for value in values]
        return [Call(tool.name, required | extra) for extra in ({}, *both, *each)]

    def command_calls(self, command):
        sold, bought = self.sold, self.bought
        texts = ["", "2", sold, f"{sold} {bought}", f"{sold} to {bought}", f"{sold} out", self.club]
        calls = []
        for text in texts:
            with suppress(ToolError):
                calls += command.calls(self.ctx, text)
        return calls

    def options(self, schema, root, names_mean=""):
        return {
            name: self.values(names_mean if names_mean and name == "names" else name, part, root)
            for name, part in schema["properties"].items()
        }

    def values(self, name, schema, root):
        if "$ref" in schema:
            schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
        if "anyOf" in schema and "$ref" in str(schema):
            return [value for part in schema["anyOf"] for value in self.values(name, part, root)]
        if schema.get("type") == "array":
            items = self.values(name, schema["items"], root)
            return [items[:1], items[: schema.get("maxItems")]]
        if "properties" in schema:
            return [{key: values[0] for key, values in self.options(schema, root).items()}]
        if "enum" in schema:
            return schema["enum"]
        if schema.get("type") == "boolean":
            return [True]
        words = {name, name.rpartition("_")[2]}
        if "string" in str(schema):
            words |= {word.removesuffix("s") for word in words}
        for names, values in self.by_name.items():
            if words & {*names.split()}:
                return values
        if "string" in str(schema):
            return [self.sold]
        least = schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1)
        return [least, schema.get("maximum", least)]


def every_call(samples):
    """By what asked for it: a tool's name, or a command's with its slash."""
    tools = {name: samples.tool_calls(tool) for name, tool in all_tools().items()}
    return tools | {f"/{name}": samples.command_calls(c) for name, c in all_commands().items()}
