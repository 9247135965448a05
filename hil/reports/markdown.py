"""summary.md: a run in one page, for a CI job's summary or a merge request."""

import re
from collections.abc import Iterable, Iterator, Sequence

from hil.reports.headline import headline, not_tested, scope
from hil.reports.problems import FailureGroup
from hil.reports.traceability import TracedRequirement, overview
from hil.results import Results, plural

PROBLEM_COLUMNS = "Problem", "Affects", "Simplest case"
MOST_ROWS = 50
"""Of each table. GitHub refuses a job summary of over 1 MiB."""


def as_summary(
    results: Results, problems: Sequence[FailureGroup], traced: Sequence[TracedRequirement]
) -> str:
    run = results.run
    parts = [
        f"## {escaped('. '.join(filter(None, [headline(results, problems), scope(results)])))}",
        escaped(f"{results.device}, on lab {run.lab}, {run.time}"),
    ]
    if problems:
        parts += ["### Problems", _short_table(PROBLEM_COLUMNS, list(map(problem_row, problems)))]
    if traced:
        parts.append("### Requirements")
    if rules := [one for one in traced if one.is_rule]:
        parts.append(f"{plural(len(rules), 'rule')} of the graph: {overview(rules)}")
    if shown := [one for one in traced if not one.is_rule]:
        parts.append(f"{plural(len(shown), 'requirement')}: {overview(shown)}")
        cells = [(one.id, " ".join(one.texts), one.verdict, one.results) for one in shown]
        parts.append(_short_table(["Requirement", "Text", "Verdict", "Cases"], cells))
    if untested := not_tested(results):
        reasons = [(reason, plural(len(cases), "case")) for reason, cases in untested.items()]
        parts += ["### Not tested", _short_table(["Reason", "Affects"], reasons)]
    parts += [f"Note: {escaped(note)}" for note in run.notes[:MOST_ROWS]]
    return "\n\n".join(parts) + "\n"


def problem_row(problem: FailureGroup) -> tuple[str, str, str]:
    return problem.sentence, problem.size, problem.simplest.name


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield f"| {' | '.join(header)} |"
    yield "|" + "---|" * len(header)
    yield from (f"| {' | '.join(map(escaped, row))} |" for row in rows)


def escaped(text: str) -> str:
    """Return text that Markdown shows as it is. An underscore within a word is plain already."""
    marks = r"[\\`*\[\]<>|&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[#+-]"
    return re.sub(marks, r"\\\g<0>", " ".join(text.split()))


def _short_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    text = "\n".join(table(header, rows[:MOST_ROWS]))
    more = len(rows) - MOST_ROWS
    return f"{text}\n\nreport.html has {more} more." if more > 0 else text
