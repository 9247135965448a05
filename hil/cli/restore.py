"""`hil restore`: undoes an interrupted run, or says where there is one."""

from hil.events import printable
from hil.results import Exit
from testbed.lab import load_lab
from testbed.safety.journal import open_journals
from testbed.session.lab_session import LabSession
from testbed.session.opening import open_connections


def restore(lab_name: str, force: bool) -> Exit:
    lab = load_lab(lab_name)
    with open_connections(lab) as connections:
        lab_session = LabSession(lab, connections)
        lab_session.recover(force)
    lines = lab_session.notes or [f"this account has no interrupted run on the lab {lab.name}"]
    if others := [f"  {journal}" for journal in open_journals()]:
        lines = [
            *(lab_session.notes or [f"nothing is restored: no journal matches the lab {lab.name}"]),
            "These journals of this account are open:",
            *others,
            "For each, run `hil restore --lab FILE`, with the host spelt as it is above.",
        ]
    print(*map(printable, lines), sep="\n")
    return Exit.BENCH_ERROR if others and not lab_session.notes else Exit.PASSED
