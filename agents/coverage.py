"""How much of a workflow its traces have been through."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from agents.model.prompts import optional_parts
from agents.workflow import Taken, Workflow

Coverage = Mapping[str, Mapping[str, int]]
"""By kind of element, how often each one was used."""


def coverage(workflow: Workflow[Any, Any], trace: Iterable[Taken]) -> Coverage:
    steps, stages = list(trace), workflow.stages
    return {
        "decision points": _count(stages, (one.stage for one in steps)),
        "decision branches": _count(
            (f"{name}: {branch}" for name, stage in stages.items() for branch in stage.branches),
            (f"{one.stage}: {one.branch}" for one in steps),
        ),
        "tools": _count(
            (tool.__name__ for tool in workflow.tools),
            (tool for one in steps for tool in one.tools),
        ),
        "optional prompt parts": _count(
            (f"{role}.{part}" for role in workflow.roles for part in sorted(optional_parts(role))),
            (part for one in steps for part in one.parts),
        ),
    }


def never_used(covered: Coverage) -> list[str]:
    return [name for counts in covered.values() for name, count in counts.items() if not count]


def describe(covered: Coverage) -> str:
    lines = []
    for kind, counts in covered.items():
        lines.append(f"{kind}: {sum(map(bool, counts.values()))} of {len(counts)}")
        lines += [f"{count:7}  {name}" for name, count in counts.items()]
    return "\n".join(lines)


def _count(known: Iterable[str], used: Iterable[str]) -> dict[str, int]:
    counts = Counter(used)
    return {name: counts[name] for name in known}
