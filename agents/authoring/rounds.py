"""Work that is not good enough goes back with the reason, and after the last round to a person."""

from typing import Annotated, TypeVar

from agents.authoring.assignments import Assignment
from agents.workflow import Job
from testbed.documents import Version

ROUNDS = 4
PERSON = "person"
POSTPONED = "postponed"


class AuthoringJob(Job):
    version: Annotated[int, Version(2)] = 2
    assignment: Assignment
    setting: str = ""
    """A digest of the models and options. With others, work that no one approved starts anew."""
    is_single: bool = False
    is_approved: bool = False
    round: int = 1
    feedback: str = ""
    notes: tuple[str, ...] = ()
    """What a person should know when they review it."""


A = TypeVar("A", bound=AuthoringJob)


def sent_back(job: A, reason: str) -> tuple[str, A]:
    if job.round >= ROUNDS:
        return "last round", job.but(problem=f"rejected {ROUNDS} times, last for this: {reason}")
    return "sent back", job.but(round=job.round + 1, feedback=reason)
