"""From one passage to its findings: entities, relations, rules, and then a second opinion."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from agents.extraction.rules import (
    Fault,
    Finding,
    NoFact,
    Passage,
    Proposal,
    check,
    is_named,
    values_in,
)
from agents.model import Call, Reply, one_line
from agents.workflow import NO_REPLY, Job, Stage, StageContext, Workflow
from generators.graph.schema import Assertion
from testbed.documents import Version

ROUNDS = 2
MOST_NAMES = 12
Examples = Sequence[Mapping[str, Any]]
"""What people corrected, the nearest to the passage first."""


class EntityNames(Reply):
    names: list[str]


class Proposals(Reply):
    facts: list[Proposal]


class Opinion(Reply):
    answer: str


class Reading(Job):
    version: Annotated[int, Version(2)] = 2
    passage: Passage
    alone: bool = False
    """Whether one prompt does it all."""
    names: tuple[str, ...] = ()
    rounds: int = 0
    proposals: tuple[Proposal, ...] = ()
    """Of the last round, like the next two."""
    unconfirmed: tuple[Finding, ...] = ()
    faults: tuple[str, ...] = ()
    doubted: tuple[Finding, ...] = ()
    findings: tuple[Finding, ...] = ()


def new_reading(id: str, passage: Passage, one_prompt: bool) -> Reading:
    stage = "extractor" if one_prompt else "entities"
    return Reading(id=id, stage=stage, passage=passage, alone=one_prompt)


def _ask_names(job: Reading, hands: StageContext[Examples]) -> EntityNames:
    return hands.ask(Call("entities", EntityNames, job.passage.task))


def _keep_names(job: Reading, reply: EntityNames) -> tuple[str, Reading]:
    names = dict.fromkeys(one_line(name, 80) for name in reply.names if is_named(name, job.passage))
    return "some" if names else "none", job.but(names=tuple(names)[:MOST_NAMES])


def _ask_relations(job: Reading, hands: StageContext[Examples]) -> Proposals:
    task = job.passage.task | {"names": list(job.names), "faults": list(job.faults)}
    return hands.ask(Call("relations", Proposals, task, {"examples": hands.world}))


def _ask_all(job: Reading, hands: StageContext[Examples]) -> Proposals:
    task = job.passage.task
    return hands.ask(Call("extractor", Proposals, task, {"examples": hands.world}))


def _keep_proposals(job: Reading, reply: Proposals) -> tuple[str, Reading]:
    job = job.but(proposals=tuple(dict.fromkeys(reply.facts)), rounds=job.rounds + 1, faults=())
    return "some" if reply.facts else "none", job


def _apply_rules(job: Reading, hands: StageContext[Examples]) -> list[Finding | str]:
    outcomes: list[Finding | str] = []
    for one in job.proposals:
        try:
            outcomes.append(hands.use(check, one, job.passage))
        except NoFact:
            continue
        except Fault as fault:
            outcomes.append(_turned_down(one.subject, one.relation, one.value, str(fault)))
    return outcomes


def _sort_out(job: Reading, outcomes: list[Finding | str]) -> tuple[str, Reading]:
    judged = {one.assertion for one in (*job.findings, *job.doubted)}
    passed = {one.assertion: one for one in reversed(outcomes) if isinstance(one, Finding)}
    new = tuple(one for one in reversed(passed.values()) if one.assertion not in judged)
    job = job.but(faults=tuple(one for one in outcomes if isinstance(one, str)))
    if job.alone:
        return "one prompt", job.but(findings=new)
    return ("some pass", job.but(unconfirmed=new)) if new else _conclude(job)


def _ask_opinions(job: Reading, hands: StageContext[Examples]) -> list[Opinion]:
    """The validator is not told the value: asked for yes or no, a small model guesses."""
    tasks = [
        {"heading": job.passage.heading, "quote": one.quote, "name": one.name}
        | {"relation": one.assertion.relation}
        for one in job.unconfirmed
    ]
    return [hands.ask(Call("validator", Opinion, task)) for task in tasks]


def _weigh(job: Reading, opinions: list[Opinion]) -> tuple[str, Reading]:
    for one, opinion in zip(job.unconfirmed, opinions, strict=True):
        if _agrees(opinion, one.assertion):
            job = job.but(findings=(*job.findings, one))
        else:
            relation, value = one.assertion.relation, " to ".join(one.assertion.value)
            fault = _turned_down(one.name, relation, value, "a second reader does not find it")
            job = job.but(doubted=(*job.doubted, one), faults=(*job.faults, fault))
    return _conclude(job.but(unconfirmed=()))


def _agrees(opinion: Opinion, assertion: Assertion) -> bool:
    """A quote can give several values, as for two modes, and the answer may have them all."""
    told = tuple(values_in(assertion.relation, opinion.answer))
    return any(told[at : at + len(assertion.value)] == assertion.value for at in range(len(told)))


def _turned_down(subject: str, relation: str, value: str, reason: str) -> str:
    return one_line(f"{subject} {relation} {value}, as {reason}")


def _conclude(job: Reading) -> tuple[str, Reading]:
    return "sent back" if job.faults and job.rounds < ROUNDS else "settled", job


DONE, FAILED = "done", "failed"
_ENDS = {"none": DONE, NO_REPLY: FAILED}
_VERDICTS = {"sent back": "relations", "settled": DONE}
WORKFLOW: Workflow[Reading, Examples] = Workflow(
    {
        "entities": Stage(_ask_names, _keep_names, {"some": "relations", **_ENDS}),
        "relations": Stage(_ask_relations, _keep_proposals, {"some": "rules", **_ENDS}),
        "extractor": Stage(_ask_all, _keep_proposals, {"some": "rules", **_ENDS}),
        "rules": Stage(
            _apply_rules, _sort_out, {"some pass": "validator", "one prompt": DONE, **_VERDICTS}
        ),
        "validator": Stage(_ask_opinions, _weigh, {**_VERDICTS, NO_REPLY: FAILED}),
    },
    roles=("entities", "relations", "validator", "extractor"),
    tools=(check,),
)
