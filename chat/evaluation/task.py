from collections.abc import Sequence
from dataclasses import dataclass

from chat.evaluation.checks import Check
from fpldata.managers.squad import Team


@dataclass(frozen=True)
class Step:
    question: str
    reference: str  # One answer that passes, shown beside any that does not.
    checks: Sequence[Check]
    may_write: bool = False  # The question tells us something to record.


@dataclass(frozen=True)
class Task:
    """One conversation. It passes if every answer in it does."""

    name: str  # Starts with its kind and a slash.
    steps: Sequence[Step]
    # What its user has linked: the id of a team at FPL, or a team that we made up.
    team: int | Team | None = None

    @property
    def kind(self) -> str:
        return self.name.partition("/")[0]


def single(
    name: str, question: str, reference: str, *checks: Check, team: int | Team | None = None
) -> Task:
    return Task(name, [Step(question, reference, checks)], team)
