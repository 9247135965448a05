"""The oracle for port isolation: a frame that enters an isolated port leaves no other such port."""

from hil.oracle import Arrival, FeatureOracle, OracleState
from testbed.config import Config
from testbed.features.isolation import isolated_ports
from testbed.vocabulary import Port


def _may_leave(bridge: OracleState, arrival: Arrival, port: Port) -> bool:
    return not {arrival.port, port} <= isolated_ports(bridge.config)


def _authority(config: Config, port: Port) -> str | None:
    return "port isolation" if port in isolated_ports(config) else None


ORACLE = FeatureOracle(egress_filter=_may_leave, authority=_authority)
