"""One case as it runs: what it has reserved, set and sent, and whether the switch was right."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from hil import oracle
from hil.bench.diagnosis import Unproved
from hil.bench.path_proofs import prove_bpdus, prove_losses, prove_silences
from hil.bench.paths import BPDU, CablePath, Way
from hil.bench.probe import (
    Failure,
    Probe,
    compared,
    describe_copies,
    failure_table,
    has_arrived,
    is_right,
)
from hil.bench.session import BenchSession
from hil.events import ExpectedWindow, Measure, PortRow, PortTransition
from hil.frames import Address, Delivery, Frame, broadcast
from testbed.acl import RemoveAcl
from testbed.config import Access, Config, Link, PortMode
from testbed.errors import BenchError, Lacking, abridged
from testbed.profile import Deviation
from testbed.stp import SpanningTree, Standing
from testbed.vocabulary import UNTAGGED, Port, Tagged, Tagging

LOGGED_LINES = 40


class Case:
    def __init__(
        self,
        session: BenchSession,
        name: str,
        deviation: Deviation | None,
        log: Callable[[str], None],
    ) -> None:
        self.session = session
        self.name = name
        self.ports: list[Port] = []
        self.vlans: dict[int, str] = {}
        """Each reserved id, and what it is called in a way that holds on any lab."""
        self.config = Config(peers=session.links.peers)
        self.last_heard: dict[Address, tuple[Port, float]] = {}
        """Where and when each host last spoke."""
        self.last_change = (0.0, 0.0)
        """When it began and when it was done."""
        self.seen_blocked: set[Port] = set()
        """Silence from these ports needs no other proof."""
        self.transitions: dict[PortTransition, None] = {}
        """Those that ports were seen to make, in order."""
        self.unchecked: dict[object, str] = {}
        """What the test has begun and has yet to check, with what to say if it never does."""
        self.probes: list[Probe] = []
        self.polls: list[tuple[float, Mapping[Port, Standing]]] = []
        """What spanning tree showed, each time that it was asked."""
        self.windows: list[ExpectedWindow] = []
        """What was expected of spanning tree, on the bench's clock."""
        self.measures: dict[str, Measure] = {}
        self.bpdu_paths: set[CablePath] = set()
        """Where a lost BPDU would go unnoticed."""
        self.last_tree: SpanningTree | None = None
        self._log = log
        self._deviation = deviation
        self._headline = ""
        self._errors: list[BenchError] = []
        self._has_steps = self._is_finished = False
        self._failures: list[Failure] = []
        self._logged: list[tuple[Probe, str]] = []
        self._just_heard: set[Address] = set()
        session.is_proved = False

    def log(self, step: str) -> None:
        """Record something that the case did to the switch, or read from it."""
        self._has_steps = True
        self._log(step)

    @contextmanager
    def keeping_errors(self) -> Iterator[None]:
        """A bench error inside counts for the verdict, even if the test catches it."""
        __tracebackhide__ = True
        try:
            yield
        except BenchError as error:
            self._errors.append(error)
            raise

    def reserve_vlan(self, vlan: int) -> None:
        if vlan not in self.session.free_vlans:
            raise Lacking(f"needs VLAN {vlan!r}, which is in use, reserved or not in the lab file")
        self.vlans.setdefault(vlan, str(vlan))

    def complete(self, config: Config) -> Config:
        """Return the whole switch's configuration for this one of the case's."""
        for vlan in sorted(config.vlans):
            self.reserve_vlan(vlan)
        return self.session.with_idle_ports_parked(config, self.vlans)

    @contextmanager
    def changing(self) -> Iterator[None]:
        began = self.session.data_plane.now()
        yield
        self.last_change = began, self.session.data_plane.now()

    def apply(self, config: Config) -> None:
        __tracebackhide__ = True
        self.settle()
        # Only a change of ACLs has to be hitless, which takes frames while it is being made.
        is_hitless = replace(config, acls={}) == replace(self.config, acls={})
        try:
            with (
                self.changing(),
                self.session.data_plane.keeping_up() if is_hitless else nullcontext(),
            ):
                commands = self.session.configure(self.complete(config))
        except Failure as failure:
            self._failures.append(failure)
            raise
        self._has_steps |= config != self.config
        self.config, self.last_tree = config, config.stp or self.last_tree
        if commands:
            more = len(commands) - LOGGED_LINES
            shown = [*map(abridged, commands[:LOGGED_LINES]), *[f"and {more} more"] * (more > 0)]
            self.log("\n  ".join(["configure", *shown]))

    def send(self, port: Port, frame: Frame, origin: str, *, logged: bool = True) -> Probe:
        __tracebackhide__ = True
        source = frame.source or port
        has_moved = source in self.last_heard and self.last_heard[source][0] != port
        if has_moved or frame.to in self._just_heard:
            self.wait_for_learning()
        probe = self.launch(port, frame, origin)
        if logged:
            probe.watch = self._watch_and_log
        return probe

    def launch(self, port: Port, frame: Frame, origin: str) -> Probe:
        """Send a frame at once, whatever the switch has yet to learn."""
        self.config.require_tester(port)
        if isinstance(frame.tag, Tagged) and (reason := self.session.lacks_vlans([port.switch])):
            raise Lacking(reason)
        sent = self.session.data_plane.send(self.name, port, frame)
        self.last_heard[frame.source or port] = port, self.session.data_plane.now()
        self._just_heard.add(frame.source or port)
        self.probes.append(Probe(port, frame, self.session.config, origin, sent, self._watch))
        return self.probes[-1]

    def flood_of(self, port: Port, tag: Tagging | None = None) -> tuple[Frame, Delivery]:
        """Return a broadcast into a port, and where it goes if no ACL or tree stops it."""
        config = self.session.config.changed(RemoveAcl(port))
        if (mode := config.mode(port)) is None:
            raise ValueError(f"{port} is in no VLAN")
        frame = broadcast(tag or (UNTAGGED if mode.native else Tagged(min(mode.vlans))))
        return frame, oracle.flood(config, port, frame)

    def wait_for_learning(self) -> None:
        """A switch takes a moment to learn where a host is."""
        __tracebackhide__ = True
        self.settle()
        self.session.catch_up()
        self._just_heard.clear()

    def settle(self) -> None:
        """Give every probe so far its quiet window, and its verdict."""
        __tracebackhide__ = True
        for probe in self.probes:
            if not probe.allowed:
                raise BenchError(
                    f"the frame sent at {probe.origin} is never checked; "
                    "follow it with .arrives() or .is_dropped()"
                )
        self.session.data_plane.close_window()
        self.judge()

    def rely_on_bpdus(self, way: Way, *ports: Port) -> None:
        """The verdict holds only if BPDUs are shown to pass this way on these ports."""
        self.bpdu_paths.update(CablePath(p, way, BPDU) for p in ports if p not in self.config.peers)

    def note_standings(self, standings: Mapping[Port, Standing]) -> None:
        """Keep what it proves that the ports were seen in these roles and states."""
        self.seen_blocked |= {p for p, (_, state) in standings.items() if state != "forwarding"}
        self.session.paths.learn_from_roles(standings)

    def measure(self, name: str, measure: Measure) -> None:
        """Keep a timing or a capacity, under a name that another run would give it too."""
        if name in self.measures:
            name += f" ({sum(other.startswith(name) for other in self.measures) + 1})"
        self.measures[name] = measure._replace(value=round(measure.value, 2))

    def fall_short(self, name: str, fitted: Measure, headline: str) -> None:
        """Keep how much did fit, and put that first in the failure of a capacity check."""
        self.measure(name, fitted)
        self._headline = headline

    def fail(
        self, message: str, observed: str, rows: Sequence[PortRow] = (), *, is_certain: bool = False
    ) -> None:
        """Fail the case for good, unless this is its known deviation."""
        __tracebackhide__ = True
        self._failures.append(Failure(message, observed, rows, is_certain=is_certain))
        self.judge()

    def finish(self) -> None:
        """Complete the checks of a test that ran to its end."""
        __tracebackhide__ = True
        if kept := self.outcome(None):
            raise kept
        with self.keeping_errors():
            self._require_all_checked()
            if not self._has_steps:
                raise BenchError(
                    "nothing was checked: the test takes `bench`, "
                    "and never configures, sends to or reads the switch"
                )
            self._control_silent_probes()
        if self._deviation and not self.deviated:
            raise Failure(
                f"the known deviation ({'; '.join(self._deviation.observed)}) was not seen; "
                "if it is fixed, set it to null under `deviations:` in the lab file",
                observed="no deviation",
            )
        self._is_finished = True

    def close(self) -> None:
        """End the case however its test ended, and prove the paths that its verdict rests on."""
        __tracebackhide__ = True
        with self.keeping_errors():
            try:
                if self._is_finished:  # A fixture may have gone on since.
                    self._require_all_checked()
                else:
                    self.session.data_plane.close_window()
            finally:
                self.session.prove_cables()
            failure, tree = self.failure(), self.last_tree
            if self._is_finished:
                prove_silences(self.session, self.probes)
                if tree:
                    prove_bpdus(self.session, self.bpdu_paths, tree.mode)
            elif failure and failure.probe and not failure.is_certain:
                prove_losses(self.session, failure.probe)

    def run(self, test: Callable[[], None]) -> Failure | None:
        """Take a test through the case's whole life, and return how the switch failed, if so."""
        failure = None
        try:
            test()
            self.finish()
        except Failure as raised:
            failure = raised
        try:
            self.close()
        except (Failure, BenchError):
            if not self.has_failed:
                raise
            return failure or self.failure()
        return failure

    def outcome(self, raised: BaseException | None) -> BaseException | None:
        """Return what decides the verdict. What the bench saw outranks how the test ended."""
        return self.failure() if self.has_failed else next(iter(self._errors), raised)

    @property
    def has_failed(self) -> bool:
        """Whether there is a failure that no trouble of the bench could explain."""
        if not (failure := self.failure()):
            return False
        ports = {*self.ports, *self.config.ports}
        if failure.probe:
            ports = {failure.probe.port, *(row.port for row in failure.rows if row.fault)}
        return failure.is_certain or all(
            isinstance(error, Unproved) and error.suspects.isdisjoint(ports)
            for error in self._errors
        )

    @property
    def deviated(self) -> bool:
        """Whether the known deviation of this case was seen."""
        seen = {failure.observed for failure in self._all_failures()}
        return self._deviation is not None and seen.issuperset(self._deviation.observed)

    def failure(self) -> Failure | None:
        """Return the first unexcused failure. A frame that turns up late can still make one."""
        failure = next((one for one in self._all_failures() if not self._is_known(one)), None)
        return failure.headed(self._headline) if failure and self._headline else failure

    def judge(self) -> None:
        """Raise the case's failure, if it has one."""
        __tracebackhide__ = True
        if failure := self.failure():
            raise failure

    def first_failure(self) -> Failure | None:
        """Return that or, failing it, the first that the known deviation excuses."""
        return self.failure() or next(self._all_failures(), None)

    def log_latecomers(self) -> None:
        """A probe is logged before its quiet window, in which more copies may turn up."""
        logged, self._logged = self._logged, []
        for probe, then in logged:
            self._logged.append((probe, now := describe_copies(probe, probe.config.name)))
            if now != then:
                self.log(f"in the end, {probe}: seen {now}")

    def stable_port_name(self, port: Port) -> str:
        """Name a port by the order in which the case reserved it."""
        return f"port {self.ports.index(port) + 1}" if port in self.ports else "idle port"

    def _require_all_checked(self) -> None:
        __tracebackhide__ = True
        for complaint in self.unchecked.values():
            raise BenchError(complaint)
        self.settle()

    def _watch(self, probe: Probe) -> None:
        __tracebackhide__ = True
        data_plane = self.session.data_plane
        with self.keeping_errors():
            data_plane.wait_for(lambda: has_arrived(probe))
            data_plane.open_window()
            if {} in probe.allowed and any(probe.allowed):
                # Nothing was awaited, and the next frame must not overtake this one.
                data_plane.close_window()
            if not is_right(probe):
                data_plane.close_window()  # So that the table is whole.
                self.judge()

    def _watch_and_log(self, probe: Probe) -> None:
        __tracebackhide__ = True
        try:
            self._watch(probe)
        finally:
            self._logged.append((probe, seen := describe_copies(probe, probe.config.name)))
            self.log(f"{probe}: seen {seen}")

    def _control_silent_probes(self) -> None:
        """A port that drops everything would pass any negative probe, so show that it does not."""
        __tracebackhide__ = True
        passed: dict[PortMode, bool] = {}
        for probe in self.probes:
            if (mode := probe.config.mode(probe.port)) and not self._is_explained(probe):
                passed[mode] = passed.get(mode, False) or bool(probe.sent.seen)
        for mode in [mode for mode, has_control in passed.items() if not has_control]:
            port, vlan = mode.port, mode.native or min(mode.vlans)
            witness = [p for p in self.session.lab.tester_ports(port.switch) if p != port][-1]
            unhindered = RemoveAcl(port), Link(port, up=True), Link(witness, up=True)
            self.session.data_plane.stop_senders()
            apart = self.config.shut | self.config.peers.keys() & self.config.ports.keys()
            plain = replace(self.config, stp=None, stp_ports={}, shut=apart)
            self.apply(plain.changed(mode, Access(witness, vlan), *unhindered))
            frame, delivery = self.flood_of(port)
            self.send(port, frame, "the end, to control a dropped frame").arrives(delivery)
            self.settle()

    def _is_explained(self, probe: Probe) -> bool:
        """Whether every way in or out was a port that was seen to be stopped."""
        others = probe.config.stp_ports.keys() - {probe.port}
        return probe.port in self.seen_blocked or bool(others and others <= self.seen_blocked)

    def _all_failures(self) -> Iterator[Failure]:
        yield from self._failures
        for number, probe in enumerate(self.probes, 1):
            if probe.allowed and not is_right(probe):
                seen = re.sub(
                    r"(?<=tagged )\d+",
                    lambda vlan: self.vlans.get(int(vlan[0]), vlan[0]),
                    describe_copies(probe, self.stable_port_name),
                )
                rows = compared(probe, self.ports)
                table, observed = failure_table(probe, rows), f"frame {number}: {seen}"
                is_certain = any(row.fault not in ("", "missing") for row in rows)
                yield Failure(table, observed, rows, probe, is_certain=is_certain)

    def _is_known(self, failure: Failure) -> bool:
        return self._deviation is not None and failure.observed in self._deviation.observed
