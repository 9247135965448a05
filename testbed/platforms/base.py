"""What a platform provides: it renders configuration as commands, and parses it back."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator

from testbed.acl import Acl, RemoveAcl
from testbed.config import Access, Ageing, Config, DeleteVlan, StaticMac, Trunk
from testbed.documents import Document
from testbed.errors import abridged
from testbed.interfaces import Transport
from testbed.setting import Link, Setting
from testbed.stp import BridgePriority, SpanningTree, Standing, StpPort
from testbed.vocabulary import Port

PROFILES = Path(__file__).with_name("profiles")

Settings = Mapping[str, Mapping[str, str]]
"""Configuration in a platform's own words: section, then key, then value.

Applying and restoring are the same job: render the difference between two of these. They are plain
dicts of text, in any order: after a crash, a new process renders them from the journal's JSON.
"""

Configuration = Mapping[str, Sequence[str]]
"""All that is configured on a switch: the heading of each section, and the lines under it."""


def plain_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w./:-]*", name, re.ASCII):
        raise ValueError(f"{name!r} is not a name: use letters, digits and _ . / : -")
    return name


Name = Annotated[str, AfterValidator(plain_name)]
"""Text that is safe as one word of a command."""


def require_label(text: str) -> None:
    """A control character would end or edit the command that holds it."""
    if not text.isprintable():
        raise ValueError(f"a label is one line of printable text, not {text!r}")


@dataclass(frozen=True)
class Terminal:
    """How to hold a conversation with a platform over SSH."""

    device_type: str
    """netmiko's name for it."""
    prompt: str
    """A pattern for the prompt, in which `{base}` is the one that netmiko found."""
    setup: str | None = None
    """A line to type after logging in."""
    echoes: bool = True


@dataclass(frozen=True)
class State:
    """What a switch says that it is doing."""

    config: Config
    waiting: Mapping[Port, str]
    """The ports that do not forward yet, with the reason."""


@dataclass(frozen=True)
class RollbackTimer:
    """The commands of a switch's own timed return to its configuration as it is at `start`."""

    start: Sequence[str]
    extend: Sequence[str]
    """These start the whole time afresh."""
    cancel: Sequence[str]


class Driver(ABC):
    """One area of a switch's configuration. Output that cannot be read raises `BenchError`."""

    setting_types: ClassVar[tuple[type[Setting], ...]] = ()
    """The settings that it makes. A case with a setting that no driver declares is skipped."""
    is_volatile: ClassVar[bool] = False
    """Whether the switch may drop these settings by itself, so that they are read each time."""

    @abstractmethod
    def snapshot(self) -> Settings:
        """Read every setting that `settings` may change."""

    @abstractmethod
    def settings(self, config: Config) -> Settings:
        """Say this area of a configuration in the platform's words, or raise `Lacking`."""

    @abstractmethod
    def render(self, old: Settings, new: Settings) -> list[str]:
        """Return the commands that turn `old` into `new`: none if they are the same."""

    def side_effects(self, settings: Settings) -> set[str]:
        """Return the sections that the switch makes by itself when it is given these."""
        return set()

    def unmet(self, shown: Settings, wanted: Settings) -> list[str]:
        """Say how a snapshot falls short of what was applied."""
        return [f"it still needs `{abridged(line)}`" for line in self.render(shown, wanted)]

    def at_risk(self) -> Settings:
        """Read the sections that the switch may drop when another driver changes its ports."""
        return {}

    def adopted(self, sections: Collection[str]) -> Mapping[str, str]:
        """Read which of these sections, which the run made, someone else now uses, and how."""
        return {}

    def bounced_ports(self, old: Settings, new: Settings) -> set[str]:
        """Return the ports that the commands from `old` to `new` shut and bring up again."""
        return set()

    def is_mix_of(
        self, section: str, shown: Mapping[str, str], states: Sequence[Mapping[str, str]]
    ) -> bool:
        """Whether each key of a section is as in one of `states`, as after a half-done change."""

        def is_as_in(state: Mapping[str, str], key: str) -> bool:
            if key not in shown or key not in state or shown[key] == state[key]:
                return shown.get(key) == state.get(key)
            with suppress(LookupError):  # A driver may need more than this one section.
                # The switch may have reworded the value.
                return not self.render({section: shown}, {section: {**shown, key: state[key]}})
            return False

        keys = set(shown).union(*states)
        return all(any(is_as_in(state, key) for state in states) for key in keys)


