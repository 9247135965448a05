"""A lab of mocks with faults seeded in it."""

from collections.abc import Sequence

from testbed.errors import InputError, unknown
from testbed.lab import Lab


def with_faults(lab: Lab, names: Sequence[str]) -> Lab:
    """Every switch gets them, as it would a bug in its firmware."""
    if not names:
        return lab
    from testbed.mock.faults import FAULTS  # A run on hardware never loads the mock.

    if not lab.is_mock:
        raise InputError(f"faults are seeded in mocks, and {lab.name} has none")
    for name in names:
        if name not in FAULTS:
            raise InputError(unknown("fault", name, FAULTS))
    switches = {}
    for name, spec in lab.switches.items():
        options = spec.options.model_copy(update={"faults": (*spec.options.faults, *names)})
        switches[name] = spec.model_copy(update={"options": options})
    return lab.model_copy(update={"switches": switches})
