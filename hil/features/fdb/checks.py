"""`bench.mac_table`: what the switch says that it has learned, and how much it can learn."""

from collections.abc import Sequence
from dataclasses import replace

from hil.bench.checks import FeatureChecks
from hil.bench.dry_run import skipped_in_dry_run
from hil.bench.probe import Failure, Probe
from hil.events import Measure
from hil.frames import Address, describe
from testbed.session.switch import Switch
from testbed.vocabulary import UNTAGGED, Port, Tagged

SHOW_SECONDS = 5
# Switches age in sweeps, so an entry may last for up to two periods.
EARLIEST_AGEING, LATEST_AGEING = 0.9, 2.0
PAUSE = 0.6
"""Of the ageing time. A host outlasts one such silence, and two only if it is refreshed."""
ASKER = "02:68:69:6c:01:ff"


class MacTable(FeatureChecks):
    """The checks of the MAC address table."""

    @property
    def _switch(self) -> Switch:
        """In a network, the table is that of the first switch named."""
        session, ports = self._case.session, self._case.ports
        return session.switches[ports[0].switch] if ports else session.switch

    def lists(self, host: Address, vlan: int, on: Port | None) -> None:
        """The table has this host in this VLAN on this port or, with None, not at all."""
        __tracebackhide__ = True
        case, expected = self._case, on.name if on else None
        case.wait_for_learning()
        shown = case.poll(lambda: self._port_of(host, vlan), expected, SHOW_SECONDS)
        subject = f"{describe(host)} in VLAN {vlan}"
        case.log(f"MAC table: {subject} is on {shown or 'no port'}")
        if shown != expected:
            ports = {port.name: case.stable_port_name(port) for port in self._switch.ports}
            case.fail(
                f"the MAC table has {subject} on {shown or 'no port'}; "
                f"expected {expected or 'no entry'}",
                observed=f"the MAC table lists {ports.get(str(shown), 'no port of the lab')}",
            )

    def flush(self) -> None:
        """Make the whole switch forget what it has learned."""
        __tracebackhide__ = True
        self._case.session.scope.require_dedicated("flush the MAC table")
        self._case.settle()
        self._case.session.perform(
            "flush the learned addresses", self._switch.platform.mac_table.flush
        )
        self._case.log("flush the MAC table")

    def ages_out(self, host: Address, vlan: int) -> None:
        """A silent host leaves the table, after the ageing time that the case has set.

        First it sends once more, after a pause, and frames must find it before and after.
        """
        __tracebackhide__ = True
        case = self._case
        if case.config.ageing is None or host not in case.last_heard:
            raise ValueError("first configure Ageing(seconds), and send a frame from this host")
        self._judge_ageing(host, vlan, case.config.ageing)

    def holds(self, count: int, on: Port, asked_from: Port) -> None:
        """From empty, the table learns `count` hosts, and a frame to each leaves its port alone.

        One of the hosts is the one that asks. Only the hosts past the table's size may be flooded.
        """
        __tracebackhide__ = True
        case = self._case
        _, flooded = case.flood_of(asked_from)
        if on not in flooded or len(flooded) < 2:
            raise ValueError("both ports must share a VLAN, with a third to show any flooding")
        self.flush()
        description = f"teach the switch {count} addresses, and flush them"
        case.session.perform(description, lambda: self._fill(count, on, asked_from))

    @skipped_in_dry_run
    def _judge_ageing(self, host: Address, vlan: int, ageing: int) -> None:
        __tracebackhide__ = True
        case, clock = self._case, self._case.session.data_plane
        case.wait_for_learning()
        self._outlasts_pauses(host, vlan, PAUSE * ageing)
        _, last_sent = case.last_heard[host]
        subject = f"{describe(host)}, with an ageing time of {ageing} s,"
        while clock.now() < last_sent + ageing * LATEST_AGEING + SHOW_SECONDS:
            if self._port_of(host, vlan) is None:
                break
            clock.skip(ageing / 20)
        else:
            case.fail(
                f"{subject} is still listed after {clock.now() - last_sent:.0f} s", "never aged"
            )
            return
        silent = clock.now() - last_sent
        case.measure("ageing", Measure(silent, "s"))
        case.log(f"{subject} left the table after {silent:.0f} s")
        if silent < ageing * EARLIEST_AGEING:
            case.fail(f"{subject} left the table after {silent:.0f} s", "aged early")
        self._switch.platform.mac_table.catch_up()

    def _fill(self, count: int, on: Port, asked_from: Port) -> None:
        __tracebackhide__ = True
        case = self._case
        (hello, to_others), (question, flooded) = case.flood_of(on), case.flood_of(asked_from)
        hosts = [(0x0A68696C0000 + index).to_bytes(6).hex(":") for index in range(count - 1)]
        case.send(asked_from, question, "the host that asks").arrives(flooded)
        for number, host in enumerate(hosts, 2):
            frame, origin = replace(hello, source=host), f"host {number} of {count}"
            case.send(on, frame, origin, logged=False).arrives(to_others)
        must_fit = min(count, case.session.profile.limits.get("mac_entries", count))
        direct, first = {on: flooded[on]}, len(case.probes)
        try:
            for number, host in enumerate(hosts, 2):
                frame, origin = replace(question, to=host), f"host {number} of {count}"
                case.send(asked_from, frame, origin, logged=False).arrives(direct, flooded)
            case.settle()
        except Failure:
            self._count_known(case.probes[first:], on, must_fit, is_short=True)
            case.judge()
            raise
        self.flush()  # A full table could learn nothing in the next case.
        if self._count_known(case.probes[first:], on, must_fit) < must_fit:
            for probe in case.probes[first:]:
                probe.allowed = [direct]
            case.settle()

    def _count_known(
        self, questions: Sequence[Probe], on: Port, must_fit: int, is_short: bool = False
    ) -> int:
        """Count the hosts that were reached without flooding, and the one that asks."""
        known = Measure(1 + sum(probe.sent.seen.keys() == {on} for probe in questions), "hosts")
        text = f"the MAC table held {known}"
        if is_short or known.value < must_fit:
            self._case.fall_short("MAC table", known, f"{text}; {must_fit} should fit")
        else:
            self._case.measure("MAC table", known)
        self._case.log(f"{text}, of {len(questions) + 1} that were sought")
        return int(known.value)

    def _outlasts_pauses(self, host: Address, vlan: int, pause: float) -> None:
        """Show by frames that the host stays known. Forwarding may forget one that is listed."""
        __tracebackhide__ = True
        case, data_plane, config = self._case, self._case.session.data_plane, self._case.config
        port, last_sent = case.last_heard[host]
        floods = {
            member: case.flood_of(member, UNTAGGED if mode.native == vlan else Tagged(vlan))
            for member, mode in config.ports.items()
            if config.carries(member, vlan)
        }
        is_plain = not (config.acls or config.stp or config.static_macs or config.others)
        has_room = port in floods and len(floods) >= 3 and not config.switches[1:]
        if not (is_plain and has_room) or data_plane.now() > last_sent + pause:
            return  # Frames could not tell a known host from an unknown one.
        asker = next(member for member in floods if member != port)
        (hello, to_others), (question, flooded) = floods[port], floods[asker]
        for is_last in False, True:
            data_plane.skip(max(case.last_heard[host][1] + pause - data_plane.now(), 0))
            case.wait_for_learning()
            frame = replace(question, to=host, source=ASKER)
            case.send(asker, frame, f"a pause of {pause:.0f} s").arrives({port: flooded[port]})
            if not is_last:
                case.send(port, replace(hello, source=host), "the end of a pause").arrives(
                    to_others
                )
                case.wait_for_learning()

    def _port_of(self, host: Address, vlan: int) -> str | None:
        return self._switch.platform.mac_table.entries(vlan).get(
            self._case.session.data_plane.mac(self._case.name, host)
        )
