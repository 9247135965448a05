"""Migrates what version 1 of the agents stored: checkpoints, and the writer's recorded replies."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from agents.authoring.assignments import Assignment
from agents.authoring.drafts import DraftData
from agents.model import one_line
from agents.model.recordings import Recording, recordings_of
from generators.gates.mock_runs import word_overlap
from hil.scenario.model import can_be_variable
from testbed.errors import InputError

StoredData = dict[str, Any]

_SHARED = ("id", "problem", "trace", "setting", "is_single", "is_approved", "round", "feedback")
_CHANGES = ("configure", "flush", "hear")


def migrated_study(data: Any) -> Any:
    if not _is_version_1(data, "text"):
        return data
    further = [_assignment(one) for one in data["assignments"] if one["is_further"]]
    stages = {"planned": "planned", "person": "person", "reported": "person"}
    return {
        **{key: data[key] for key in (*_SHARED, "notes", "has_two_views", "ideas")},
        "stage": stages.get(data["stage"], "analyse"),
        "assignment": {"id": data["id"], "text": data["text"]},
        "behaviours": [_reading(goal) for goal in data["goals"]],
        "further": further,
    }


def migrated_work(data: Any) -> Any:
    if not _is_version_1(data, "steps"):
        return data
    old, stage = data["assignment"], data["stage"]
    restarts = dict.fromkeys(["look around", "gates", "review case"], "write")
    restarts |= {"postponed": "run" if data["is_to_be_run"] and data["scenario"] else "write"}
    restarts |= {"repair": "run", "guard": "run"}
    kept = (*_SHARED, "is_to_be_run", "scenario", "refusal", "stalls", "repairs")
    return {
        **{key: data[key] for key in kept},
        "stage": restarts.get(stage, stage),
        "assignment": _assignment(old),
        "notes": [*data["notes"], *(f"read as: {_reading(goal)}" for goal in old["goals"])],
        "draft": _draft(old["feature"], old["requirement"], data["steps"]) if data["steps"] else {},
        "kills": [data["kill"]] if data["kill"] else [],
    }


class ReleasedReplies:
    """The writer's replies in a folder of version 1 recordings, found by a requirement's words."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._recordings = [one for one in recordings_of(folder, "writer") if one.version == 1]

    def __bool__(self) -> bool:
        return bool(self._recordings)

    def draft_for(self, assignment: Assignment, round: int) -> DraftData:
        """Return the last reply. If the gates refuse it, later rounds get the ones before it."""
        replies = sorted(
            (one for one in self._recordings if _fits(one, assignment.text)),
            key=lambda one: (
                -word_overlap(assignment.text, " ".join(one.input["task"])),
                not one.input["feedback"],
                bool(one.input["previous"]),  # The last round was not shown the one before it.
            ),
        )
        if not replies:
            wanted = one_line(assignment.text)
            raise InputError(f"{self._folder} has no recording for {wanted!r}; --record makes one")
        last = replies[min(round, len(replies)) - 1]
        assert isinstance(last.reply, dict)
        return _draft(last.input["feature"], assignment.text, _completed(last.reply["steps"]))


def _fits(recording: Recording, text: str) -> bool:
    theirs = recording.input["requirement"] or recording.input["task"][0]
    return isinstance(recording.reply, dict) and _words(theirs) == _words(text)


def _words(text: str) -> list[str]:
    """Return a requirement's words, less those that version 1 changed before it told the writer.

    It called the ports "port a" and "port b", and joined the steps of Gherkin into one sentence.
    """
    plain = re.sub(r"(?m)^\s*(Scenario|Example)[\w ]*:.*", "", text).lower()
    plain = re.sub(r"\bport [a-z]\b|\b(port )?(?!vlan|ipv)[a-z]+-?[0-9][0-9/]*", " ", plain)
    joints = ("given", "when", "then", "and", "but")
    return [word for word in re.findall(r"\w+", plain) if word not in joints]


def _is_version_1(data: Any, key: str) -> bool:
    return isinstance(data, dict) and data.get("version") == 1 and key in data


def _assignment(old: StoredData) -> StoredData:
    assignment = {"id": old["id"], "text": old["requirement"], "priority": old["priority"]}
    if old["is_further"]:
        text = " ".join(map(_reading, old["goals"]))
        return assignment | {"text": text, "parent": old["requirement"]}
    return assignment | ({"given": old["given"]} if "covers" in old["given"] else {})


def _reading(goal: StoredData) -> str:
    given = " and ".join(" or ".join(terms) for terms in goal["given"]) or "anything"
    return f"Given {given}, then {' or '.join(goal['then'])}.".replace("_", " ")


def _completed(steps: Sequence[StoredData]) -> list[StoredData]:
    """Add a port to watch, and a flood from each port, to steps that have none."""
    modes = [s for step in steps for s in step.get("configure", ()) if {"access", "trunk"} & {*s}]
    ports, steps = _values(steps, "access", "trunk"), list(steps)
    if len(ports) == 1 and "configure" in steps[0]:
        peer = modes[0] | {"access" if "access" in modes[0] else "trunk": "peer"}
        steps[0] = steps[0] | {"configure": [peer, *steps[0]["configure"]]}
    if all(step.keys() & _CHANGES for step in steps):
        steps += [{"send": port} for port in ports]
    return steps


def _draft(feature: str, text: str, steps: Sequence[StoredData]) -> DraftData:
    hosts = [name for name in _values(steps, "source") if name.isalpha()]
    ports = list(dict.fromkeys([*_values(steps, "access", "trunk"), *hosts]))
    named = [
        port for port in ports if not can_be_variable(port) or (port[1:] and port in text.split())
    ]
    vlans = _values(steps, "vlan", "vlans", "native", "delete_vlan", "tags")
    return {
        "feature": feature,
        "claim": one_line(text, most=None),
        "ports": [port for port in ports if port not in named],
        "named_ports": named,
        "vlans": [vlan for vlan in vlans if vlan[:1].isalpha()],
        "steps": list(steps),
    }


def _values(steps: Sequence[StoredData], *keys: str) -> list[str]:
    def under(data: Any, key: str) -> Iterator[str]:
        if isinstance(data, dict):
            yield from (name for inner, value in data.items() for name in under(value, inner))
        elif isinstance(data, list | tuple):
            yield from (name for item in data for name in under(item, key))
        elif isinstance(data, str | int) and key in keys:
            yield str(data)

    return list(dict.fromkeys(under(steps, "")))