class LinkDriver(Driver):
    """Shutting ports. A section is a port's name."""

    setting_types = (Link,)

    def snapshot(self) -> Settings:
        return {port.name: {"link": "up" if up else "down"} for port, up in self.enabled().items()}

    def settings(self, config: Config) -> Settings:
        ports = sorted({*config.ports, *config.shut}, key=str)
        return {port.name: {"link": "down" if port in config.shut else "up"} for port in ports}

    def render(self, old: Settings, new: Settings) -> list[str]:
        changed = {name: keys["link"] for name, keys in new.items() if keys != old[name]}
        return self.commands(changed) if changed else []

    @abstractmethod
    def enabled(self) -> Mapping[Port, bool]:
        """Read whether each port is set to be up, with a carrier or not."""

    @abstractmethod
    def commands(self, links: Mapping[str, str]) -> list[str]:
        """Return the commands that set these ports "up" or "down"."""


class MacTableDriver(Driver):
    """Static addresses and ageing, and the table itself."""

    setting_types = StaticMac, Ageing
    is_volatile = True

    @abstractmethod
    def entries(self, vlan: int) -> Mapping[str, str]:
        """Read each address in a VLAN, with its port's name as the lab file has it."""

    @abstractmethod
    def flush(self) -> None:
        """Make the switch forget every learned address."""

    def catch_up(self) -> None:
        """Make the switch learn from the frames so far, if it can put that off."""
        return


class AclDriver(Driver):
    setting_types = Acl, RemoveAcl

    @abstractmethod
    def hits(self, acl: Acl) -> list[int]:
        """Read how many frames each rule of a loaded list has matched."""


class StpDriver(Driver):
    setting_types = SpanningTree, BridgePriority, StpPort

    @abstractmethod
    def standings(self, tree: SpanningTree) -> Mapping[Port, Standing]:
        """Read each port's role and state. One that is not in the tree is disabled."""


class Platform(Driver):
    """One switch's command line, and the driver of its ports' modes and VLANs."""

    setting_types = Access, Trunk, DeleteVlan
    Options: ClassVar[type[Document]] = Document
    profile: ClassVar[Path]
    terminal: ClassVar[Terminal]

    def __init__(self, transport: Transport, ports: Sequence[Port], options: Any) -> None:
        self.transport = transport
        self.ports = ports
        self.options = options

    @property
    @abstractmethod
    def links(self) -> LinkDriver: ...

    @property
    @abstractmethod
    def mac_table(self) -> MacTableDriver: ...

    @property
    @abstractmethod
    def acls(self) -> AclDriver: ...

    @property
    @abstractmethod
    def stp(self) -> StpDriver: ...

    @property
    def drivers(self) -> dict[str, Driver]:
        """By their names in a journal. Links come last, so that a port is set before it is up."""
        return {
            "vlans": self,
            "stp": self.stp,
            "mac_table": self.mac_table,
            "acls": self.acls,
            "links": self.links,
        }

    @property
    def lacks_vlans(self) -> str | None:
        """Why the switch has no VLANs, if so. It is then only given access ports in one VLAN."""
        return None

    @abstractmethod
    def send(self, command: str) -> str:
        """Run a command and return its output, or raise `Rejected`."""

    def apply(self, commands: Sequence[str]) -> None:
        """Run rendered commands, stopping at the first that is rejected."""
        for command in commands:
            self.send(command)

    @abstractmethod
    def identify(self) -> str:
        """Read the model and the firmware, as one line with a comma and a space between them."""

    def recent_log(self) -> str:
        """Read the end of the switch's own log, if it keeps one."""
        return ""

    @abstractmethod
    def troubles(self) -> Mapping[Port, str]:
        """Say which ports are shut, routed, error-disabled or without link, and how to mend it."""

    def bars_vlan_changes(self) -> str | None:
        """Say why VLANs must not be changed here, if so, and how to mend it."""
        return None

    @abstractmethod
    def labels(self) -> Mapping[Port, str]:
        """Read each port's free text, which is "" where there is none."""

    @abstractmethod
    def labelling(self, port: Port, text: str) -> list[str]:
        """Return the commands that set a port's free text or, with "", remove it.

        Text that cannot be typed safely is a `ValueError`, so render the way back first.
        """

    def rollback_timer(self, minutes: int) -> RollbackTimer | None:
        """Return the switch's own timed rollback, if it has one that is ready for use."""
        return None

    def read_configuration(self) -> Configuration | None:
        """Read the whole configuration, or return None if the platform cannot.

        Lines that change by themselves are left out. All that belongs to one of the lab's ports is
        under `interface PORT`, with its name as the lab file has it. The caller masks secrets.
        """
        return None

    @abstractmethod
    def vlans_in_use(self) -> frozenset[int]:
        """Read which VLANs belong to someone else."""

    @abstractmethod
    def observe(self, vlans: frozenset[int]) -> State:
        """Read the ports' modes, and whether they forward in these VLANs."""
