"""Slash commands: typed text to tool calls, through `fpldata.parsing`."""
