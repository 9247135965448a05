"""From pytest's three outcomes to our five."""

import pytest

from hil.bench.probe import Failure
from hil.events import Status, Verdict
from testbed.errors import BenchError, InputError, Lacking
from testbed.profile import Deviation


def failed(case: str, run: int, failure: Failure) -> Verdict:
    message, observed = str(failure), failure.observed
    return Verdict(case=case, status="failed", message=message, observed=observed, run=run)


def verdict_of(
    item: pytest.Item,
    call: pytest.CallInfo[None],
    report: pytest.TestReport,
    deviation: Deviation | None,
) -> Verdict:
    """Judge one phase of a case, and bring pytest's own report into line."""
    error = call.excinfo.value if call.excinfo else None
    status: Status
    observed = None
    if isinstance(error, BenchError | InputError):
        status, message = "error", str(error)
        _fail(report, message)
    elif isinstance(error, Failure):  # Only a known deviation excuses it, never an xfail mark.
        status, message, observed = "failed", str(error), error.observed
        _fail(report, message)
    elif isinstance(error, Lacking):
        status, message = "skipped", str(error)
        _skip(item, report, message)
    elif report.skipped:
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
        status, message = "skipped", reason.removeprefix("Skipped: ")
    elif report.failed:
        # A test's own assertion speaks of the switch. Any other exception is the test's fault.
        asserted = error is None or isinstance(error, AssertionError | pytest.fail.Exception)
        status = "failed" if asserted and call.when == "call" else "error"
        message = _explain(item, call) or report.longreprtext
    elif deviation and call.when == "call":
        status, observed = "deviation", "; ".join(deviation.observed)
        message = f"known deviation: {observed}\n  evidence: {deviation.evidence}"
        _skip(item, report, message)
    else:
        status, message = "passed", ""
    return Verdict(
        case=item.nodeid,
        status=status,
        message=message,
        observed=observed,
        seconds=call.duration,
        is_lacking=isinstance(error, Lacking),
    )


def _fail(report: pytest.TestReport, message: str) -> None:
    report.outcome, report.longrepr = "failed", message
    vars(report).pop("wasxfail", None)


def _skip(item: pytest.Item, report: pytest.TestReport, reason: str) -> None:
    report.outcome = "skipped"
    report.longrepr = (str(item.path), (item.location[1] or 0) + 1, reason)


def _explain(item: pytest.Item, call: pytest.CallInfo[None]) -> str | None:
    if call.excinfo is None:
        return None
    own = [entry for entry in call.excinfo.traceback if entry.path == item.path]
    place = f"\n  at {item.path.name}:{own[-1].lineno + 1}" if own else ""
    return call.excinfo.exconly(tryshort=True) + place
