"""Writes a scenario as a pytest script, with the oracle's expectations spelt out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from hil.frames import DEFAULT_PACKETS, DEFAULT_SIZE, Address, Delivery, Frame, Packet, name_of
from hil.prediction import outcomes, predict
from hil.prediction.outcomes import Outcome
from hil.scenario import Scenario
from hil.source import (
    INDENT,
    Code,
    Group,
    call,
    comment,
    docstring,
    importing,
    keywords,
    laid_out,
    literal,
)
from testbed.acl import Acl, RemoveAcl
from testbed.config import Access, Ageing, Change, DeleteVlan, Link, StaticMac, Trunk
from testbed.stp import BridgePriority, SpanningTree, StpPort
from testbed.vocabulary import CUSTOMER_TPID, Port, Tagged, Tagging

HEADER = "# Written by hil from the scenario of the same name."


def script_name(scenario: Scenario) -> str:
    return f"test_{scenario.id}.py"


def write_script(scenario: Scenario) -> str:
    return _Writer(scenario).script()


class _Writer:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._prediction = predict(scenario)
        self._vlans = {vlan: name for name, vlan in self._prediction.stand_ins.items()}
        self._vlans |= {vlan: f"vlan_{vlan}" for vlan in self._prediction.exact_vlans}
        self._ports = {name: name for name in scenario.homes}
        self._ports |= {name: _port_variable(name) for name in scenario.named_ports}
        self._switches = [" ".join(ports) for ports in scenario.switches.values()]
        self._links = [" ".join(link) for link in scenario.links]
        self._imports: set[str] = set()

    def script(self) -> str:
        scenario = self._scenario
        body = [*docstring(scenario.claim), *self._reservations(), *self._steps()]
        imports = sorted(self._imports, key=lambda name: (name.islower(), name))
        needs = keywords(
            ports=len(scenario.ports),
            named_ports=list(scenario.named_ports),
            switches=self._switches,
            links=self._links,
            vlans=len(scenario.vlans),
            vlan_ids=self._prediction.exact_vlans,
            traits=scenario.assumes,
        )
        provenance = keywords(author=str(scenario.author), covers=list(scenario.covers))
        lines = [
            HEADER,
            "import pytest",
            *(["", *importing("hil", imports)] if imports else []),
            "",
            "",
            f"@pytest.mark.{scenario.feature}",
            *laid_out(call("@pytest.mark.needs", *needs)),
            *laid_out(call("@pytest.mark.scenario", *provenance)),
            f"def test_{scenario.id}(bench):",
            *body,
        ]
        return "\n".join(lines) + "\n"

    def _reservations(self) -> Iterator[str]:
        """Those asked for by name come first, so that the others cannot take them."""
        scenario = self._scenario
        for name in scenario.named_ports:
            yield f"{INDENT}{self._ports[name]} = bench.port({literal(name)})"
        if scenario.ports:
            yield f"{INDENT}{_targets(scenario.ports)} = bench.ports({len(scenario.ports)})"
        if scenario.switches:
            network = f"{_targets(list(scenario.homes))} = bench.network"
            shape = *map(literal, self._switches), f"links={literal(self._links)}"
            yield from laid_out(call(network, *shape), INDENT)
        for vlan in self._prediction.exact_vlans:
            yield f"{INDENT}{self._vlans[vlan]} = bench.vlan({vlan})"
        if scenario.vlans:
            yield f"{INDENT}{_targets(scenario.vlans)} = bench.vlans({len(scenario.vlans)})"

    def _steps(self) -> Iterator[str]:
        was_change = None
        for step, outcome in zip(self._scenario.steps, self._prediction.outcomes, strict=True):
            is_change = isinstance(
                outcome, outcomes.Configured | outcomes.Refused | outcomes.Flushed | outcomes.Heard
            )
            if step.note or was_change not in (None, is_change):
                yield ""
            yield from comment(step.note or "")
            for statement in self._statements(outcome):
                yield from laid_out(statement, INDENT)
            was_change = is_change

    def _statements(self, outcome: Outcome) -> Iterator[Code]:
        match outcome:
            case outcomes.Configured(changes):
                yield call("bench.configure", *map(self._change, changes))
            case outcomes.Refused(mode):
                yield call("bench.refuses", self._change(mode))
            case outcomes.Sent(port, frame, allowed):
                send = call("bench.send", self._address(port), self._frame(frame))
                if allowed == [{}]:
                    yield Group(send.opening, send.items, ").is_dropped()")
                else:
                    yield call(f"{send}.arrives", *map(self._delivery, allowed))
            case outcomes.Listed(host, vlan, on):
                where = f"on={self._address(on) if on else None}"
                yield call("bench.mac_table.lists", self._address(host), self._vlan(vlan), where)
            case outcomes.Flushed():
                yield "bench.mac_table.flush()"
            case outcomes.AgedOut(host, vlan):
                yield call("bench.mac_table.ages_out", self._address(host), self._vlan(vlan))
            case outcomes.MacTableFilled(on, asker, offset):
                ends = f"on={self._address(on)}", f"asked_from={self._address(asker)}"
                yield call("bench.mac_table.holds", _limit("mac_entries", offset), *ends)
            case outcomes.Counted(port, hits):
                yield call(f"bench.acl({self._address(port)}).has_hits", literal(list(hits)))
            case outcomes.AclFilled(port, offset):
                acl = f"bench.acl({self._address(port)})"
                yield call(f"{acl}.holds", _limit("acl_rules", min(offset, 0)))
                if offset > 0:
                    yield f"{acl}.enforces_or_refuses_one_more()"
            case outcomes.Heard(port, Port() as source):
                yield call("bench.stp.hears", self._address(port), self._address(source))
            case outcomes.Heard(port, bpdu):
                said = self._call("Bpdu", *_unusual(bpdu)) if bpdu else "None"
                yield call("bench.stp.hears", self._address(port), said)
            case outcomes.Settled(standings, window, roles_within):
                if window is None:
                    yield call("bench.stp.stays", self._by_port(standings))
                else:
                    times = [*keywords(after=window[0]), f"within={window[1]}"]
                    times += [f"roles_within={roles_within}"] * (roles_within is not None)
                    yield call("bench.stp.reaches", self._by_port(standings), *times)
            case outcomes.Advertised(port, None):
                yield call("bench.stp.advertises_nothing", self._address(port))
            case outcomes.Advertised(port, said_by_port) if said_by_port:
                details = [f"{name}={literal(value)}" for name, value in said_by_port.items()]
                yield call("bench.stp.advertises", self._address(port), *details)
            case outcomes.Notifying(port):
                yield call("bench.stp.notifies", self._address(port))
            case outcomes.Calmed(within, told, sends):
                known = [self._by_port(told, "told=")] * bool(told)
                counts = self._by_port(sends, "sends=")
                yield call("bench.stp.calms", f"within={within}", *known, counts)
            case outcomes.Streaming(port, frame, to):
                target = f"to={self._address(to)}"
                yield call("stream = bench.stream", self._address(port), self._frame(frame), target)
            case outcomes.Recovered(None):
                yield "stream.loses_nothing()"
            case outcomes.Recovered(within):
                yield f"stream.recovers(within={within})"

    def _by_port(self, values: Mapping[Port, Any], keyword: str = "") -> Code:
        each = [f"{self._address(port)}: {literal(value)}" for port, value in values.items()]
        return Group(keyword + "{", each, "}")

    def _change(self, change: Change) -> Code:
        arguments: list[Code]
        match change:
            case Access(port, vlan):
                arguments = [self._address(port), self._vlan(vlan)]
            case Trunk(port, vlans, native):
                tagged = ", ".join(self._vlan(vlan) for vlan in sorted(vlans) if vlan != native)
                arguments = [self._address(port), f"[{tagged}]"]
                arguments += [] if native is None else [f"native={self._vlan(native)}"]
            case DeleteVlan(vlan):
                arguments = [self._vlan(vlan)]
            case Link(port):
                arguments = [self._address(port), f"up={change.up}"]
            case StaticMac(mac, vlan, behind):
                arguments = [
                    literal(mac),
                    self._vlan(vlan),
                    self._address(behind) if behind else "None",
                ]
            case Ageing(seconds):
                arguments = [str(seconds)]
            case Acl(port, family, rules):
                written = [self._call(type(r).__name__, *_unusual(r)) for r in rules]
                arguments = [self._address(port), literal(family), Group("[", written, "]")]
            case RemoveAcl(port):
                arguments = [self._address(port)]
            case SpanningTree(vlan, mode):
                arguments = [self._vlan(vlan), literal(mode), *_unusual(change)]
            case BridgePriority(switch, priority):
                arguments = [f"{self._scenario.switches[switch][0]}.switch", str(priority)]
            case StpPort(port):
                arguments = [self._address(port), *_unusual(change)]
        return self._call(type(change).__name__, *arguments)

    def _frame(self, frame: Frame) -> Code:
        arguments = [self._tagging(frame.tag)] if isinstance(frame.tag, Tagged) else []
        if frame.source:
            arguments.append(f"source={self._address(frame.source)}")
        if frame.packet:
            arguments.append(f"packet={self._packet(frame.packet)}")
        if frame.size != DEFAULT_SIZE:
            arguments.append(f"size={frame.size}")
        if name := name_of(frame.to):
            return self._call(name, *arguments)
        function = "unicast" if isinstance(frame.to, Port) else "Frame"
        return self._call(function, self._address(frame.to), *arguments)

    def _packet(self, packet: Packet) -> Code:
        return self._call(packet.family, *_unusual(packet, DEFAULT_PACKETS[packet.family]))

    def _delivery(self, delivery: Delivery) -> Code:
        copies = [f"{self._address(port)}: {self._tagging(tag)}" for port, tag in delivery.items()]
        return Group("{", copies, "}")

    def _tagging(self, tag: Tagging) -> Code:
        if not isinstance(tag, Tagged):
            return self._call("Untagged")
        details = keywords(priority=tag.priority, dei=tag.dei)
        if tag.tpid != CUSTOMER_TPID:
            details.append(f"tpid=0x{tag.tpid:X}")
        if isinstance(tag.inner, Tagged):
            details.append(f"inner={self._tagging(tag.inner)}")
        return self._call("Tagged", self._vlan(tag.vlan), *details)

    def _address(self, address: Address) -> str:
        return self._ports[address.name] if isinstance(address, Port) else literal(address)

    def _vlan(self, vlan: int) -> str:
        return self._vlans.get(vlan, str(vlan))

    def _call(self, function: str, *arguments: Code) -> Code:
        self._imports.add(function)
        return call(function, *arguments)


def _unusual(data: Any, usual: Any = None) -> list[str]:
    """Spell the keyword-only fields of a dataclass that differ from the usual or the default."""
    return [
        f"{field.name}={literal(value)}"
        for field in fields(data)
        if field.kw_only
        and (value := getattr(data, field.name)) != getattr(usual, field.name, field.default)
    ]


def _limit(name: str, offset: int) -> str:
    return f"bench.limits.{name}" + {-1: " - 1", 0: "", 1: " + 1"}[offset]


def _port_variable(name: str) -> str:
    return name if re.fullmatch(r"p[0-9]+", name) else "port_" + re.sub(r"\W", "_", name.lower())


def _targets(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) > 1 else f"({names[0]},)"
