"""A switch learns the source of each frame that is sent, in that frame's VLAN.

A frame to a known host leaves only its port, so a third port shows that it was not flooded.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from hil import oracle
from hil.features.fdb import oracle as fdb
from hil.frames import Address
from hil.scenario.code import ScriptCode
from hil.scenario.fields import AddressText, LimitOffset, PortName, Vlan
from hil.scenario.names import Names
from hil.scenario.python_format import Code, call
from hil.scenario.step import Check, Claim, Effort, Step, StepContext, StoryLine
from hil.scenario.words import Words
from testbed.lab import Lab
from testbed.vocabulary import Port


@dataclass(frozen=True)
class Listed:
    host: Address
    vlan: int
    on: Port | None


class LookUpClaim(Claim[Listed]):
    """The table lists the host on `port` or, with no `port`, does not list it."""

    port: PortName | None = None

    def denial(self, outcome: Listed, names: Names) -> str | None:
        if outcome.on == (names.port(self.port) if self.port else None):
            return None
        where = f"on {outcome.on.name}" if outcome.on else "nowhere"
        return f"by IEEE 802.1Q, the MAC table has this host {where}"


class LookUp(Check[Listed, LookUpClaim]):
    """Check where the switch's MAC table has a host in a VLAN."""

    look_up: AddressText
    vlan: Vlan

    def predict(self, context: StepContext) -> tuple[Listed, oracle.OracleState]:
        names, bridge = context.names, context.bridge
        host, vlan = names.address(self.look_up), names.vlan(self.vlan)
        port, *or_else = fdb.possible_ports(bridge, names.first_switch, vlan, host)
        if or_else:
            raise ValueError("the switch may or may not know this host here; let it send a frame")
        return Listed(host, vlan, port), bridge

    def script(self, outcome: Listed, code: ScriptCode) -> Iterable[Code]:
        host, vlan = code.address(outcome.host), code.vlan(outcome.vlan)
        yield call("bench.mac_table.lists", host, vlan, f"on={code.address(outcome.on)}")

    def story(self, outcome: Listed, words: Words) -> Iterable[StoryLine]:
        host, table = (
            words.address(outcome.host),
            f"the MAC table of VLAN {words.vlan(outcome.vlan)}",
        )
        if outcome.on:
            yield "Then", f"{table} lists {host} at {words.port(outcome.on)}"
        else:
            yield "Then", f"{table} does not list {host}"

    def effort(self, outcome: Listed, lab: Lab) -> Effort:
        return Effort()


class Flush(Step[None]):
    """Clear the learned addresses by command."""

    flush: Literal["mac_table"]

    def predict(self, context: StepContext) -> tuple[None, oracle.OracleState]:
        return None, fdb.flush(context.bridge, context.names.first_switch)

    def script(self, outcome: None, code: ScriptCode) -> Iterable[Code]:
        yield "bench.mac_table.flush()"

    def story(self, outcome: None, words: Words) -> Iterable[StoryLine]:
        yield "When", "the MAC table is flushed by command"

    def effort(self, outcome: None, lab: Lab) -> Effort:
        return Effort()


@dataclass(frozen=True)
class AgedOut:
    host: Address
    vlan: int
    ageing: int


class AgeOutClaim(Claim[AgedOut]):
    """The host ages out on time. Its cause is the ageing time, with another as `otherwise`."""


class AgeOut(Check[AgedOut, AgeOutClaim]):
    """Wait for a silent host to leave the MAC table: not before the ageing time, nor long after.

    First configure `ageing` (15 s keeps the test short), and then let the host send a frame.
    """

    age_out: AddressText
    vlan: Vlan

    def predict(self, context: StepContext) -> tuple[AgedOut, oracle.OracleState]:
        names, bridge = context.names, context.bridge
        host, vlan = names.address(self.age_out), names.vlan(self.vlan)
        key, learned = (names.first_switch, vlan, host), bridge.of(fdb.LearnedHosts).ports
        if not bridge.config.ageing or None in learned.get(key, fdb.UNKNOWN):
            raise ValueError("first configure `ageing`, and then let this host send a frame")
        return AgedOut(host, vlan, bridge.config.ageing), fdb.age_out(bridge, *key)

    def times(self, outcome: AgedOut) -> object:
        return outcome.ageing

    def script(self, outcome: AgedOut, code: ScriptCode) -> Iterable[Code]:
        yield call("bench.mac_table.ages_out", code.address(outcome.host), code.vlan(outcome.vlan))

    def story(self, outcome: AgedOut, words: Words) -> Iterable[StoryLine]:
        table = f"the MAC table of VLAN {words.vlan(outcome.vlan)}"
        yield "When", f"{words.address(outcome.host)} stays silent"
        yield "Then", f"it leaves {table} after {outcome.ageing} s, and not before"

    def effort(self, outcome: AgedOut, lab: Lab) -> Effort:
        return Effort(seconds=outcome.ageing)


@dataclass(frozen=True)
class MacTableFilled:
    on: Port
    asked_from: Port


class FillMacTableClaim(Claim[MacTableFilled]):
    """The table holds that many hosts."""


class FillMacTable(Check[MacTableFilled, FillMacTableClaim]):
    """Teach the switch as many hosts behind a port as the lab states that it holds, plus `offset`,
    or else so many `hosts`, and reach each from `asked_from`. A third port in the VLAN shows
    floods. It is the last step."""

    needs_cause = False

    fill_mac_table: PortName
    asked_from: PortName
    offset: LimitOffset = 0
    hosts: int | None = Field(None, ge=2, le=200_000)

    def limits(self) -> Mapping[str, int]:
        return {"mac_entries": self.hosts} if self.hosts else {}

    def predict(self, context: StepContext) -> tuple[MacTableFilled, oracle.OracleState]:
        if context.later:
            raise ValueError("filling a table is the last step, as its size is not known here")
        if self.hosts and self.offset:
            raise ValueError("give `hosts` or `offset`, not both")
        on, asker = map(context.names.port, (self.fill_mac_table, self.asked_from))
        return MacTableFilled(on, asker), context.bridge

    def script(self, outcome: MacTableFilled, code: ScriptCode) -> Iterable[Code]:
        ends = f"on={code.address(outcome.on)}", f"asked_from={code.address(outcome.asked_from)}"
        yield call(
            "bench.mac_table.holds", code.limit("mac_entries", self.offset, self.hosts), *ends
        )

    def story(self, outcome: MacTableFilled, words: Words) -> Iterable[StoryLine]:
        hosts = f"{words.limit(self.offset, self.hosts)} hosts"
        yield "When", f"the switch is taught {hosts} on {words.port(outcome.on)}"
        asker = words.port(outcome.asked_from)
        within = " within the limit" if self.offset > 0 else ""
        yield "Then", f"a frame from {asker} reaches each, and none{within} is flooded"

    def effort(self, outcome: MacTableFilled, lab: Lab) -> Effort:
        hosts = self.hosts or lab.under_test[1].profile().limits.get("mac_entries", 0)
        return Effort(entries=2 * hosts if lab.dedicated else 0)
