"""The `bench` fixture: all that a test can do."""

import inspect
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from hil.bench.case import Case
from hil.bench.checks import Checks
from hil.bench.needs import match_network, port_named
from hil.bench.probe import Probe
from hil.bench.refusals import judge_refusal
from hil.bench.stream import Stream
from hil.features.acl.checks import PortAcl, find_acl_limit
from hil.features.fdb.checks import MacTable
from hil.features.stp.checks import Stp
from hil.frames import Frame
from testbed.config import Change, PortMode, invalid_ids
from testbed.errors import Lacking, Rejected
from testbed.vocabulary import Port, format_vlans


class Limits(Checks):
    """The capacities that the switch should have."""

    @property
    def acl_rules(self) -> int:
        """How many rules one ACL holds. Where that is not stated, it is found by trying."""
        session = self._case.session
        if session.acl_rules is None:
            session.acl_rules = find_acl_limit(self._case)
        return session.acl_rules

    @property
    def mac_entries(self) -> int:
        """How many addresses the table holds."""
        if "mac_entries" not in (limits := self._case.session.profile.limits):
            raise Lacking("needs the size of the MAC table: state mac_entries under `limits:`")
        return limits["mac_entries"]

    def at_least(self, name: str, count: int) -> int:
        """Return `count`, or skip the case if the lab states a smaller limit of this name."""
        if shortfall := self._case.session.profile.shortfall({name: count}):
            raise Lacking(shortfall)
        return count


class Bench(Checks):
    def __init__(self, case: Case) -> None:
        super().__init__(case)
        self._tester_ports = case.session.lab.tester_ports(case.session.switch.name)
        self.limits = Limits(case)
        self.mac_table = MacTable(case)
        self.stp = Stp(case)

    def ports(self, count: int) -> list[Port]:
        """Reserve any `count` ports of the switch."""
        reserved = self._case.ports
        free = [port for port in self._tester_ports if port not in reserved]
        if count > len(free):
            total = len(self._tester_ports)
            raise Lacking(f"needs {len(reserved) + count} ports; the lab has {total}")
        reserved += free[:count]
        return free[:count]

    def port(self, name: str) -> Port:
        """Reserve the port that the lab file calls `name`."""
        port = port_named(name, self._tester_ports)
        if port in self._case.ports:
            raise ValueError(f"{port} is already reserved; ask for named ports first, and once")
        self._case.ports.append(port)
        return port

    def network(self, *switches: str, links: Sequence[str]) -> list[Port]:
        """Reserve ports on linked switches, as in `network("a ab", "ba b", links=["ab ba"])`.

        Each text names the ports of one switch, or the two ends of a link. The ports come back in
        the order named, and those in no link are cabled to the tester.
        """
        if self._case.ports:
            raise ValueError("a case with a network takes all its ports from it, and once")
        self._case.ports += match_network(self._case.session.lab, switches, links)
        return self._case.ports.copy()

    def vlans(self, count: int) -> list[int]:
        """Reserve any `count` VLAN ids."""
        reserved = self._case.vlans
        free = list(islice(self._case.session.spare_vlans(reserved), count))
        if count > len(free):
            raise Lacking(f"needs {count} free VLANs; the lab has {len(free)} to spare")
        for vlan in free:
            reserved[vlan] = f"v{len(reserved) + 1}"
        return free

    def vlan(self, vlan: int) -> int:
        """Reserve exactly this VLAN id."""
        self._case.reserve_vlan(vlan)
        return vlan

    def configure(self, *changes: Change) -> None:
        """Make the changes, and return once the switch shows them and the ports forward."""
        __tracebackhide__ = True
        config = self._case.config
        for change in changes:
            config.check(change)
            config = config.changed(change)
        try:
            self._case.apply(config)
        except Rejected as refusal:
            judge_refusal(self._case, changes, refusal)

    def refuses(self, mode: PortMode) -> None:
        """The switch must refuse this setting, which has an invalid VLAN id."""
        __tracebackhide__ = True
        case = self._case
        if not (invalid := invalid_ids(mode)):
            raise ValueError(f"a switch may accept {mode}: it has no VLAN id outside 1-4094")
        case.settle()
        switch = case.session.switches[mode.port.switch]
        try:
            switch.apply(case.complete(case.config.changed(mode)).on(switch.name))
            outcome = "accepted"
        except Rejected as rejection:
            if invalid.isdisjoint(map(int, re.findall(r"[ ,=\[](-?\d+)", rejection.command))):
                raise  # It refused something else.
            shown = switch.platform.observe(frozenset()).config.ports.get(mode.port)
            outcome = "rejected, yet applied" if shown and invalid_ids(shown) else "refused"
        case.log(f"try {mode} on {mode.port}: {outcome}")
        if outcome != "refused":
            observed = f"VLAN {format_vlans(invalid)} was {outcome}"
            case.fail(f"{observed} on {mode.port} ({mode})", observed, is_certain=True)
        case.apply(case.config)

    def send(self, port: Port, frame: Frame) -> Probe:
        """Send a frame into a port."""
        __tracebackhide__ = True
        if not isinstance(port, Port) or not isinstance(frame, Frame):
            raise TypeError("send a frame into a port, as in bench.send(a, broadcast())")
        return self._case.send(port, frame, _caller())

    def stream(self, port: Port, frame: Frame, *, to: Port) -> Stream:
        """Start sending numbered frames into a port, for the host behind another."""
        __tracebackhide__ = True
        return Stream(self._case, port, frame, to, _caller())

    def acl(self, port: Port) -> PortAcl:
        """The checks of a port's ACL."""
        return PortAcl(self._case, port)


def _caller() -> str:
    """Return the place in the test from which the bench was called."""
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    assert frame
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}"
