"""`hil run`: hands a suite to pytest, and shows how it goes."""

import io
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext, redirect_stdout
from functools import partial
from pathlib import Path

import pytest

from hil.collect import gather, one_stock_suite
from hil.events import PlannedCase, RunRequest
from hil.options import Depth
from hil.plugin.dry_run import open_dry_run
from hil.plugin.forecast import Forecast
from hil.plugin.reporter import run_command, selection
from hil.plugin.start import LoadedPool
from hil.pool.bench_specs import load_pool, names
from hil.pool.remote import split_host
from hil.reports.files import read_extras, withdraw_junit
from hil.reports.terminal import LiveProgress, console, summary
from hil.results import Exit, Results
from hil.scenario import Scenario
from hil.scenario.script import script_name
from testbed.errors import InputError
from testbed.formats.outputs import locked


class _Frontend(LiveProgress):
    def __init__(
        self, command: Callable[[Sequence[str]], str], folder: Path, request: RunRequest
    ) -> None:
        super().__init__(console())
        self.command = command
        self.request = request
        self._folder = folder
        self.results: Results | None = None

    def conclude(self, results: Results) -> None:
        self.close()
        self.results = results
        self.console.print("", *summary(results, self._folder), sep="\n")


def run(
    paths: Sequence[Path],
    labs: Sequence[str],
    out: Path,
    pytest_options: Sequence[str],
    depth: Depth = "standard",
    graph: str | None = None,
    dry: bool = False,
    faults: Sequence[str] = (),
    repeat: int = 1,
    marker: str = "",
    keyword: str = "",
    cases: Sequence[str] = (),
    requirements: Path | None = None,
    baseline: Path | None = None,
) -> Exit:
    if not dry:
        withdraw_junit(out)
    if dry and (len(labs) > 1 or split_host(labs[0])[0]):
        raise InputError("--dry-run takes one lab, on this host")
    listed, earlier = read_extras(requirements, baseline, out)
    pool, stock = load_pool(labs, graph, faults), None
    unwritten: list[PlannedCase] = []
    if not paths:
        pool, every = one_stock_suite(pool, depth)
        # pytest does the choosing. This only saves writing what it would leave out.
        stock = _narrowed(every, marker, cases)
        written = {case.id for case in stock}
        unwritten = [_planned(case) for case in every if case.id not in written]
    lab = pool[0].lab
    # A live run's scripts stay as they are.
    with locked(out) if out.is_dir() and not dry else nullcontext():
        arguments, scenarios = gather(paths, lab, out, depth, stock)
    arguments += ["-k", keyword, "-m", marker, *(f"--hil-case={case}" for case in cases)]
    arguments += pytest_options
    if dry:
        with open_dry_run(lab, sys.stdout) as plugin, redirect_stdout(io.StringIO()):
            status = pytest.main([*arguments, "-p", "no:hil", "--numprocesses=0"], plugins=[plugin])
        return Exit.BAD_INPUT if status == pytest.ExitCode.USAGE_ERROR else plugin.exit_status
    command = partial(run_command, paths, depth=depth, graph=graph, faults=faults, repeat=repeat)
    request = RunRequest(
        out=str(out),
        selection=selection(keyword, marker, cases),
        left_out=unwritten,
        listed=listed,
        baseline=earlier,
    )
    frontend = _Frontend(command, out, request)
    arguments += [f"--hil-repeat={repeat}", *(f"--hil-fault={name}" for name in faults)]
    forecast = Forecast(
        scenarios, lab.model_copy(update={"name": names(pool)}), frontend.console, repeat
    )
    plugins = [frontend, LoadedPool(pool), forecast]
    with closing(frontend), redirect_stdout(io.StringIO()):  # Hides pytest's own account.
        pytest.main([*arguments, f"--lab={labs[0]}", f"--hil-out={out}"], plugins=plugins)
    # Without results pytest never started, and has said why on stderr.
    return frontend.results.exit_status if frontend.results else Exit.BAD_INPUT


def _narrowed(stock: list[Scenario], marker: str, cases: Sequence[str]) -> list[Scenario]:
    named = [case for case in stock if f"test_{case.id}" in cases]
    if cases and len(named) == len(cases):
        return named
    return [case for case in stock if case.feature == marker] or stock


def _planned(case: Scenario) -> PlannedCase:
    id = f"{script_name(case)}::test_{case.id}"
    return PlannedCase(id=id, claim=case.claim, markers=[case.feature], covers=case.covers)
