"""Turns pytest's outcome of a test into passed, failed, error, skipped or deviation."""

from collections.abc import Sequence
from unittest import SkipTest

import pytest

from hil.bench.case import Case
from hil.bench.probe import Failure
from hil.events import Status, Verdict
from testbed.errors import BenchError, InputError, Lacking
from testbed.profile import Deviation

ASSERTIONS = AssertionError, pytest.fail.Exception
SKIPS = pytest.skip.Exception, pytest.xfail.Exception, SkipTest


def failed(case: str, run: int, failure: Failure) -> Verdict:
    message, observed = str(failure), failure.observed
    return Verdict(case=case, status="failed", message=message, observed=observed, run=run)


def verdict_of(
    item: pytest.Item,
    call: pytest.CallInfo[None],
    report: pytest.TestReport,
    case: Case | None,
    earlier: Sequence[Verdict],
    deviation: Deviation | None,
) -> Verdict:
    """Judge one phase of a case, and bring pytest's own report into line."""
    error = call.excinfo.value if call.excinfo else None
    was_red = any(verdict.status in ("failed", "error") for verdict in earlier)
    if case and not was_red:
        error = case.findings.outcome(error)
    status: Status
    observed = None
    if isinstance(error, BenchError | InputError):
        # Trouble after a failure is added to its message, and does not overrule it.
        status, message = "failed" if case and case.findings.has_failed else "error", str(error)
        _fail(report, message)
    elif isinstance(error, Failure):
        status, message, observed = "failed", str(error), error.observed
        _fail(report, message)
    elif isinstance(error, Lacking):
        status, message = "skipped", str(error)
        _skip(item, report, message)
    elif report.skipped and _is_excused(error, case):
        status, message = "skipped", skip_reason(report)
    elif not report.passed:
        # A test's own assertion speaks of the switch. Any other exception is the test's fault.
        asserted = error is None or isinstance(error, ASSERTIONS)
        status = "failed" if asserted and call.when == "call" else "error"
        message = _explain(item, call) or report.longreprtext
        if report.skipped:
            _fail(report, message)
    elif call.when == "teardown" and [verdict.status for verdict in earlier] == ["passed"]:
        status, message = "skipped", "only its fixtures were set up, as with --setup-plan"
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


def skip_reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "expected to fail"
    return reason.removeprefix("Skipped: ")


def _is_excused(error: BaseException | None, case: Case | None) -> bool:
    """An xfail mark excuses nothing but an assertion in a test that has no bench."""
    return error is None or isinstance(error, SKIPS if case else (*SKIPS, *ASSERTIONS))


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
