"""What a run came to, folded from its events."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import get_args

from hil.events import (
    CaseStarted,
    Event,
    Note,
    Observed,
    Planned,
    PlannedCase,
    Problem,
    RunFinished,
    RunStarted,
    Status,
    Step,
    Transition,
    Verdict,
)

GRAVITY: tuple[Status, ...] = ("passed", "skipped", "deviation", "failed", "error")
NOT_RUN = "not run: the run stopped early"


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    BENCH_ERROR = 3


class CaseResult(PlannedCase, frozen=True):
    status: Status
    message: str = ""
    observed: str | None = None
    again: str | None = None
    steps: tuple[str, ...] = ()
    transitions: tuple[Transition, ...] = ()
    seconds: float = 0
    runs: dict[Status, int] | None = None
    """If the case was repeated, how many runs came to each verdict."""

    @property
    def flakiness(self) -> str | None:
        return _flakiness(self.runs)

    @property
    def name(self) -> str:
        return self.id.partition("::")[2] or self.id

    @property
    def details(self) -> str:
        return f"{self.message}\n  again: {self.again}" if self.again else self.message


@dataclass(frozen=True)
class Results:
    run: RunStarted
    cases: Sequence[CaseResult]
    """Each problem of the run is among them as an error, so that no report can miss it."""
    bad_input: bool

    @property
    def counts(self) -> dict[Status, int]:
        counted = Counter(case.status for case in self.cases)
        return {status: counted[status] for status in get_args(Status)}

    @property
    def exit_status(self) -> Exit:
        if self.bad_input:
            return Exit.BAD_INPUT
        if self.counts["error"]:
            return Exit.BENCH_ERROR
        return Exit.FAILED if self.counts["failed"] else Exit.PASSED


def fold(events: Sequence[Event]) -> Results:
    run = next(event for event in events if isinstance(event, RunStarted))
    notes = (*run.notes, *(event.text for event in events if isinstance(event, Note)))
    run = run.model_copy(update={"notes": notes})
    planned = {case.id: case for e in events if isinstance(e, Planned) for case in e.cases}
    by_case: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        if isinstance(event, CaseStarted | Step | Observed | Verdict):
            by_case[event.case].append(event)
    cases = [_judge(run, case, by_case[case.id]) for case in planned.values()]
    problems = list(dict.fromkeys(event for event in events if isinstance(event, Problem)))
    if not problems and (reason := _why_not_green(cases, RunFinished() in events)):
        problems = [Problem(subject="run", message=reason)]
    # Unrestored configuration is graver than any typo.
    bad_input = bool(problems) and all(problem.bad_input for problem in problems)
    return Results(run, [*cases, *_as_cases(problems)], bad_input)


def _judge(run: RunStarted, case: PlannedCase, events: Sequence[Event]) -> CaseResult:
    verdicts = [event for event in events if isinstance(event, Verdict)]
    if not verdicts:
        status: Status = "error" if events else "skipped"
        message = "the run ended in the middle of this case" if events else NOT_RUN
        verdicts = [Verdict(case=case.id, status=status, message=message)]
    verdicts.sort(key=lambda verdict: -GRAVITY.index(verdict.status))
    gravest = verdicts[0]
    bad = [verdict.message for verdict in verdicts if verdict.status in ("failed", "error")]
    runs = _runs(verdicts)
    message = "\nalso: ".join(dict.fromkeys(bad)) or gravest.message
    if rate := _flakiness(runs):
        message = f"flaky, {rate}: {message}"
    if gravest.status == "failed":
        message += "".join(f"\n  manual: {one}" for one in run.profile.citations(case.covers))
    function = case.id.partition("[")[0].rpartition("::")[2]
    return CaseResult(
        **dict(case),
        status=gravest.status,
        message=message,
        runs=runs,
        observed=gravest.observed,
        again=f"{run.command} -k {shlex.quote(function)}" if bad else None,
        steps=[event.text for event in events if isinstance(event, Step)],
        transitions=[one for e in events if isinstance(e, Observed) for one in e.transitions],
        seconds=round(sum(verdict.seconds for verdict in verdicts), 3),
    )


def _runs(gravest_first: Sequence[Verdict]) -> dict[Status, int] | None:
    by_run = {verdict.run: verdict.status for verdict in reversed(gravest_first)}
    return dict(Counter(by_run.values())) if len(by_run) > 1 else None


def _flakiness(runs: Mapping[Status, int] | None) -> str | None:
    """Return the rate of a case that was red in some runs, and not in all."""
    red = sum(count for status, count in (runs or {}).items() if status in ("failed", "error"))
    total = sum((runs or {}).values())
    return f"red in {red} of {total} runs ({red / total:.0%})" if 0 < red < total else None


def _why_not_green(cases: Sequence[CaseResult], finished: bool) -> str | None:
    """A run with nothing red in it may still have shown too little."""
    if not finished:
        return "the run did not finish"
    if any(case.status in ("failed", "error") for case in cases):
        return None
    if any(case.message == NOT_RUN for case in cases):
        return "the run stopped early"
    if all(case.status == "skipped" for case in cases):
        return f"no case ran: {'every one was skipped' if cases else 'none was found or selected'}"
    return None


def _as_cases(problems: Iterable[Problem]) -> list[CaseResult]:
    messages: dict[str, list[str]] = defaultdict(list)
    for problem in problems:
        messages[problem.subject].append(problem.message)
    return [
        CaseResult(id=f"hil::{subject}", status="error", message="\nalso: ".join(texts))
        for subject, texts in messages.items()
    ]
