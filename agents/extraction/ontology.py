"""The seed ontology: which thing in the graph a manual's words stand for."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated

from agents import files
from generators.graph.knowledge_files import built_in
from generators.graph.schema import Relation
from testbed.documents import Document, Version, load


class Subject(Document):
    names: str
    relations: tuple[Relation, ...]
    most: int = 10**9
    """A greater number must be about something else."""


class Ontology(Document):
    version: Annotated[int, Version(1)]
    terms: tuple[str, ...]
    features: dict[str, str]
    elsewhere: str
    subjects: dict[str, Subject]
    machines: dict[str, tuple[str, ...]]
    states: dict[str, str]

    def features_in(self, text: str) -> list[str]:
        return [feature for feature, names in self.features.items() if _has(names, text)]

    def subjects_in(self, text: str, relation: Relation | None = None) -> list[str]:
        return [
            id
            for id, subject in self.subjects.items()
            if relation in (None, *subject.relations) and _has(subject.names, text)
        ]

    def states_in(self, text: str) -> list[str]:
        names = {state: state for states in self.machines.values() for state in states}
        names |= self.states
        return [names[name] for name in re.findall("|".join(names), text.lower())]

    def machine_with(self, states: list[str]) -> str | None:
        return next((id for id, own in self.machines.items() if set(states) <= set(own)), None)

    def is_elsewhere(self, text: str) -> bool:
        return _has(self.elsewhere, text)


@cache
def ontology() -> Ontology:
    return load(Ontology, Path(__file__).with_name("ontology.yaml"))


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+|[^\W_]", text.lower())


def new_id(feature: str, name: str) -> str:
    """Return an id for what the ontology lacks. It is never that of a built-in fact."""
    plain = [word for word in words(name) if word not in (feature, "a", "an", "the")]
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", slug := "_".join(plain)):
        slug = f"setting_{files.digest(plain)[:6]}"
    id = f"{feature}.{slug}"
    return f"{id}_setting" if any(node.id == id for node in built_in()) else id


def _has(names: str, text: str) -> bool:
    """Chinese puts no space around a Latin word, so only ASCII letters make one."""
    return bool(re.search(names, re.sub(r"[-_\s]+", " ", text).strip(), re.IGNORECASE | re.ASCII))
