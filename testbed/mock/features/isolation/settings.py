"""Whether a port is protected."""

from dataclasses import dataclass

from testbed.mock.base.settings import BasePortSettings
from testbed.mock.settings import MockInterface


@dataclass(frozen=True)
class IsolationPortSettings(BasePortSettings):
    protected: bool = False


def is_protected(interface: MockInterface) -> bool:
    """Read the field, which is mixed in at run time and so is unknown to `MockInterface`."""
    return isinstance(interface, IsolationPortSettings) and interface.protected
