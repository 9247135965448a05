"""A comparison for the terminal, and as Markdown."""

from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text

from hil.reports.comparison import NEW_ERRORS, NEWLY_PASSING, REGRESSIONS, RunComparison
from hil.reports.markdown import PROBLEM_COLUMNS, escaped, problem_row, table
from hil.reports.problems import FailureGroup
from hil.reports.terminal import problem_list
from hil.results import Results, plural, tally

COLOURS = {**dict.fromkeys(REGRESSIONS, "red"), NEW_ERRORS: "magenta", NEWLY_PASSING: "green"}


def as_text(comparison: RunComparison) -> Iterator[Text]:
    if warning := _most_are_gone(comparison):
        yield Text(warning, "bold yellow")
    yield Text(f"before: {_described(comparison.before)}")
    yield Text(f"after:  {_described(comparison.after)}")
    if problems := _problems(comparison):
        yield Text()
        yield from problem_list(problems)
    for kind, changes in comparison.changes.items():
        yield Text(f"\n{kind} ({len(changes)})", f"bold {COLOURS.get(kind, '')}")
        for change in changes:
            yield Text(f"  {change.case}: {change.before} -> {change.after}")
            if change.detail:
                yield Text(f"    {change.detail}", "dim")
    yield Text(f"\n{_conclusion(comparison)}", "red" if comparison.exit_status else "green")


def as_markdown(comparison: RunComparison) -> Iterator[str]:
    if warning := _most_are_gone(comparison):
        yield f"**{escaped(warning)}**\n"
    yield f"## {_conclusion(comparison).capitalize()}\n"
    yield f"- Before: {escaped(_described(comparison.before))}"
    yield f"- After: {escaped(_described(comparison.after))}"
    if problems := _problems(comparison):
        yield f"\n### Problems ({len(problems)})\n"
        yield from table(PROBLEM_COLUMNS, map(problem_row, problems))
    for kind, changes in comparison.changes.items():
        yield f"\n### {kind} ({len(changes)})\n"
        yield from table(["Case", "Before", "After", "Detail"], (one[1:] for one in changes))


def _most_are_gone(comparison: RunComparison) -> str | None:
    gone, before = comparison.gone, comparison.judged_before
    if gone * 2 <= before:
        return None
    selection = comparison.after.run.selection
    why = f"chose its cases with {selection}" if selection else "lacks or skipped them"
    return f"Most cases are gone: {gone} of {before}. The second run {why}."


def _problems(comparison: RunComparison) -> list[FailureGroup]:
    """Return the second run's problems, with a word on whether the first run had them."""
    problems = []
    for problem in comparison.problems:
        new = comparison.new_cases(problem)
        age = {0: "As before.", len(problem.cases): "New."}.get(new, f"New in {new} of them.")
        problems.append(replace(problem, sentence=f"{problem.sentence.rstrip('.')}. {age}"))
    return problems


def _described(results: Results) -> str:
    counts = ", ".join(words for _, words in tally(results.cases))
    return f"{results.device} on {results.run.lab}, {results.run.time}: {counts}"


def _conclusion(comparison: RunComparison) -> str:
    if count := comparison.regressions:
        return plural(count, "regression")
    if comparison.doubt:
        return f"a regression cannot be ruled out: {comparison.doubt}"
    gone = f"; {comparison.gone} more did not run again" if comparison.gone else ""
    return f"no regression in {comparison.judged_in_both} case(s){gone}"
