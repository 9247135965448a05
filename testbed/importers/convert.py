"""Telling the formats apart, and reading either."""

from pathlib import Path

from testbed.documents import load
from testbed.errors import InputError
from testbed.importers import containerlab, pyats
from testbed.importers.inventory import Foreign, Inventory
from testbed.importers.lab_file import lab_file


def convert(path: Path) -> tuple[str, list[str]]:
    """Return a lab file's text, and the notes that its comments hold."""
    inventory = _read(path)
    if not inventory.switches:
        reasons = "".join(f"\n  {reason}" for reason in inventory.dropped)
        raise InputError(f"{path}: it has no switch of a platform that hil can import{reasons}")
    return lab_file(inventory)


def _read(path: Path) -> Inventory:
    data = load(Foreign, path).model_extra or {}
    if "devices" in data or "testbed" in data:
        return pyats.inventory(load(pyats.PyatsFile, path), data, path.stem)
    if isinstance(data.get("topology"), dict) and "nodes" in data["topology"]:
        return containerlab.inventory(
            load(containerlab.TopologyFile, path, expand=containerlab.expand)
        )
    raise InputError(
        f"{path}: neither a pyATS testbed, which has `devices`, "
        "nor a containerlab topology, which has `topology` with `nodes`"
    )
