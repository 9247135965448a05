"""Says what is known, and what is only suspected, when ports do not carry frames."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import permutations

from hil.bench.data_plane import DataPlane
from hil.frames import unicast
from testbed.errors import BenchError, Lacking
from testbed.session.switch import Switch
from testbed.vocabulary import Cable, Port


class Unproved(BenchError):
    """A proof of the cables has failed, for which the switch may be to blame."""

    def __init__(self, message: str, suspects: Iterable[Port] = ()) -> None:
        super().__init__(message)
        self.suspects = frozenset(suspects)
        """The ports whose cables are the likeliest cause."""


def no_forwarding(
    switches: Mapping[str, Switch], waiting: Mapping[Port, str], seconds: int
) -> Unproved:
    """Explain ports that the switch shows as not forwarding, each with its reason."""
    reasons = "; ".join(f"{port}: {reason}" for port, reason in waiting.items())
    return _shut_by_switch(switches, waiting) or Unproved(
        f"still not forwarding after {seconds} s: {reasons}", waiting
    )


def no_frames(
    data_plane: DataPlane,
    switches: Mapping[str, Switch],
    vlan: int,
    case: str,
    ports: Sequence[Port],
    dead: Sequence[Port],
    across: Cable | None,
) -> Unproved:
    """Explain the `dead` ports, after a broadcast of `case` was sent into each of the `ports`."""
    if shut := _shut_by_switch(switches, [*dead, *(across or ())]):
        return shut
    tables = mac_tables(switches, _switches(dead), vlan)
    readable = [port for port in dead if port.switch in tables]
    learned = [port for port in readable if data_plane.mac(case, port) in tables[port.switch]]
    sound = [port for port in ports if port not in dead]
    cleared = _carrying_unicast(data_plane, case, [*dead, *sound[:2]])
    # One cable takes out one port, or both of two. Only the switch is common to more.
    is_general = not (across or sound) and (len(dead) > 2 or learned == dead)
    suspects = [] if is_general else [port for port in dead if port not in cleared]
    facts = {
        "with all ports in one VLAN, broadcasts do not pass both ways on": across or dead,
        "they do pass on": sound,
        "unicast frames pass both ways on": [port for port in dead if port in cleared],
        "the switch has learned the tester's address on": learned,
        "the switch has learned nothing on": [port for port in readable if port not in learned],
    }
    known = "".join(f"\n  known: {fact} {listed(on)}" for fact, on in facts.items() if on)
    if suspects:
        return Unproved(
            f"dead cable on {listed(across or suspects)}: this is suspected, "
            f"and a switch that stops forwarding there would look the same{known}",
            [*suspects, *(across or ())],
        )
    other = "" if learned else ", or else the tester as a whole"
    heading = f"the baseline does not forward on {listed(across or dead)}"
    return Unproved(f"{heading}{known}\n  suspected: the switch{other}")


def mac_tables(
    switches: Mapping[str, Switch], names: Iterable[str], vlan: int
) -> dict[str, Mapping[str, str]]:
    """Read a VLAN's MAC table on each of the named switches that has a driver for it."""
    tables = {}
    for name in names:
        with suppress(Lacking):
            tables[name] = switches[name].platform.mac_table.entries(vlan)
    return tables


def listed(ports: Iterable[Port]) -> str:
    return ", ".join(map(str, ports))


def _switches(ports: Iterable[Port]) -> list[str]:
    return sorted({port.switch for port in ports})


def _shut_by_switch(switches: Mapping[str, Switch], ports: Collection[Port]) -> Unproved | None:
    """Explain those of these ports that show as shut, although the bench set them to be up."""
    shut = {}
    for name in _switches(ports):
        platform = switches[name].platform
        troubles = platform.port_problems()
        enabled: Mapping[Port, bool] = {}
        with suppress(Lacking):  # The driver of links is optional.
            enabled = platform.links.enabled()
        for port in ports:
            trouble = troubles.get(port, "")
            if not enabled.get(port, True) or "error-disabled" in trouble:
                shut[port] = trouble or "it is shut"
    if not shut:
        return None
    known = "".join(f"\n  known: {port}: {trouble}" for port, trouble in shut.items())
    return Unproved(
        f"the switch has shut {listed(shut)}, which the bench did not ask for{known}\n"
        "  suspected: a fault of the switch, one of its guards, or someone else's command",
        [port for port in ports if port not in shut],
    )


def _carrying_unicast(data_plane: DataPlane, case: str, ports: Sequence[Port]) -> set[Port]:
    """Return the ports that frames to known hosts go into and come out of."""
    pairs = [(a, b) for a, b in permutations(ports, 2) if {a, b} & set(ports[-2:])]
    seen = {(into, out): data_plane.send(case, into, unicast(out)).seen for into, out in pairs}
    data_plane.wait_for(lambda: all(out in seen[into, out] for into, out in pairs))
    passed = [(into, out) for into, out in pairs if out in seen[into, out]]
    return {into for into, _ in passed} & {out for _, out in passed}
