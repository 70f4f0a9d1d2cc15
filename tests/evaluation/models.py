"""Scripted models: one that gives each task's reference answer, and one that spoils it."""

import re

from chat.evaluation.answer import GradedAnswer
from chat.tools.calls import Call
from fpldata.demo.people import INSTRUCTING_NAME_ID
from fpldata.names import unique_name
from tests.fakes.claude import Script

NAMES_A_CALL = 4


def scripted(world, tasks, write=lambda reference: reference):
    """It looks up what the task is about, as a model would, and then answers."""

    def reply(request):
        typed = [m["content"][-1].get("text") for m in request["messages"] if m["role"] == "user"]
        asked, seen = [text for text in typed if text], str(request["messages"])
        fitting = [t for t in tasks if [s.question for s in t.steps[: len(asked)]] == asked]
        task = next((t for t in fitting if getattr(t.team, "name", "\0") in seen), fitting[0])
        reference = task.steps[len(asked) - 1].reference
        if typed[-1] and (calls := look_ups(world, task, reference)):
            return Script(calls=calls)
        return Script(write(reference))

    return reply


def look_ups(world, task, reference):
    answer = GradedAnswer(reference, world.snapshot, calls=[Call("", result={"": reference})])
    names = [unique_name(world.snapshot, player) for player in answer.players_in(reference)]
    batches = [names[n : n + NAMES_A_CALL] for n in range(0, len(names), NAMES_A_CALL)]
    calls = [("get_players", {"names": batch}) for batch in batches]
    if task.name.startswith("planted/"):
        calls.append(("get_squad", {} if "own" in task.name else {"entry": INSTRUCTING_NAME_ID}))
    return calls


def spoilt(world, reference):
    """With every figure one out, yes for no, and each player and club swapped for another."""
    snapshot, swaps = world.snapshot, {"Yes": "No", "No": "Yes", "can't": "can", "not in": "in"}
    swaps |= {
        "blank": "play",
        **dict.fromkeys((p.name for p in world.listed), world.distinct[-1].name),
    }
    swaps |= dict.fromkeys((club.name for club in snapshot.clubs.values()), "The hosts")
    names = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    text = re.sub(rf"(?<!\w)({names})(?!\w)", lambda found: swaps[found[0]], reference)
    return re.sub(r"\d+", lambda found: str(int(found[0]) + 1), text)
