"""Protected ports in the IOS dialect."""

from testbed.mock.cli import FeatureCli, sets
from testbed.mock.features.isolation.settings import is_protected

IOS = FeatureCli(
    "ios",
    port_commands={
        "switchport protected": sets(protected=True),
        "no switchport protected": sets(protected=False),
    },
    switchport_lines=lambda interface: ["switchport protected"] if is_protected(interface) else [],
    port_fields=lambda settings, port: {
        "Protected": "true" if is_protected(settings.interfaces[port]) else "false"
    },
)
