"""What the reports draw of a case: its ports, the frame that went wrong, and what features add."""

from collections.abc import Sequence

from hil.bench.case import Case
from hil.bench.data_plane import CapturedFrame
from hil.events import CaseView, RawFrame
from hil.plugin.conditions import conditions
from hil.plugin.feature_view import feature_views


def case_view(case: Case, frames: Sequence[CapturedFrame], began: float) -> CaseView:
    failure = case.findings.first_failure()
    probe = failure.probe if failure else None
    config = probe.config if probe else case.config
    own = [one for one in frames if one.original is probe.sent] if probe else []
    distinct = dict.fromkeys((one.port, one.data, one.is_sent) for one in own)
    views = feature_views()
    faults = [view.entry_fault(case, probe) for view in views] if probe else []
    return CaseView(
        ports=case.ports,
        configured=[(port, config.describe(port)) for port in config.ports if port in case.ports],
        rows=failure.rows if failure else (),
        frames=[RawFrame(port=port, data=data.hex()) for port, data, _ in distinct],
        entry_fault=next(filter(None, faults), ""),
        conditions=conditions(case, probe),
        **{key: value for view in views for key, value in view.fields(case, probe, began).items()},
    )
