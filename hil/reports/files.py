"""The files of a run in its --out folder."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from hil.events import (
    MOST_LOG_BYTES,
    Baseline,
    Identity,
    LinkedRequirement,
    PrintableText,
    RunStarted,
    parse_event,
    read_events,
)
from hil.knowledge import listed_requirements
from hil.reports.folders import EVIDENCE, README, clear_evidence, write_into
from hil.reports.html import GENERATOR, as_html
from hil.reports.junit import as_junit
from hil.reports.markdown import as_summary
from hil.reports.problems import FailureGroup, find_problems
from hil.reports.traceability import as_csv, trace
from hil.reports.vendor import cover_note
from hil.results import CaseResult, Exit, Results, fold
from testbed.documents import refuse_other_version
from testbed.errors import InputError
from testbed.formats.files import MAX_BYTES, read_bytes, writing_to
from testbed.formats.outputs import OutputFolder, starts_like

EVENTS = "events.jsonl"
HTML = "report.html"
JUNIT = "junit.xml"
REQUIREMENTS = "requirements.csv"
RESULTS = "results.json"
SUMMARY = "summary.md"
REPORTS = HTML, JUNIT, RESULTS, REQUIREMENTS, SUMMARY
_STARTS = {
    HTML: b".*" + re.escape(GENERATOR.encode()),
    JUNIT: rb'.*<testsuite [^>]*name="hil on ',
}


class _Stored(BaseModel):
    """What results.json holds beside the fields of `RunStarted`."""

    version: Literal[1]
    exit_status: Exit
    switches: dict[PrintableText, Identity] = {}
    seeds: list[PrintableText] = []
    cases: list[CaseResult]


def record_log(folder: Path) -> None:
    """Note the finished event log as hil's own, so that a later edit shows."""
    with suppress(InputError):  # The disk is full, and the run has said so.
        OutputFolder(folder).adopt(EVENTS)


def withdraw_junit(folder: Path) -> None:
    """Remove the last run's junit.xml, which CI would take for that of a run that is refused."""
    with suppress(InputError):
        output = OutputFolder(folder, _is_report)
        if (folder / JUNIT).is_file() and not output.users_files(JUNIT):
            output.clear(JUNIT)


def clear_reports(folder: Path) -> list[str]:
    """An earlier run's green report must not outlive a killed run. Return notes on what stays."""
    notes: list[str] = []
    OutputFolder(folder, _is_report, notes.append).clear(*REPORTS, EVENTS)
    if kept := [path.name for path in clear_evidence(folder)]:
        names = ", ".join(kept[:5]) + f" and {len(kept) - 5} more" * (len(kept) > 5)
        notes.append(f"in {EVIDENCE}/, but not from this run: {names}")
    return notes


def write_reports(results: Results, folder: Path, second_junit: Path | None = None) -> None:
    output, junit = OutputFolder(folder, _is_report), as_junit(results, folder)
    problems, traced = find_problems(results.cases), trace(results)
    output.write({RESULTS: _json(results, problems), JUNIT: junit})
    output.write({REQUIREMENTS: as_csv(traced), SUMMARY: as_summary(results, problems, traced)})
    with writing_to(folder):
        if second_junit:  # The user has named this very file, as for pytest's own writer.
            second_junit.write_text(junit, encoding="utf-8")
        for case in results.cases:
            if case.is_finding and case.evidence and (folder / case.evidence.folder).is_dir():
                note = cover_note(results, case, case.evidence)
                write_into(folder / case.evidence.folder, {README: note.encode()})
    output.write({HTML: as_html(results, problems, traced, folder)})


def read_results(path: Path) -> Results:
    """Read a run from its folder, its event log or its results.json."""
    if not path.is_file():
        has_only_results = (path / RESULTS).is_file() and not (path / EVENTS).exists()
        path /= RESULTS if has_only_results else EVENTS
    with suppress(MemoryError):
        return _from_json(path) if path.suffix == ".json" else fold(read_events(path))
    raise InputError(f"{path}: it is too large for this machine's memory")


def read_extras(
    requirements: Path | None, baseline: Path | None, folder: Path
) -> tuple[list[LinkedRequirement], Baseline | None]:
    """Read the files of `--requirements` and `--baseline`, for the reports in this folder."""
    if requirements and requirements.resolve() in [(folder / name).resolve() for name in REPORTS]:
        raise InputError(f"{requirements}: a report goes there; move it, or choose another --out")
    listed = listed_requirements(requirements) if requirements else []
    if baseline is None:
        return listed, None
    earlier = read_results(baseline)
    passed = [case.id for case in earlier.cases if case.status == "passed"]
    return listed, Baseline(device=earlier.device, time=earlier.run.time, passed=passed)


def with_extras(
    results: Results, listed: Sequence[LinkedRequirement], baseline: Baseline | None
) -> Results:
    """Return the results with this list of requirements and this baseline, where given."""
    run = results.run
    given = {"listed": tuple(listed) or run.listed, "baseline": baseline or run.baseline}
    return replace(results, run=run.model_copy(update=given))


def _is_report(file: Path) -> bool:
    """Other tools write files of these names too."""
    if file.name in _STARTS:
        return starts_like(_STARTS[file.name])(file)
    try:
        if file.name == RESULTS:
            return bool(_from_json(file))
        with file.open("rb") as log:
            return bool(parse_event(log.readline(MAX_BYTES)))
    except (InputError, ValidationError):
        return False


def _json(results: Results, problems: Sequence[FailureGroup]) -> str:
    document = {
        "version": 1,
        "problems": [
            {
                "sentence": problem.sentence,
                "status": problem.status,
                "count": len(problem.cases),
                "simplest": problem.simplest.id,
                "shared": problem.shared,
                "cases": [case.id for case in problem.cases],
            }
            for problem in problems
        ],
        **results.run.model_dump(mode="json", exclude={"event", "version"}),
        "switches": {name: one.model_dump() for name, one in results.switches.items()},
        "seeds": results.seeds,
        "exit_status": results.exit_status,
        "counts": results.counts,
        "flaky": [case.id for case in results.cases if case.flakiness],
        "cases": [case.model_dump(mode="json", exclude_none=True) for case in results.cases],
    }
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _from_json(path: Path) -> Results:
    data = read_bytes(path, MOST_LOG_BYTES)
    try:
        stored, run = _Stored.model_validate_json(data), RunStarted.model_validate_json(data)
    except ValidationError as error:
        refuse_other_version(path, data)
        first = error.errors()[0]
        cause = ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise InputError(f"{path}: not version 1 of a run's results: {cause}") from None
    bad_input = stored.exit_status == Exit.BAD_INPUT
    return Results(run, stored.cases, bad_input, stored.switches, stored.seeds)
