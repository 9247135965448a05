"""Sets a pytest process up for a lab."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from hil.events import Event, EventLog
from hil.faulty import with_faults
from hil.knowledge import informed_lab
from hil.plugin.recorder import Recorder
from hil.plugin.repeater import Repeater
from hil.plugin.reporter import Frontend, PytestFrontend, Reporter
from hil.plugin.runner import Runner
from hil.redaction import Secrets
from hil.reports.files import EVENTS, clear_reports
from hil.reports.folders import EVIDENCE, MANIFEST
from hil.results import Exit
from hil.scenario_files import writing_to
from testbed.errors import InputError
from testbed.lab import Lab, load_lab
from testbed.profile import Profile


@dataclass(eq=False)
class Informed:
    """A plugin that hands a lab on, so that the graph is asked for the profile just once."""

    lab: Lab

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        facts = {name: profile.model_dump_json() for name, profile in self.lab.facts.items()}
        node.workerinput["hil_facts"] = facts


def start(config: pytest.Config) -> None:
    """Under xdist, the controller reports and each worker runs cases on a lab of its own."""
    is_worker = hasattr(config, "workerinput")
    folder = config.invocation_params.dir / config.option.hil_out
    try:
        lab = with_faults(_lab(config), config.option.hil_fault)
        if config.option.hil_repeat < 1:
            raise InputError("--hil-repeat is at least 1")
        if len(getattr(config.option, "tx", [])) > 1 and not lab.is_virtual:
            raise InputError(f"-n would share the one switch of {lab.name} between workers")
        _require_outside(config.args, folder / EVIDENCE)
        with writing_to(folder):
            junit = None if is_worker else _take_over_junitxml(config)
            notes = [] if is_worker else clear_reports(folder)
            log = EventLog(folder / EVENTS)
    except InputError as error:
        pytest.exit(str(error), returncode=Exit.BAD_INPUT)
    config.add_cleanup(log.close)
    secrets = Secrets(lab)

    def write(event: Event) -> None:
        log.write(secrets.out_of_event(event))

    config.pluginmanager.register(
        Runner(lab, write, Recorder(lab, folder, write, secrets)), "hil-runner"
    )
    config.pluginmanager.register(Repeater(config.option.hil_repeat), "hil-repeater")
    if not is_worker:
        given = [p for p in config.invocation_params.plugins or () if isinstance(p, Frontend)]
        frontend = given[0] if given else PytestFrontend(config, Path(config.option.hil_out))
        reporter = Reporter(lab, log, folder, frontend, junit, notes)
        config.pluginmanager.register(reporter, "hil-reporter")


def _require_outside(arguments: Sequence[str], evidence: Path) -> None:
    for argument in arguments:
        path = Path(argument).resolve()
        folder = path if path.is_dir() else path.parent
        if folder.parent == evidence.resolve() and (folder / MANIFEST).exists():
            raise InputError(f"{argument}: this run would clear it away; choose another --out")


def _take_over_junitxml(config: pytest.Config) -> Path | None:
    """pytest's own writer would miss a late frame and a failed restore."""
    if not (given := getattr(config.option, "xmlpath", None)):
        return None
    config.option.xmlpath = None
    path = Path(os.path.expandvars(given)).expanduser().absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.is_file():
        path.unlink()
    return path


def _lab(config: pytest.Config) -> Lab:
    if hasattr(config, "workerinput"):
        given = config.workerinput["hil_facts"].items()
        facts = {name: Profile.model_validate_json(text) for name, text in given}
        return load_lab(config.option.lab).informed(facts)
    for plugin in config.invocation_params.plugins or ():
        if isinstance(plugin, Informed):
            return plugin.lab
    lab = informed_lab(config.option.lab, config.option.hil_graph)
    config.pluginmanager.register(Informed(lab))
    return lab
