import pytest

from hil.bench.bench import Bench
from hil.bench.case import Case
from hil.bench.scenario_runner import open_runner
from testbed.errors import BenchError
from testbed.lab import load_lab
from testbed.mock import MockTester
from tests.support import mock_lab


@pytest.fixture
def judge(tmp_path):
    """Runs a test on a mock in this process. Returns its verdict, its message and its case."""

    def run(test, ports=4, **switch):
        with open_runner(load_lab(str(mock_lab(tmp_path, ports, **switch)))) as runner:
            case = Case(runner.session, "case", None, lambda _: None)
            try:
                failure = case.run(lambda: test(Bench(case)))
            except BenchError as error:
                return "error", str(error), case
        return ("failed", str(failure), case) if failure else ("passed", "", case)

    return run


@pytest.fixture
def lose(monkeypatch):
    """Makes the tester lose the frames that `is_lost(port's name, bytes)` picks, on one way."""
    send, receive = MockTester.send, MockTester.receive

    def patch(way, is_lost):
        def mute(self, port, data):
            if not is_lost(port.name, data):
                send(self, port, data)

        def deaf(self, timeout):
            return [one for one in receive(self, timeout) if not is_lost(one.port.name, one.data)]

        monkeypatch.setattr(MockTester, *(("send", mute) if way == "into" else ("receive", deaf)))

    return patch
