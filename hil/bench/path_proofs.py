"""After a case, proves the paths that its verdict rests on. The session must be at its baseline."""

from collections.abc import Sequence

from hil.bench.paths import CablePath, lost_on, silent_on, unproved
from hil.bench.probe import Probe
from hil.bench.session import BenchSession
from testbed.config import Trunk
from testbed.stp import Mode, SpanningTree, StpPort

NO_PROOF = "silence proves nothing"


def prove_silences(session: BenchSession, probes: Sequence[Probe]) -> None:
    """Show that each frame got to the switch, and that a wrong copy would have been seen."""
    session.paths.learn_from(probes)
    if missing := _prove(session, silent_on(probes)):
        raise unproved(NO_PROOF, missing)


def prove_losses(session: BenchSession, probe: Probe) -> None:
    """Show that the cables carry the kind of frame that went missing."""
    if missing := _prove(session, lost_on(probe)):
        raise unproved("the bench may have lost the frame", missing)


def prove_bpdus(session: BenchSession, paths: set[CablePath], mode: Mode) -> None:
    """Show that BPDUs pass, where a case saw none come out or saw none take effect."""
    if not (ports := sorted({path.port for path in session.paths.missing(paths)}, key=str)):
        return
    tree = SpanningTree(session.parking_vlan(), mode)
    with session.leaving_baseline(tree, *map(StpPort, ports)):
        session.paths.try_bpdus(paths, tree, session.switches)
    if missing := session.paths.missing(paths):
        raise unproved(NO_PROOF, missing)


def _prove(session: BenchSession, paths: set[CablePath]) -> set[CablePath]:
    """Return those that cannot be proved. Each of the others is proved once in a run."""
    groups, vlan = (
        list(map(session.lab.tester_ports, session.config.switches)),
        session.parking_vlan(),
    )
    for ports in groups:
        session.paths.try_frames(
            {path for path in paths if not path.kind.needs_trunks}, ports, vlan
        )
    if tagged := {path for path in session.paths.missing(paths) if path.kind.is_tagged}:
        with session.leaving_baseline(*(Trunk(port, [vlan]) for ports in groups for port in ports)):
            for ports in groups:
                session.paths.try_frames(tagged, ports, vlan)
    return session.paths.missing(paths)
