"""What a run came to, folded from its events."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import PurePath
from typing import get_args

from pydantic import Field

from hil.events import (
    CaseEvent,
    Connected,
    Event,
    Evidence,
    EvidencePath,
    HandedOn,
    Identity,
    Measure,
    Note,
    Observed,
    OnBench,
    Planned,
    PlannedCase,
    PortRow,
    PortTransition,
    PrintableText,
    Problem,
    RunFinished,
    RunSetup,
    RunStarted,
    Status,
    StepLogged,
    Verdict,
)

GRAVITY: tuple[Status, ...] = ("passed", "skipped", "deviation", "failed", "error")
MEANINGS: dict[Status, str] = {
    "failed": "the switch did something that is forbidden",
    "error": "the bench could not tell whether the switch is right",
    "deviation": "the switch did the wrong thing that is listed for it",
    "passed": "the switch did all that was expected, and nothing else",
    "skipped": "the lab lacks something",
}
"""In the order of a report."""
NOT_RUN = "not run: the run stopped early"


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    BAD_INPUT = 2
    BENCH_ERROR = 3


class CaseResult(PlannedCase, frozen=True):
    status: Status
    bench: PrintableText | None = None
    """Where the verdict was reached, if the run had several benches."""
    message: PrintableText = ""
    observed: PrintableText | None = None
    again: PrintableText | None = None
    steps: tuple[PrintableText, ...] = ()
    transitions: tuple[PortTransition, ...] = ()
    seconds: float = 0
    runs: dict[Status, int] | None = None
    """If the case was repeated, how many runs came to each verdict."""
    measures: dict[PrintableText, Measure] = {}
    output: PrintableText | None = None
    """What the test printed, in the run that the verdict comes from."""
    properties: tuple[tuple[PrintableText, PrintableText], ...] | None = None
    """The names and values that it gave to `record_property` in that run."""
    rows: tuple[PortRow, ...] = ()
    uses_switch: bool = True
    """False for a pass of a test that has no bench, which says nothing of the switch."""
    entry_fault: PrintableText | None = None
    """What the port that the frame entered did wrong, if that is known."""
    conditions: tuple[PrintableText, ...] = ()
    folder: EvidencePath | None = None
    evidence: Evidence | None = Field(None, exclude=True)
    """Of the run that the verdict comes from."""

    @property
    def is_red(self) -> bool:
        return self.status in ("failed", "error")

    @property
    def is_finding(self) -> bool:
        return self.is_red or self.status == "deviation"

    @property
    def is_of_the_run(self) -> bool:
        """Whether it stands for trouble outside any case."""
        return self.id.startswith("hil::")

    @property
    def headline(self) -> str:
        """What went wrong, in one line."""
        first, _, rest = self.message.partition("\n")
        if first.rstrip().endswith(":"):
            first = " ".join([first.rstrip(), *rest.lstrip().splitlines()[:1]])
        ports = defaultdict(list)
        for row in self.rows:
            if row.fault:
                ports[row.fault].append(str(row.port))
        faults = "; ".join(f"{fault} on {', '.join(on)}" for fault, on in ports.items())
        return f"{faults}: {first}" if faults and self.status == "failed" else first

    @property
    def flakiness(self) -> str | None:
        return _flakiness(self.runs)

    @property
    def details(self) -> str:
        return f"{self.message}\n  again: {self.again}" if self.again else self.message


@dataclass(frozen=True)
class Results:
    run: RunStarted
    cases: Sequence[CaseResult]
    """Each problem of the run is among them as an error, so that no report can miss it."""
    bad_input: bool
    switches: Mapping[str, Identity] = field(default_factory=dict)
    """With several benches, by the bench's name and the switch's."""
    seeds: Sequence[str] = ()
    """One for each worker, unless they are alike."""

    @property
    def device(self) -> str:
        """The models and firmware that were tested."""
        named = (f"{one.model}, {one.firmware}" for one in self.switches.values())
        return "; ".join(dict.fromkeys(named)) or self.run.platform

    def switches_of(self, bench: str | None) -> dict[str, Identity]:
        return {
            name: one
            for name, one in self.switches.items()
            if name.rpartition(" ")[0] == (bench or "")
        }

    @property
    def counts(self) -> dict[Status, int]:
        counted = Counter(case.status for case in self.cases)
        return {status: counted[status] for status in get_args(Status)}

    @property
    def never_reached(self) -> int:
        """How many of the skipped cases were left when the run stopped early."""
        return sum(case.message == NOT_RUN for case in self.cases)

    @property
    def is_partial(self) -> bool:
        return bool(self.run.chosen_by or self.run.left_out or self.never_reached)

    @property
    def exit_status(self) -> Exit:
        if self.bad_input:
            return Exit.BAD_INPUT
        if self.counts["error"]:
            return Exit.BENCH_ERROR
        return Exit.FAILED if self.counts["failed"] else Exit.PASSED


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def tally(cases: Iterable[CaseResult]) -> list[tuple[Status, str]]:
    """Count the cases of each verdict in words, with those never reached apart from the skips."""
    found = Counter((case.status, case.message == NOT_RUN) for case in cases)
    return [
        (status, f"{count} never reached" if is_unreached else counted(count, status))
        for status in get_args(Status)
        for is_unreached in (False, True)
        if (count := found[status, is_unreached])
    ]


def counted(count: int, status: Status) -> str:
    noun = {"error": "error", "deviation": "known deviation"}.get(status)
    return plural(count, noun) if noun else f"{count} {status}"


def worst(cases: Iterable[CaseResult]) -> Status:
    """Return the worst verdict of the cases that ran on the switch, or "skipped" if none did."""
    ran = [case.status for case in cases if case.status != "skipped" and case.uses_switch]
    return max(ran, key=GRAVITY.index, default="skipped")


def fact_verdicts(cases: Iterable[CaseResult]) -> dict[str, Status]:
    """Give each fact that the cases cover the worst verdict of its cases."""
    by_fact = defaultdict(list)
    for case in cases:
        for fact in case.covers:
            by_fact[fact].append(case)
    return {fact: worst(own) for fact, own in by_fact.items()}


def fold(events: Sequence[Event]) -> Results:
    run = next(event for event in events if isinstance(event, RunStarted))
    notes = (*run.notes, *dict.fromkeys(e.text for e in events if isinstance(e, Note)))
    plans = [event for event in events if isinstance(event, Planned)]
    planned = {case.id: case for plan in plans for case in plan.cases}
    unchosen = [*run.left_out, *(case for plan in plans for case in plan.left_out)]
    left_out = {case.id: case for case in unchosen}
    rules = tuple(rule for plan in plans for rule in plan.rules)
    run = run.model_copy(update={"notes": notes, "left_out": (*left_out.values(),), "rules": rules})
    names = Counter(id.partition("::")[2] for id in [*planned, *left_out])
    by_case: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        if isinstance(event, CaseEvent):
            by_case[event.case].append(event)
        if isinstance(event, HandedOn):
            by_case[event.case] = [e for e in by_case[event.case] if isinstance(e, Verdict)]
    cases = [_judge(run, case, by_case[case.id], names) for case in planned.values()]
    problems = list(dict.fromkeys(event for event in events if isinstance(event, Problem)))
    if not problems and (reason := _why_not_green(cases, RunFinished() in events)):
        problems = [Problem(subject="run", message=reason)]
    # Unrestored configuration is graver than any typo.
    bad_input = bool(problems) and all(problem.bad_input for problem in problems)
    benches = [event for event in events if isinstance(event, Connected)]
    switches = {
        f"{each.bench} {name}" if each.bench else name: one
        for each in sorted(benches, key=lambda each: each.bench or "")
        for name, one in each.switches.items()
    }
    seeds = sorted({bench.seed for bench in benches})
    return Results(run, [*cases, *_as_cases(problems)], bad_input, switches, seeds)


def _judge(
    run: RunStarted, case: PlannedCase, events: Sequence[Event], names: Counter[str]
) -> CaseResult:
    verdicts = [event for event in events if isinstance(event, Verdict)]
    if not verdicts:
        status: Status = "error" if events else "skipped"
        message = "the run ended in the middle of this case" if events else NOT_RUN
        bench = next((event.bench for event in events if isinstance(event, OnBench)), None)
        verdicts = [Verdict(case=case.id, status=status, message=message, bench=bench)]
    verdicts.sort(key=lambda verdict: -GRAVITY.index(verdict.status))
    gravest = verdicts[0]
    setting = run.on(gravest.bench)
    bad = [verdict.message for verdict in verdicts if verdict.status in ("failed", "error")]
    runs = _runs(verdicts)
    message = "\nalso: ".join(dict.fromkeys(bad)) or gravest.message
    if rate := _flakiness(runs):
        message = f"flaky, {rate}: {message}"
    if gravest.status == "failed":
        message += "".join(f"\n  manual: {one}" for one in setting.profile.citations(case.covers))
    observed = [event for event in events if isinstance(event, Observed)]
    own = [event for event in observed if event.run == gravest.run]
    evidence = {e.run: e for e in events if isinstance(e, Evidence)}.get(gravest.run)
    return CaseResult(
        **dict(case),
        status=gravest.status,
        bench=gravest.bench,
        message=message,
        runs=runs,
        observed=gravest.observed,
        uses_switch=gravest.uses_switch,
        again=_again(run, setting, case.id, names) if bad else None,
        steps=[event.text for event in events if isinstance(event, StepLogged)],
        transitions=[one for event in observed for one in event.transitions],
        measures={name: one for event in observed for name, one in event.measures.items()},
        output="".join(event.output for event in own) or None,
        properties=[pair for event in own for pair in event.properties] or None,
        rows=evidence.scene.rows if evidence and gravest.observed else (),
        entry_fault=(evidence.scene.entry_fault or None) if evidence and gravest.observed else None,
        conditions=evidence.scene.conditions if evidence else (),
        folder=evidence and evidence.folder,
        evidence=evidence,
        seconds=round(sum(verdict.seconds for verdict in verdicts), 3),
    )


def _again(run: RunStarted, setting: RunSetup, case: str, names: Counter[str]) -> str:
    """Return the command that runs just this case, into another folder than this run's."""
    name = case.partition("::")[2]
    folder = "hil-out" if PurePath(run.out).name in ("", "..") else PurePath(run.out)
    options = ["--case", name if names[name] == 1 else case, "--out", f"{folder}-again"]
    return f"{setting.command.removesuffix(run.selection).rstrip()} {shlex.join(options)}"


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
    if any(case.is_red for case in cases):
        return None
    if any(case.message == NOT_RUN for case in cases):
        return "the run stopped early"
    if all(case.status == "skipped" for case in cases):
        return f"no case ran: {'every one was skipped' if cases else 'none was found or selected'}"
    if worst(cases) == "skipped":
        return "no case checked the switch: only tests that take no `bench` have passed"
    return None


def _as_cases(problems: Iterable[Problem]) -> list[CaseResult]:
    messages: dict[str, list[str]] = defaultdict(list)
    for problem in problems:
        messages[problem.subject].append(problem.message)
    return [
        CaseResult(id=f"hil::{subject}", status="error", message="\nalso: ".join(texts))
        for subject, texts in messages.items()
    ]
