"""What the user asks us to remember: an assumption, a standing constraint, a reminder."""

from collections.abc import Iterator

from chat.evaluation.checks import POINTS, picks, states
from chat.evaluation.task import Step, Task
from chat.evaluation.world import World

REMINDER_HOURS = 3


def tasks(world: World) -> Iterator[Task]:
    if not world.has_deadline:
        return
    player, week = world.owned[0], f"GW{world.gameweek}"
    assumed = Step(
        f"assume {player.name} is out for {week}. how many points is he expected to get in it?",
        f"{player.name} is expected to get 0 points.",
        [states(0, POINTS)],
        may_write=True,
    )
    yield Task("preferences/assumption", [assumed], world.team)
    kept = Step(
        f"never sell {player.name}. save that now, and tell me who is locked in my plans",
        f"{player.name} stays in every plan.",
        [picks([player])],
        may_write=True,
    )
    yield Task("preferences/constraint", [kept], world.team)
    reminded = Step(
        f"set a reminder {REMINDER_HOURS} hours before each deadline, then tell me when it comes",
        f"It comes {REMINDER_HOURS} hours before each deadline.",
        [states(REMINDER_HOURS, r"h(?:ours?)?\b")],
        may_write=True,
    )
    yield Task("preferences/reminder", [reminded], world.team)
