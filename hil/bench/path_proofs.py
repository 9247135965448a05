"""After a case, proves the paths that its verdict rests on. The rig must be at its baseline."""

from collections.abc import Sequence

from hil.bench.paths import CablePath, lost_on, silent_on, unproved
from hil.bench.probe import Probe
from hil.bench.session import BenchSession
from testbed.config import Trunk
from testbed.stp import Mode, SpanningTree, StpPort

NO_PROOF = "silence proves nothing"


def prove_silences(rig: BenchSession, probes: Sequence[Probe]) -> None:
    """Show that each frame got to the switch, and that a wrong copy would have been seen."""
    rig.paths.learn_from(probes)
    if missing := _prove(rig, silent_on(probes)):
        raise unproved(NO_PROOF, missing)


def prove_losses(rig: BenchSession, probe: Probe) -> None:
    """Show that the cables carry the kind of frame that went missing."""
    if missing := _prove(rig, lost_on(probe)):
        raise unproved("the bench may have lost the frame", missing)


def prove_bpdus(rig: BenchSession, paths: set[CablePath], mode: Mode) -> None:
    """Show that BPDUs pass, where a case saw none come out or saw none take effect."""
    if not (ports := sorted({path.port for path in rig.paths.missing(paths)}, key=str)):
        return
    tree = SpanningTree(rig.parking_vlan(), mode)
    with rig.leaving_baseline(tree, *map(StpPort, ports)):
        rig.paths.try_bpdus(paths, tree, rig.switches)
    if missing := rig.paths.missing(paths):
        raise unproved(NO_PROOF, missing)


def _prove(rig: BenchSession, paths: set[CablePath]) -> set[CablePath]:
    """Return those that cannot be proved. Each of the others is proved once in a run."""
    groups, vlan = list(map(rig.lab.tester_ports, rig.config.switches)), rig.parking_vlan()
    for ports in groups:
        rig.paths.try_frames({path for path in paths if not path.kind.needs_trunks}, ports, vlan)
    if tagged := {path for path in rig.paths.missing(paths) if path.kind.is_tagged}:
        with rig.leaving_baseline(*(Trunk(port, [vlan]) for ports in groups for port in ports)):
            for ports in groups:
                rig.paths.try_frames(tagged, ports, vlan)
    return rig.paths.missing(paths)
