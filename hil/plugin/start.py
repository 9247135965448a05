"""Sets a pytest process up for a lab."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from hil.events import Event, EventLog
from hil.plugin import junitxml_path
from hil.plugin.debugger import Debugger
from hil.plugin.last_failed import EveryFile
from hil.plugin.output import OutputLogger
from hil.plugin.recorder import Recorder
from hil.plugin.repeater import Repeater
from hil.plugin.reporter import Frontend, PytestFrontend, Reporter
from hil.plugin.runner import Runner
from hil.pool.bench_specs import BenchSpec, assign_slots, load_pool
from hil.pool.remote import split_host
from hil.redaction import Secrets
from hil.reports.closed_terminal import outlive_terminal
from hil.reports.files import EVENTS, clear_reports, record_log, withdraw_junit
from hil.reports.folders import EVIDENCE, MANIFEST
from hil.results import Exit
from testbed.errors import InputError
from testbed.formats.files import writing_to
from testbed.formats.outputs import locked
from testbed.lab import Lab


@dataclass(eq=False)
class LoadedPool:
    """A plugin that hands the benches on, so that hosts and graphs are asked just once."""

    pool: Sequence[BenchSpec]


def start(config: pytest.Config) -> None:
    """Register the plugins. Under xdist the controller reports, and the workers run cases."""
    folder = config.invocation_params.dir / config.option.hil_out
    if hasattr(config, "workerinput"):
        _start_worker(config, config.workerinput["hil"], folder)
        return
    outlive_terminal()
    withdraw_junit(folder)
    try:
        pool = _pool(config)
        workers = _slots(config, pool)
        _require_possible(config, pool, workers)
        if config.option.hil_repeat < 1:
            raise InputError("--hil-repeat is at least 1")
        _require_outside(config.args, folder / EVIDENCE)
        with writing_to(folder):
            junit = _take_over_junitxml(config)
            config.add_cleanup((held := ExitStack()).close)
            held.enter_context(locked(folder))
            notes = clear_reports(folder)
            log = EventLog(folder / EVENTS)
    except InputError as error:
        pytest.exit(str(error), returncode=Exit.BAD_INPUT)
    held.callback(record_log, folder)
    held.callback(log.close)
    secrets = Secrets(pool[0].lab)
    # A controller's runner is given no case, and only sees to signals.
    _add_runner(config, pool[0].lab, folder, lambda e: log.write(secrets.out_of_event(e)), secrets)
    given = [p for p in config.invocation_params.plugins or () if isinstance(p, Frontend)]
    frontend = given[0] if given else PytestFrontend(config, Path(config.option.hil_out))
    reporter = Reporter(pool, log, folder, frontend, junit, notes)
    config.pluginmanager.register(reporter, "hil-reporter")
    if workers:
        from hil.pool.controller import Controller

        config.option.dist = "no"  # So that xdist adds no session of its own.
        config.pluginmanager.register(Controller(config, workers, log.write, folder), "dsession")


def _start_worker(config: pytest.Config, worker_input: dict[str, Any], folder: Path) -> None:
    from hil.pool.worker import Worker

    worker = Worker(config, worker_input, folder)
    folder.mkdir(exist_ok=True)
    _add_runner(config, worker.lab, folder, worker.log, worker.secrets)
    config.pluginmanager.register(worker, "hil-worker")


def _add_runner(
    config: pytest.Config, lab: Lab, folder: Path, log: Callable[[Event], None], secrets: Secrets
) -> None:
    runner = Runner(lab, log, Recorder(lab, folder, log, secrets), config.option.hil_hold)
    config.pluginmanager.register(runner, "hil-runner")
    config.pluginmanager.register(Repeater(config.option.hil_repeat), "hil-repeater")
    config.pluginmanager.register(OutputLogger(log, secrets), "hil-output")
    config.pluginmanager.register(Debugger(lab), "hil-debugger")
    config.pluginmanager.register(EveryFile(), "hil-every-file")


def _require_possible(
    config: pytest.Config, pool: Sequence[BenchSpec], workers: Sequence[BenchSpec]
) -> None:
    """Refuse the options that cannot work on these benches."""
    given = vars(config.option)
    for key, name in {"usepdb": "--pdb", "trace": "--trace", "hil_hold": "--hold"}.items():
        if given.get(key) and workers:
            raise InputError(f"{name} needs one bench, on this host: give one --lab, and no -n")
    for key, name in {"lf": "--lf", "failedfirst": "--ff", "stepwise": "--sw"}.items():
        if given.get(key) and any(bench.host for bench in pool):
            raise InputError(f"{name} does not reach a bench on another host; use --case")
    if config.option.hil_hold and pool[0].lab.is_virtual:
        raise InputError(
            f"--hold: the lab {pool[0].lab.name} ends with the run, so nothing would be left to "
            "look at; use --pdb, or a lab of `hil lab up` or `hil serve`"
        )


def _require_outside(arguments: Sequence[str], evidence: Path) -> None:
    for argument in arguments:
        path = Path(argument).resolve()
        folder = path if path.is_dir() else path.parent
        if folder.parent == evidence.resolve() and (folder / MANIFEST).exists():
            raise InputError(f"{argument}: this run would clear it away; choose another --out")


def _take_over_junitxml(config: pytest.Config) -> Path | None:
    """Return the --junitxml path, and turn off pytest's writer, which misses late failures."""
    if not (given := getattr(config.option, "xmlpath", None)):
        return None
    config.option.xmlpath = None
    path = junitxml_path(given)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_file():
        path.unlink()
    return path


def _pool(config: pytest.Config) -> Sequence[BenchSpec]:
    for plugin in config.invocation_params.plugins or ():
        if isinstance(plugin, LoadedPool):
            return plugin.pool
    # Labs on the command line take the place of any in `addopts`, and do not join them.
    typed = sum(str(word).partition("=")[0] == "--lab" for word in config.invocation_params.args)
    labs = config.option.lab[-typed:]
    for lab in labs:
        if split_host(lab)[0]:
            raise InputError(f"{lab}: only `hil run` sends scripts to another host")
    return load_pool(labs, config.option.hil_graph, config.option.hil_fault)


def _slots(config: pytest.Config, pool: Sequence[BenchSpec]) -> list[BenchSpec]:
    specs, mode = getattr(config.option, "tx", []), getattr(config.option, "dist", "no")
    if specs and (set(specs) != {"popen"} or mode not in ("load", "worksteal")):
        raise InputError("with --lab, hil places the cases itself: leave out --dist and --tx")
    asked = getattr(config.known_args_namespace, "numprocesses", None)
    workers = assign_slots(pool, len(specs), is_auto=asked in ("auto", "logical"))
    if workers and not hasattr(config.option, "tx"):
        raise InputError("several benches need pytest-xdist, which is turned off")
    return workers
