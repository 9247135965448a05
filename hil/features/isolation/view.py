"""Port isolation in the reports: failures are grouped by whether a port is isolated."""

from hil.plugin.feature_view import FeatureView
from testbed.config import Config
from testbed.features.isolation import isolated_ports
from testbed.vocabulary import Port


def _port_kind(config: Config, port: Port) -> str | None:
    return "an isolated port" if port in isolated_ports(config) else None


VIEW = FeatureView(port_kind=_port_kind)
