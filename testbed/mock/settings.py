"""All the settings of a mock switch and of its ports, as release 0.1.0 published them.

These classes name the four released features, in the released order of their fields. Any other
feature's settings are found and mixed in by `testbed.mock.features`.
"""

from dataclasses import dataclass

from testbed.mock.base.settings import BaseSwitchSettings
from testbed.mock.features.acl.settings import AclPortSettings, AclSwitchSettings
from testbed.mock.features.fdb.settings import DEFAULT_AGEING_SECONDS as DEFAULT_AGEING_SECONDS
from testbed.mock.features.fdb.settings import FdbSwitchSettings
from testbed.mock.features.stp.settings import COMMON_TREE as COMMON_TREE
from testbed.mock.features.stp.settings import DEFAULT_PORT_PRIORITY as DEFAULT_PORT_PRIORITY
from testbed.mock.features.stp.settings import Portfast as Portfast
from testbed.mock.features.stp.settings import StpPortSettings, StpSwitchSettings
from testbed.mock.features.stp.settings import TreeMode as TreeMode
from testbed.mock.features.stp.settings import TreeSettings as TreeSettings
from testbed.mock.features.vlan.settings import ALL_VLANS as ALL_VLANS
from testbed.mock.features.vlan.settings import (
    SwitchportMode,
    VlanPortSettings,
    VlanSwitchSettings,
    VtpMode,
    VtpSettings,
)
from testbed.mock.features.vlan.settings import default_vlan_name as default_vlan_name


@dataclass(frozen=True)
class MockInterface(AclPortSettings, StpPortSettings, VlanPortSettings):
    """One port's settings."""


@dataclass(frozen=True)
class _Hostname(BaseSwitchSettings):
    hostname: str = ""


@dataclass(frozen=True)
class MockSettings(
    VtpSettings,
    _Hostname,
    StpSwitchSettings,
    FdbSwitchSettings,
    AclSwitchSettings,
    VlanSwitchSettings,
):
    """A whole switch's settings."""

    archive_path: str = ""


# Their names in release 0.1.0.
Interface = MockInterface
Settings = MockSettings
Mode = SwitchportMode
Vtp = VtpMode
