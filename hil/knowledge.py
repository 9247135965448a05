"""A lab together with what its knowledge graph says, which a higher package reads."""

from importlib.metadata import entry_points
from pathlib import Path

from hil.events import LinkedRequirement
from testbed.errors import InputError
from testbed.lab import Lab, load_lab


def informed_lab(name: str, graph: str | None = None) -> Lab:
    return informed(load_lab(name), graph)


def informed(lab: Lab, graph: str | None) -> Lab:
    """`graph` takes the place of the lab file's."""
    lab = lab.model_copy(update={"graph": graph or lab.graph})
    if lab.graph or any(spec.device for spec in lab.switches.values()):
        lab = lab.informed(entry_points(group="hil.knowledge")["profiles"].load()(lab))
    return lab


def fact_ids(lab: Lab) -> set[str]:
    """Return every id that a case may cover in the lab's graph."""
    return set(entry_points(group="hil.knowledge")["facts"].load()(lab))


def rules_of(lab: Lab) -> list[LinkedRequirement]:
    """Return the rules of the lab's graph, each with its source."""
    return list(entry_points(group="hil.knowledge")["rules"].load()(lab))


def listed_requirements(path: Path) -> list[LinkedRequirement]:
    """Read a file of requirements, in any format that `hil write` takes."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file of requirements")
    read = entry_points(group="hil.knowledge")["requirements"].load()(str(path))
    return [
        LinkedRequirement(id=one.id or "", text=one.text, source=one.source) for one in read.found
    ]
