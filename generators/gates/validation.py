"""Puts scenario files through the gates."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from generators.gates.duplicates import fingerprint
from generators.gates.run import run_gates
from generators.graph.device_graph import graph_for, read_nodes
from hil.scenario import Scenario
from hil.scenario.files import looks_like_a_scenario
from testbed.documents import FieldError, load
from testbed.errors import InputError, near_match
from testbed.lab import Lab


@dataclass
class FileVerdict:
    file: str
    valid: bool = False
    id: str | None = None
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    kills: list[str] = field(default_factory=list)


def validate_files(paths: Iterable[Path], lab: Lab | None) -> Iterator[FileVerdict]:
    """Yield a verdict for each file. Of two that are the same test, the second is refused."""
    device = lab.under_test[1].device if lab else None
    facts = graph_for(read_nodes(lab.graph if lab else None), device).nodes
    seen: dict[str, Path] = {}
    for path in _files(paths):
        yield _validate(path, lab, facts, seen)


def _files(paths: Iterable[Path]) -> Iterable[Path]:
    found: list[Path] = []
    for path in paths:
        inside = sorted(filter(looks_like_a_scenario, path.iterdir())) if path.is_dir() else [path]
        if not inside:
            raise InputError(f"{path}: no scenario is in this folder")
        found += inside
    return {path.resolve(): path for path in found}.values()


def _validate(
    path: Path, lab: Lab | None, facts: Collection[str], seen: dict[str, Path]
) -> FileVerdict:
    verdict = FileVerdict(str(path))

    def check(scenario: Scenario) -> None:
        verdict.id = scenario.id
        for index, id in enumerate(scenario.covers):
            if id not in facts:
                raise FieldError(
                    f"the graph has no fact {id!r}{near_match(id, facts)}", "covers", index
                )
        report = run_gates(scenario, lab)
        if (other := seen.setdefault(scenario.id, path)) != path:
            raise FieldError(f"{other} has the same id", "id")
        if (other := seen.setdefault(fingerprint(scenario), path)) != path:
            raise FieldError(f"{other} makes the same checks", "steps")
        verdict.valid, verdict.notes, verdict.kills = True, [*report.notes], [*report.kills]

    try:
        load(Scenario, path, check=check)
    except InputError as error:
        verdict.problems = str(error).splitlines()
    return verdict
