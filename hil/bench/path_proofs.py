"""After a case, proves the paths that its verdict rests on. The session must be at its baseline."""

from collections.abc import Sequence
from functools import partial

from hil.bench.paths import NO_PROOF, CablePath, lost_on, silent_on, unproved
from hil.bench.probe import Probe
from hil.bench.session import BenchSession
from testbed.config import Trunk


def prove_silences(session: BenchSession, probes: Sequence[Probe]) -> None:
    """Show that each frame got to the switch, and that a wrong copy would have been seen."""
    session.paths.learn_from(probes)
    if missing := _prove(session, silent_on(probes)):
        raise unproved(NO_PROOF, missing)


def prove_losses(session: BenchSession, probe: Probe) -> None:
    """Show that the cables carry the kind of frame that went missing."""
    if missing := _prove(session, lost_on(probe)):
        raise unproved("the bench may have lost the frame", missing)


def prove_captures(session: BenchSession, paths: set[CablePath]) -> None:
    """Show that a capture would have seen what it did not see."""
    if paths and (missing := _prove(session, paths)):
        raise unproved(NO_PROOF, missing)


def _prove(session: BenchSession, paths: set[CablePath]) -> set[CablePath]:
    """Return the paths that cannot be proved. Each of the others is proved once in a run."""
    groups = list(map(session.lab.tester_ports, session.config.switches))
    vlan = session.parking_vlan()

    def try_frames(wanted: set[CablePath]) -> None:
        for ports in groups:
            session.prove_paths(wanted, partial(session.paths.try_frames, wanted, ports, vlan))

    try_frames({path for path in paths if not path.kind.needs_trunks})
    if tagged := {path for path in session.paths.missing(paths) if path.kind.is_tagged}:
        with session.leaving_baseline(*(Trunk(port, [vlan]) for ports in groups for port in ports)):
            try_frames(tagged)
    return session.paths.missing(paths)
