"""A comparison for the terminal, and as Markdown."""

import re
from collections.abc import Iterator

from rich.text import Text

from hil.reports.comparison import NEW_ERRORS, NEWLY_PASSING, REGRESSIONS, Comparison
from hil.results import Results, counted

COLOURS = {**dict.fromkeys(REGRESSIONS, "red"), NEW_ERRORS: "magenta", NEWLY_PASSING: "green"}


def as_text(comparison: Comparison) -> Iterator[Text]:
    yield Text(f"before: {_described(comparison.before)}")
    yield Text(f"after:  {_described(comparison.after)}")
    for kind, changes in comparison.changes.items():
        yield Text(f"\n{kind} ({len(changes)})", f"bold {COLOURS.get(kind, '')}")
        for change in changes:
            yield Text(f"  {change.case}: {change.before} -> {change.after}")
            if change.detail:
                yield Text(f"    {change.detail}", "dim")
    yield Text(f"\n{_conclusion(comparison)}", "red" if comparison.exit_status else "green")


def as_markdown(comparison: Comparison) -> Iterator[str]:
    yield f"## {_conclusion(comparison).capitalize()}\n"
    yield f"- Before: {_escaped(_described(comparison.before))}"
    yield f"- After: {_escaped(_described(comparison.after))}"
    for kind, changes in comparison.changes.items():
        yield f"\n### {kind} ({len(changes)})\n"
        yield "| Case | Before | After | Detail |\n|---|---|---|---|"
        yield from (f"| {' | '.join(map(_escaped, change[1:]))} |" for change in changes)


def _described(results: Results) -> str:
    counts = ", ".join(counted(n, status) for status, n in results.counts.items() if n)
    return f"{results.device} on {results.run.lab}, {results.run.time}: {counts}"


def _conclusion(comparison: Comparison) -> str:
    if count := comparison.regressions:
        return f"{count} regression{'s' * (count > 1)}"
    if comparison.doubt:
        return f"a regression cannot be ruled out: {comparison.doubt}"
    return f"no regression in {comparison.judged_in_both} case(s)"


def _escaped(text: str) -> str:
    """An underscore within a word is plain already."""
    marks = r"[\\`*\[\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])"
    return re.sub(marks, r"\\\g<0>", " ".join(text.split()))
