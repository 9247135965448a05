"""`hil conform`. It imports what it needs late, so that `hil --help` is quick."""

from collections import Counter

import typer

from testbed.session.lab_option import LabOrMock


def conform(lab: LabOrMock = "mock") -> None:
    """Check that a platform's drivers keep their contract, on the lab's first switch.

    Exit status: 0 they do; 1 they do not; 2 bad input; 3 bench error or failed restore.
    """
    from testbed.conformance.checks import outcomes
    from testbed.lab import load_lab
    from testbed.session.opening import connect

    counts = Counter[str]()
    loaded = load_lab(lab)
    with connect(loaded) as session:
        for status, name, reason in outcomes(loaded, session):
            counts[status] += 1
            print(f"{status:9} {name}{f': {reason}' if reason else ''}")
    for note in session.notes:
        print(f"{'note':9} {note}")
    print(f"\n{', '.join(f'{n} {status}' for status, n in counts.items())} on {loaded.name}")
    raise typer.Exit(1 if counts["failed"] else 0)
