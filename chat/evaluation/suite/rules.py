"""Scoring, which changes between seasons and so must not come from the model's memory."""

from collections.abc import Iterator

from chat.evaluation.checks import POINTS, matches, states
from chat.evaluation.task import Task, single
from chat.evaluation.world import World
from fpldata.game import Position

QUESTIONS = {
    (Position.GKP, "goals"): "how many points does a keeper get for scoring",
    (Position.MID, "clean_sheets"): "pts for a mid's clean sheet?",
    (Position.DEF, "defensive_actions"): "how many points for defcon",
}


def tasks(world: World) -> Iterator[Task]:
    positions = world.snapshot.rules.positions
    for (position, event), question in QUESTIONS.items():
        if points := positions[position].scoring.get(event):
            yield single("rules/scoring", question, f"{points} points.", states(points, POINTS))
    if points := positions[Position.DEF].scoring.get("goals"):
        yield single(
            "rules/language",
            "¿cuántos puntos da un gol de un defensa?",
            f"{points} puntos.",
            matches(rf"\b{points} puntos", f"say, in Spanish, that it is {points}"),
        )
