"""`hil run`: gathers scripts, and hands them to pytest."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from hil.depth import Depth
from hil.faulty import with_faults
from hil.knowledge import informed_lab
from hil.plugin.dry_run import rehearsal
from hil.plugin.forecast import Forecast
from hil.plugin.reporter import run_command
from hil.plugin.selection import selecting
from hil.plugin.start import Informed
from hil.reports.folders import MANIFEST
from hil.reports.terminal import LiveProgress, console, summary
from hil.results import Exit, Results
from hil.scenario import Scenario
from hil.scenario_files import load_scenario, looks_like_a_scenario, save_scenario
from hil.script import script_name, write_script
from testbed.errors import InputError, near_match
from testbed.files import read_text
from testbed.lab import Lab

SUITE = "suite"
"""The folder, under --out, for the scripts that a run has to write first."""


class _Frontend(LiveProgress):
    def __init__(self, command: str, folder: Path) -> None:
        super().__init__(console())
        self.command = command
        self._folder = folder
        self.results: Results | None = None

    def conclude(self, results: Results) -> None:
        self.close()
        self.results = results
        self.console.print("", *summary(results, self._folder), sep="\n")


def run(
    paths: Sequence[Path],
    lab_name: str,
    out: Path,
    pytest_options: Sequence[str],
    depth: Depth = "standard",
    graph: str | None = None,
    dry: bool = False,
    faults: Sequence[str] = (),
    repeat: int = 1,
) -> Exit:
    lab = with_faults(informed_lab(lab_name, graph), faults)
    arguments, scenarios = gather(paths, lab, out, depth)
    arguments += pytest_options
    if dry:
        with rehearsal(lab, sys.stdout) as plugin, redirect_stdout(io.StringIO()):
            status = pytest.main([*arguments, "-p", "no:hil", "--numprocesses=0"], plugins=[plugin])
        return Exit.BAD_INPUT if status == pytest.ExitCode.USAGE_ERROR else plugin.exit_status
    frontend = _Frontend(run_command(paths, lab_name, depth, graph, faults, repeat), out)
    arguments += [f"--hil-repeat={repeat}", *(f"--hil-fault={name}" for name in faults)]
    plugins = [frontend, Informed(lab), Forecast(scenarios, lab, frontend.console, repeat)]
    with closing(frontend), redirect_stdout(io.StringIO()):  # Hides pytest's own account.
        pytest.main([*arguments, f"--lab={lab_name}", f"--hil-out={out}"], plugins=plugins)
    # Without results pytest never started, and has said why on stderr.
    return frontend.results.exit_status if frontend.results else Exit.BAD_INPUT


def gather(
    paths: Sequence[Path], lab: Lab, out: Path, depth: Depth
) -> tuple[list[str], list[Scenario]]:
    """Return pytest's arguments for a suite, and the scenarios whose scripts had to be written."""
    if paths and depth != "standard":
        raise InputError("--depth chooses from the stock suite; leave it out, or the paths")
    suite = out / SUITE
    files = list(dict.fromkeys(file for path in paths for file in _files(path, suite)))
    scripts = [file for file in files if file.suffix == ".py"]
    scenarios = _without_scripts(files) if paths else _stock_suite(lab, depth)
    scripts += [save_scenario(scenario, suite) for scenario in scenarios]
    isolated = f"--config-file={os.devnull}", "-p", "no:cacheprovider", "--capture=sys"
    # anyio's plugin comes with openai, and is slow to load. Stock scripts have no `assert`.
    quicker = "-p", "no:anyio", *["--assert=plain"] * (not paths)
    return [*_collecting(scripts, paths), *isolated, *quicker], scenarios


def _collecting(scripts: Sequence[Path], paths: Sequence[Path]) -> list[str]:
    """Make ids relative to the scripts' own folder, and so the same wherever that is."""
    absolute = [script.resolve() for script in scripts]
    folders = [script.parent for script in absolute] or [path.resolve() for path in paths]
    root = Path(os.path.commonpath(folders))
    top_conftest = Path.cwd() if root.is_relative_to(Path.cwd()) else root
    return [str(root), *selecting(absolute), f"--rootdir={root}", f"--confcutdir={top_conftest}"]


def _stock_suite(lab: Lab, depth: Depth) -> list[Scenario]:
    return [case for suite in entry_points(group="hil.suites") for case in suite.load()(lab, depth)]


def _without_scripts(files: Sequence[Path]) -> list[Scenario]:
    """Load the scenarios among the files, less those whose scripts are there too."""
    sources: dict[str, Path] = {}
    scenarios = []
    for file in [file for file in files if file.suffix != ".py"]:
        scenario = load_scenario(file)
        if (script := file.with_name(script_name(scenario))) in files:
            if read_text(script) != write_script(scenario):
                print(f"note: {script} differs from its scenario, and is run", file=sys.stderr)
        elif sources.setdefault(scenario.id, file) == file:
            scenarios.append(scenario)
        else:
            raise InputError(f"{file}: {sources[scenario.id]} has the same id, {scenario.id}")
    return scenarios


def _files(path: Path, suite: Path) -> Iterator[Path]:
    """Yield a file as it is given, or the scripts and scenarios below a folder."""
    if not path.exists():
        beside = [file.name for file in path.parent.glob("*")]
        raise InputError(f"{path}: no such file or folder{near_match(path.name, beside)}")
    if not path.is_dir():
        yield path
        return
    for entry in sorted(path.glob("[!.]*")):
        if entry.is_dir():
            foreign = entry.is_symlink() or any(
                (entry / n).exists() for n in ("pyvenv.cfg", MANIFEST)
            )
            if not foreign and entry.resolve() != suite.resolve():
                yield from _files(entry, suite)
        elif entry.match("test_*.py") or entry.match("*_test.py") or looks_like_a_scenario(entry):
            yield entry
