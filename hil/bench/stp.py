"""`bench.stp`: playing neighbour bridges, and watching the tree form."""

from collections.abc import Iterator, Mapping

from hil.bench.bpdu_codec import Advertised, decode, encode, is_from_tester, port_number
from hil.bench.case import Case
from hil.bpdu import Bpdu
from hil.events import Measure, Row, Transition
from testbed.stp import HELLO, SpanningTree, Standing, State
from testbed.vocabulary import Port

TOLERANCE = 1.5
"""Seconds either way. Protocol timers tick once a second."""
POLL = 0.25
# In 802.1D a port may stop at any time, but starts to forward only step by step.
COMES_AFTER: dict[State, State] = {"learning": "listening", "forwarding": "learning"}
RAPID_NAMES = {"disabled": "discarding", "blocking": "discarding"}


class Stp:
    def __init__(self, case: Case) -> None:
        self._case = case
        self._wire = case.rig.wire
        self._last_seen: Mapping[Port, Standing] = {}
        self._last_asked = 0.0
        self._numbered: dict[tuple[str, int], Port] = {}

    def hears(self, port: Port, said: Bpdu | Port | None) -> None:
        """A neighbour on this port sends a BPDU now, and every hello time. None silences it.

        Given another port, this one hears that port's BPDUs, as if they shared a hub.
        """
        __tracebackhide__ = True
        case = self._case
        if port not in case.config.stp_ports or port in case.config.peers:
            raise ValueError(f"{port} is no tester port in the tree; configure StpPort(port) first")
        case.settle()
        data = None
        if isinstance(said, Bpdu):
            proposal = self._await_any(port) if said.purpose == "agreement" else b""
            data = encode(said, self._tree.mode == "rstp" and not said.legacy, proposal)
        with case.changing():
            self._wire.say(port, said if isinstance(said, Port) else data, HELLO)
        case.log(f"{port} hears {said or 'nothing'}")

    def reaches(
        self, standings: Mapping[Port, Standing], *, after: float = 0, within: float
    ) -> None:
        """The ports take these roles and states, this many seconds from the last change."""
        __tracebackhide__ = True
        case = self._case
        began, ended = case.last_change
        deadline = ended + within + TOLERANCE
        for shown, asked in self._watch():
            if standings.items() <= shown.items():
                break
            if asked > deadline:  # So a slow reply is never taken for a slow switch.
                self._fail(f"after {within} s and more", standings, shown)
                return
        took = self._wire.now() - began
        case.log(f"{self._describe(standings)} after {took:.1f} s")
        case.measure(f"until {self._portable(standings)}", Measure(took, "s"))
        if took < after - TOLERANCE:
            message = f"{self._describe(standings)} after {took:.1f} s; expected {after} s or more"
            case.fail(message, observed=f"{self._portable(standings)} too soon")
        self._note(standings)

    def stays(self, standings: Mapping[Port, Standing]) -> None:
        """The ports keep these roles and states for longer than a hello time."""
        __tracebackhide__ = True
        until = self._wire.now() + HELLO + TOLERANCE
        for shown, asked in self._watch():
            if not standings.items() <= shown.items():
                self._fail("when nothing should change", standings, shown)
                return
            if asked > until:
                break
        self._case.log(f"{self._describe(standings)}, unchanged")
        self._note(standings)

    def advertises(
        self, port: Port, *, root: int | None, cost: int, legacy: bool, **flags: bool
    ) -> None:
        """Since the last change, or within two hellos, the port sends such a BPDU.

        `root` is a priority, or None for the switch. Flags: `acknowledges`, `agrees`, `proposes`,
        `forwards`, `changes`.
        """
        __tracebackhide__ = True
        case, wanted = self._case, Advertised(root, cost, legacy, **flags)
        for _ in self._polls(2 * HELLO + POLL):
            seen = [decode(data) for data in self._wire.bpdus(port, since=case.last_change[0])]
            if any(one and one.satisfies(wanted) for one in seen):
                case.log(f"{port} sends {wanted}")
                self._speaks_for_itself(port)
                return
        last = next(filter(None, reversed(seen)), "no sound BPDU")
        case.fail(f"{port} sends {last}; expected {wanted}", f"{case.portable(port)} sends {last}")

    def advertises_nothing(self, port: Port) -> None:
        """For longer than a hello time, the port sends no configuration BPDU."""
        __tracebackhide__ = True
        case, since = self._case, self._wire.now() + POLL  # One may be on its way.
        self._wire.skip(HELLO + 2 * POLL)
        for sent in filter(None, map(decode, self._wire.bpdus(port, since))):
            case.fail(f"{port} sends {sent}; expected none", f"{case.portable(port)} sends")
            return
        case.log(f"{port} sends no BPDU")

    @property
    def _tree(self) -> SpanningTree:
        if self._case.config.stp is None:
            raise ValueError("configure SpanningTree(vlan, mode) first")
        return self._case.config.stp

    def _speaks_for_itself(self, port: Port) -> None:
        """It relays no neighbour's BPDU, and takes no other port's number."""
        __tracebackhide__ = True
        case, sent = self._case, self._wire.bpdus(port, since=self._case.last_change[0])
        if any(map(is_from_tester, sent)):
            case.fail(f"{port} relays a neighbour's BPDU", f"{case.portable(port)} relays a BPDU")
            return
        number = port_number(next(filter(decode, reversed(sent))))
        if (other := self._numbered.setdefault((port.switch, number), port)) != port:
            case.fail(f"{other} and {port} both send as port {number}", "two ports of one number")

    def _await_any(self, port: Port) -> bytes:
        __tracebackhide__ = True
        for _ in self._polls(2 * HELLO):
            for data in self._wire.bpdus(port, since=self._case.last_change[0]):
                if decode(data):
                    return data
        self._case.fail(f"{port} sends no BPDU to agree with", "no proposal")
        return b""

    def _polls(self, seconds: float) -> Iterator[None]:
        deadline = self._wire.now() + seconds
        yield
        while self._wire.now() < deadline:
            self._wire.skip(POLL)
            yield

    def _watch(self) -> Iterator[tuple[Mapping[Port, Standing], float]]:
        """Yield what the switches show, and when they were asked."""
        case, tree = self._case, self._tree
        case.settle()
        while True:
            asked = self._wire.now()
            shown = {
                # 802.1D has no backup role, though some switches show one.
                port: ("alternate" if (role, tree.mode) == ("backup", "stp") else role, state)
                for name in case.config.switches
                for port, (role, state) in case.rig.switches[name]
                .platform.stp.standings(tree)
                .items()
            }
            case.polls.append((asked, {port: shown[port] for port in case.config.stp_ports}))
            for port in case.config.stp_ports:
                if port in self._last_seen:
                    self._follow(port, self._last_seen[port], shown[port])
            self._last_seen, self._last_asked = shown, asked
            yield shown, asked
            self._wire.skip(POLL)

    def _follow(self, port: Port, old: Standing, new: Standing) -> None:
        """Record the transitions of a port, and fail one that skips a state."""
        __tracebackhide__ = True
        mode, (old_role, old_state), (new_role, new_state) = self._tree.mode, old, new
        closely_watched = self._wire.now() - self._last_asked < HELLO
        was_at_rest = old_state == "forwarding" or old_role not in ("root", "designated")
        if not closely_watched and (not was_at_rest or new_state in COMES_AFTER):
            return  # It may have passed through other states unseen.
        states = [RAPID_NAMES.get(s, s) if mode == "rstp" else s for s in (old_state, new_state)]
        for machine, (before, after) in ("role", (old_role, new_role)), ("state", states):
            if before != after:
                self._case.transitions[Transition(f"{mode}_{machine}", before, after)] = None
        skipped = old_state not in (new_state, COMES_AFTER.get(new_state, old_state))
        if mode == "stp" and closely_watched and skipped:
            steps = f"{old_state} straight to {new_state}"
            self._case.fail(f"{port} went from {steps}", observed=steps)

    def _note(self, standings: Mapping[Port, Standing]) -> None:
        self._case.seen_blocked |= {
            p for p, (_, state) in standings.items() if state != "forwarding"
        }
        self._case.rig.catch_up()

    def _fail(
        self, when: str, wanted: Mapping[Port, Standing], shown: Mapping[Port, Standing]
    ) -> None:
        __tracebackhide__ = True
        seen = {port: shown[port] for port in wanted}
        message = f"{when}, {self._describe(seen)}; expected {self._describe(wanted)}"
        rows = [
            Row(
                port=port,
                configured=self._case.config.describe(port),
                expected=" ".join(wanted[port]),
                seen=" ".join(how),
                fault=""
                if how == wanted[port]
                else f"wrong {'role' if how[1] == wanted[port][1] else 'state'}",
            )
            for port, how in seen.items()
        ]
        self._case.fail(message, self._portable(seen), rows)

    def _describe(self, standings: Mapping[Port, Standing]) -> str:
        name = self._case.config.name
        return ", ".join(f"{name(port)} is {' '.join(how)}" for port, how in standings.items())

    def _portable(self, standings: Mapping[Port, Standing]) -> str:
        return ", ".join(
            f"{self._case.portable(p)} {' '.join(how)}" for p, how in standings.items()
        )
