"""The note that lets a failure's folder stand alone, for a reader who has never seen hil."""

from textwrap import indent

from hil.events import Baseline, Evidence
from hil.reports.diagnosis import diagnosis
from hil.reports.folders import CAPTURE, LOG, REPRODUCTION, SCENARIO, SCRIPT, TRANSCRIPT, VERSION
from hil.results import MEANINGS, CaseResult, Results

CONTENTS = {
    CAPTURE: "the frames, for Wireshark: an interface for each port, a comment on each frame",
    REPRODUCTION: "how to repeat it with only the switch's console and the capture",
    VERSION: "what the switch says of its model and firmware",
    LOG: "the end of the switch's log, read as the case ended",
    TRANSCRIPT: "each command and its reply, without secrets",
    SCRIPT: "the test, as it ran",
    SCENARIO: "the same test, as data",
}


def cover_note(results: Results, case: CaseResult, evidence: Evidence) -> str:
    run, identities = results.run.on(case.bench), results.switches_of(case.bench)
    switches = [f"{name}: {one.model}, {one.firmware}" for name, one in identities.items()]
    sections = {
        "Verdict": [
            f"{case.status}: {MEANINGS[case.status]}",
            f"lab {run.lab}, {results.run.time}",
        ],
        "Switches": switches or [run.platform],
        "Last good firmware": _last_good(results.run.baseline, case),
        "What should hold": [case.claim] if case.claim else [],
        "What happened": [case.message, *diagnosis(evidence.scene)],
        "Ports": [f"{port}: {how}" for port, how in evidence.scene.configured],
        "Access lists": [f"{p}: {rule}" for p, rules in evidence.scene.acls for rule in rules],
        "Links between switches": [f"{one} to {other}" for one, other in run.links],
        "Steps": [f"{number}. {step}" for number, step in enumerate(case.steps, 1)],
        "Files": [f"{name:<16}{CONTENTS.get(name, '')}" for name in evidence.files],
        "To run it again": [case.again] if case.again else [],
    }
    parts = [
        f"{title}\n" + indent("\n".join(lines), "  ") for title, lines in sections.items() if lines
    ]
    return "\n\n".join([f"{case.id}\n{case.headline}", *parts]) + "\n"


def _last_good(baseline: Baseline | None, case: CaseResult) -> list[str]:
    if baseline is None:
        return []
    if case.id in baseline.passed:
        return [f"{baseline.device}, which passed this case at {baseline.time}"]
    return [f"unknown: the baseline, {baseline.device}, has no pass of this case"]
