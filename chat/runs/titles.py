"""A chat's title: its first question, with a command put into words."""

from django.utils.text import Truncator

from chat.commands.registry import parse_command
from chat.models import TITLE_LENGTH
from chat.tools.registry import ToolError

SUBJECTS = {
    "alerts": "Alerts",
    "always": "A rule for my plans",
    "analyze_team": "Team rating",
    "assume": "Assumption",
    "captain_analysis": "Captain",
    "chances": "My chances",
    "check": "Transfer check",
    "chips": "When to play chips",
    "compare": "Comparison",
    "deadline": "Deadline and matches",
    "did": "What I’ve done",
    "find_differentials": "Differentials",
    "fixtures": "Fixtures",
    "follow": "Follow a plan",
    "gameweek_review": "Gameweek review",
    "goal": "Playing for a goal",
    "league": "Mini-league",
    "lineup": "Lineup and bench",
    "live": "Live points",
    "need": "What I need",
    "news": "Player news",
    "plan_gameweek": "Transfer plan",
    "plans": "Saved plans",
    "player": "Player",
    "prices": "Price changes",
    "rank": "Rank history",
    "ready": "Deadline check",
    "redo": "Redo",
    "rival": "Rival",
    "rules": "Rules",
    "save": "Save a plan",
    "save_goal": "Save a goal",
    "season": "Season review",
    "table": "League table",
    "team": "Squad",
    "team_briefing": "Club briefing",
    "top": "Best players",
    "top_managers": "Top managers",
    "transfer_debate": "Transfer debate",
    "undo": "Undo",
    "unwatch": "Stop watching",
    "view": "My assumptions and rules",
    "watch": "Watchlist",
    "wildcard": "Squad draft",
}


def make_title(question: str) -> str:
    subject = " ".join(describe_subject(question).split())
    return Truncator(subject).chars(TITLE_LENGTH)[:TITLE_LENGTH]


def describe_subject(question: str) -> str:
    try:
        parsed = parse_command(question)
    except ToolError:  # The answer will be the list of commands.
        return "Commands"
    if parsed is None:
        return question
    command, typed = parsed
    return f"{SUBJECTS[command.name]}: {typed}" if typed else SUBJECTS[command.name]
