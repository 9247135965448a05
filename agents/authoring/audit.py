"""The audit: programs measure the cases, and the auditor recommends within their figures."""

from collections.abc import Sequence
from typing import get_args

from agents.authoring import roles
from agents.authoring.roles import Advice, Recommendation
from agents.authoring.workspace import Workspace
from agents.model import one_line
from agents.workflow import NO_REPLY, Job, Record, Stage, StageContext, Workflow
from generators.gates.mock_runs import faults_for, kills, mock_lacks, run_on_mock
from hil.scenario import Scenario
from testbed.mock.faults import FAULTS

REPEATS = 5
HINTS = 5


class Figures(Record):
    killed: tuple[str, ...] = ()
    survivors: tuple[str, ...] = ()
    """The likeliest to matter first."""
    flaky: tuple[str, ...] = ()


class Audit(Job):
    stage: str = "measure"
    is_single: bool = False
    scenarios: tuple[Scenario, ...]
    inputs: tuple[int, int]
    """How many requirements or outlines of the graph have their case, and how many there are."""
    outlines: tuple[int, int]
    """The same for all that were planned."""
    defects: int = 0
    figures: Figures = Figures()
    recommendation: Recommendation = "rework"
    reason: str = ""

    def lines(self) -> list[str]:
        killed, survivors, flaky = self.figures.killed, self.figures.survivors, self.figures.flaky
        features = ", ".join(dict.fromkeys(one.feature for one in self.scenarios))
        return [
            "coverage: {} of {} asked for, and {} of {} cases in all".format(
                *self.inputs, *self.outlines
            ),
            f"mutation score: {len(killed)} of the {len(killed + survivors)} faults in {features}",
            f"flaky: {len(flaky)} of {len(self.scenarios)}, in {REPEATS} runs each on the mock",
            *([f"switch defects: {self.defects}"] if self.defects else []),
        ]


def measure(scenarios: Sequence[Scenario]) -> Figures:
    scenarios = [one for one in scenarios if not mock_lacks(one)]
    faults = dict.fromkeys(fault for one in scenarios for fault in faults_for(one))
    killed = [
        fault
        for fault in faults
        if any(kills(one, fault) for one in scenarios if one.feature == FAULTS[fault].feature)
    ]
    runs = {one.id: {repr(run_on_mock(one)) for _ in range(REPEATS)} for one in scenarios}
    flaky = [id for id, outcomes in runs.items() if len(outcomes) > 1]
    return Figures(killed=killed, survivors=[f for f in faults if f not in killed], flaky=flaky)


def _after_measuring(audit: Audit, figures: Figures) -> tuple[str, Audit]:
    (covered, asked), (shown, planned) = audit.inputs, audit.outlines
    best: Recommendation = "ship"
    reason = "every outline has a case that passed the gates"
    if figures.flaky or covered < asked:
        best, reason = "rework", "a case is flaky" if figures.flaky else "not all has a case"
    elif shown < planned or audit.defects:
        best, reason = "review", "a case is red" if audit.defects else "an outline has no case"
    measured = audit.but(figures=figures, recommendation=best, reason=reason)
    return "single agent" if audit.is_single else "measured", measured


def _advise(audit: Audit, hands: StageContext[Workspace]) -> Advice:
    hints = [FAULTS[name].says for name in audit.figures.survivors[:HINTS]]
    return hands.ask(roles.auditor(audit.lines(), hints))


def _after_advice(audit: Audit, advice: Advice) -> tuple[str, Audit]:
    rank = get_args(Recommendation).index
    if rank(advice.recommendation) > rank(audit.recommendation):
        return "overruled", audit
    reason = f"the auditor says: {one_line(advice.reason)}"
    return "taken", audit.but(recommendation=advice.recommendation, reason=reason)


AUDIT = Workflow[Audit, Workspace](
    {
        "measure": Stage(
            lambda audit, hands: hands.use(measure, audit.scenarios),
            _after_measuring,
            {"measured": "advise", "single agent": "audited"},
        ),
        "advise": Stage(
            _advise, _after_advice, dict.fromkeys(["taken", "overruled", NO_REPLY], "audited")
        ),
    },
    roles=("auditor",),
    tools=(measure,),
)
