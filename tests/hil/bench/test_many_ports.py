"""With many ports, cables are proved by a few frames each, and no less surely."""

import pytest

from hil.bench.scenario_runner import open_runner
from testbed.errors import BenchError
from testbed.lab import load_lab
from testbed.mock import MockTester
from tests.support import mock_lab

PORTS = 12


@pytest.fixture
def session(tmp_path):
    with open_runner(load_lab(str(mock_lab(tmp_path, PORTS)))) as runner:
        yield runner.session


def test_the_proof_takes_two_copies_a_port(session):
    sightings = []
    session.data_plane.tap = sightings.append
    session.prove_cables()
    assert sum(not one.is_sent for one in sightings) == 2 * (PORTS - 1)


@pytest.mark.parametrize("dead", ["Gi1/0/1", "Gi1/0/12"])
@pytest.mark.parametrize("way", ["in", "out"])
def test_a_cable_that_is_dead_one_way_is_named(session, monkeypatch, dead, way):
    send, receive = MockTester.send, MockTester.receive

    def mute(self, port, data):
        if port.name != dead:
            send(self, port, data)

    def deaf(self, timeout):
        return [frame for frame in receive(self, timeout) if frame.port.name != dead]

    monkeypatch.setattr(MockTester, *(("send", mute) if way == "in" else ("receive", deaf)))
    with pytest.raises(BenchError, match=f"dead cable on sw1 {dead}:"):
        session.prove_cables()
