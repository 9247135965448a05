"""What an importer finds, in terms of neither format. It never holds a password."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict, model_validator

from testbed.documents import Document
from testbed.vocabulary import Port

TESTER = ""
"""In place of a device's name: the host that runs `hil`."""


class Foreign(Document):
    """Part of another tool's file, which has many keys that we do not read."""

    model_config = ConfigDict(extra="allow", alias_generator=lambda name: name.replace("_", "-"))

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return {} if data is None else data

    @property
    def unread(self) -> list[str]:
        return list(self.model_extra or {})


@dataclass(frozen=True)
class Secret:
    """A password: in the variable that the file names, or else in one named for its purpose."""

    purpose: str
    variable: str | None = None


@dataclass(frozen=True)
class Gap:
    """A value that the user must give."""

    what: str


Keys = Mapping[str, "str | Secret | Gap | Keys"]


@dataclass(frozen=True)
class Inventory:
    name: str
    switches: Mapping[str, Keys]
    """Each switch's keys in the lab file, except for its VLANs and ports."""
    cables: list[tuple[Port, ...]]
    """The ends of each link. A port with no link is a cable with one end."""
    dropped: list[str]


def unread_keys(owner: str, keys: list[str]) -> list[str]:
    return [f"{owner}: {', '.join(keys)}"] if keys else []
