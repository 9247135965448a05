"""Runs the gates in order, the cheapest first."""

from typing import NamedTuple

from generators.gates.causes import check_causes
from generators.gates.mock_runs import check_on_mock, first_kills, mock_lacks
from generators.gates.requirement_words import check_numbers, check_quotes
from generators.gates.safety import check_safety, check_size
from hil.bench.needs import require
from hil.scenario import Scenario
from hil.scenario.prediction import predict
from testbed.errors import Lacking
from testbed.lab import Lab


class GateReport(NamedTuple):
    kills: tuple[str, ...]
    """The first few seeded faults that the scenario catches. None is required."""
    notes: tuple[str, ...]


def run_gates(scenario: Scenario, lab: Lab | None = None, needs_claims: bool = True) -> GateReport:
    """Raise a `FieldError` that says what to correct, and where.

    Without `needs_claims`, a scenario need not show its requirement's words and numbers.
    """
    check_size(scenario)
    predict(scenario)
    check_safety(scenario)
    check_causes(scenario)
    if needs_claims:
        check_quotes(scenario)
        check_numbers(scenario)
    reason = skip_reason(scenario, lab) if lab else None
    notes = (f"it will be skipped on this lab: it {reason}",) if reason else ()
    if lack := mock_lacks(scenario):
        return GateReport((), (*notes, f"it was not run on the mock: it {lack}"))
    check_on_mock(scenario)
    return GateReport(first_kills(scenario), notes)


def skip_reason(scenario: Scenario, lab: Lab) -> str | None:
    try:
        require(
            lab,
            lab.under_test[1].profile(),
            ports=len(scenario.ports),
            named_ports=scenario.named_ports,
            switches=[" ".join(ports) for ports in scenario.switches.values()],
            links=[" ".join(link) for link in scenario.links],
            vlans=len(scenario.vlans),
            vlan_ids=predict(scenario).exact_vlans,
            traits=scenario.assumes,
        )
    except Lacking as lack:
        return str(lack)
    return lab.under_test[1].profile().shortfall(scenario.limits)
