"""The pytest plugin of `hil verify`. Its cases follow from the switch, so they are made on the way.

Each phase starts with a case that reads the ports, and adds the others.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import cast

import pytest

from hil.plugin.life_cycle import CASE
from hil.verify.change_file import ChangeFile
from hil.verify.plan import Check, Plan
from hil.verify.session import AsFoundCase, AsFoundSession
from hil.verify.table import LEGEND, is_proved, not_proved, reachability
from testbed.errors import BenchError, InputError, Lacking

_Body = Callable[[AsFoundCase], None]


class VerifyCases:
    def __init__(self, change: ChangeFile | None, only: Collection[str]) -> None:
        self.names: list[str] = []
        self._change = change
        self._only = only
        self._phase: tuple[str, Plan, AsFoundSession] | None = None
        self._tables: list[str] = []
        self._module: pytest.Module

    def tables(self) -> list[str]:
        """Return the reachability table of each phase."""
        self._end_phase()
        return [*self._tables, LEGEND] if self._tables else []

    def _end_phase(self) -> None:
        """Draw its table now, since a later phase may prove more cables."""
        if self._phase:
            name, plan, session = self._phase
            title = f"{name} {self._change.path}" if self._change else name
            self._tables += ["", f"Reachability {title}", *reachability(plan, session)]
        self._phase = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        self._module = pytest.Module.from_parent(session, path=Path(__file__), nodeid="verify")
        phase = "before" if self._change else "as found"
        claim = "The ports' configuration can be read, and frames can check some of it."
        self._add([self._item(f"{phase}: read", claim, partial(self._read, phase))])
        return True

    def _add(self, items: Sequence[pytest.Item]) -> None:
        session = self._module.session
        session.items += items
        session.testscollected = len(session.items)
        session.config.hook.pytest_collection_finish(session=session)

    def _item(self, name: str, claim: str, body: _Body) -> pytest.Item:
        @pytest.mark.usefixtures("bench")
        def test(request: pytest.FixtureRequest) -> None:
            case = cast(AsFoundCase, request.node.stash[CASE])
            case.weighs_own_silences = True
            case.ports += case.session.ports
            body(case)

        self.names.append(name)
        test.__doc__ = claim
        marked = pytest.mark.as_found(live=True)(test)  # The command has asked for the right.
        return pytest.Function.from_parent(self._module, name=name, callobj=marked)

    def _read(self, phase: str, case: AsFoundCase) -> None:
        plan = case.session.plan
        self._phase = phase, plan, case.session
        items = [
            self._item(
                f"{phase}: {check.port.name}, {check.subject}",
                f"Frames into {check.port.name} do as {check.subject} says, where proved.",
                partial(_run, plan, check),
            )
            for check in (*plan.vlan_checks, *plan.rule_checks)
        ]
        claim = "Every line is judged, and every silence is proved."
        items.append(self._item(f"{phase}: all judged", claim, partial(_conclude, phase, plan)))
        items = [item for item in items if not self._only or item.name in self._only]
        if self._change and phase == "before":
            items.append(
                self._item("after: apply", f"The switch takes {self._change.path}.", self._apply)
            )
        self._add(items)
        case.log(f"read the ports {phase}")
        if not any(one.delivery.keys() - one.in_doubt for one in plan.survey()):
            raise Lacking("not proved: no frame can be expected to pass between two of the ports")

    def _apply(self, case: AsFoundCase) -> None:
        assert self._change
        self._end_phase()
        setting, switch = self._change.setting, case.session.switch
        if setting.undo is None and not switch.platform.command_line.work_out_undo:
            raise InputError(f"{switch.name} cannot work out the undo of a file; give --undo FILE")
        try:
            case.apply(case.config.changed(setting))
        except (BenchError, Lacking) as cause:  # A skip would leave the run green.
            raise BenchError(f"{self._change.place_of(cause)}: {cause}") from None
        case.session.baseline = case.config
        self._read("after", case)


def _run(plan: Plan, check: Check, case: AsFoundCase) -> None:
    __tracebackhide__ = True
    lab = case.session.lab
    elsewhere = {port for name in lab.in_use for port in lab.tester_ports(name)} - {*plan.ports}
    for one in check.frames:
        probe = case.send(one.port, one.frame, f"the check of {check.subject}")
        probe.config, probe.ignored = one.config, one.ignored | elsewhere
        check.probes.append(probe)
        probe.arrives({port: tag for port, tag in one.delivery.items() if port not in one.ignored})
    case.settle()
    case.learn_from_probes()
    check.has_run = True
    if not is_proved(check, case.session):
        raise Lacking("not proved; the case `all judged` says why")


def _conclude(phase: str, plan: Plan, case: AsFoundCase) -> None:
    case.log("\n  ".join([f"reachability {phase}", *reachability(plan, case.session), LEGEND]))
    if lines := list(not_proved(plan, case.session)):
        raise Lacking("\n  ".join([f"{phase}, these are not proved either way:", *lines]))
