"""What those who wait for a solve and the worker that does it share through Redis."""

from dataclasses import dataclass
from hashlib import blake2b

from fpldata.game import Record
from fpldata.planner.problem import Plan, Problem

LEASE_SECONDS = 5  # Whatever a live process keeps renewing lapses this long after it dies.
PULSE_KEY = "plan:pulse"  # There while any worker is solving.


class Job(Record, frozen=True, kw_only=True):
    problem: Problem
    work: float
    seconds: float


class Outcome(Record, frozen=True, kw_only=True):
    plan: Plan | None = None  # None if there is none, or if time ran out first.
    out_of_time: bool = False


@dataclass(frozen=True)
class Keys:
    outcome: str
    claim: str  # There while the job is queued or being solved, so that it is sent once.
    waiters: str  # The set of their mailboxes. With none, the worker gives up.

    @classmethod
    def of(cls, encoded_job: bytes) -> "Keys":
        name = f"plan:{blake2b(encoded_job, digest_size=16).hexdigest()}"
        return cls(f"{name}:outcome", f"{name}:claim", f"{name}:waiters")
