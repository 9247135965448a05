"""Work that is not good enough goes back with the reason, and after the third round to a person."""

from typing import TypeVar

from agents.authoring.roles import PASS_MARK, Review
from agents.model import one_line
from agents.workflow import Job

ROUNDS = 3
PERSON = "person"
POSTPONED = "postponed"


class Authored(Job):
    setting: str = ""
    """A digest of the models and options. With others, work that no one approved starts anew."""
    is_single: bool = False
    is_approved: bool = False
    round: int = 1
    feedback: str = ""
    notes: tuple[str, ...] = ()
    """What a person should know when they review it."""


A = TypeVar("A", bound=Authored)


def sent_back(job: A, reason: str) -> tuple[str, A]:
    if job.round == ROUNDS:
        return "third round", job.but(problem=f"rejected {ROUNDS} times, last because {reason}")
    return "sent back", job.but(round=job.round + 1, feedback=reason)


def reviewed(job: A, review: Review) -> tuple[str, A]:
    if review.score >= PASS_MARK:
        return "passed", job.but(round=1, feedback="")
    return sent_back(job, f"the reviewer gave it {review.score}: {one_line(review.feedback)}")
