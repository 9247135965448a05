"""Migrates what version 1 of the agents stored: checkpoints, and the writer's recorded replies."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from agents.authoring.assignments import Assignment, name_for
from agents.authoring.drafts import DraftData
from agents.model import one_line
from agents.model.recordings import Recording, recordings_of
from generators.gates.mock_runs import word_overlap
from hil.scenario.model import can_be_variable
from testbed.errors import InputError

StoredData = dict[str, Any]
Words = tuple[str, ...]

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


def released_text(text: str) -> str:
    """Return a requirement as version 1 took it, which made one sentence of a Gherkin scenario."""
    if not re.search(r"(?m)^(Scenario|Example)[\w ]*:", text):
        return text
    given: list[str] = []
    then: list[str] = []
    steps = given
    for keyword, step in re.findall(r"(?m)^(Given|When|Then|And|But|\*) (.*)", text):
        if keyword not in ("And", "But"):
            steps = then if keyword == "Then" else given
        steps.append(step)
    sentence = f"When {' and '.join(given).replace(', ', ' and ')}, {'; '.join(then)}"
    return sentence if given and then else text


def with_released_ids(assignments: Sequence[Assignment], kept: set[str]) -> Iterator[Assignment]:
    """Give a Gherkin scenario the id of the checkpoint that version 1 kept for it, if any."""
    free = kept - {one.id for one in assignments}
    for one in assignments:
        text = released_text(one.text)
        if text != one.text and (id := name_for(text)) in free:
            free.remove(id)
            yield one.but(id=id)
        else:
            yield one


class NotRecorded(InputError):
    """Version 1 did not ask the writer about a requirement."""


class ReleasedReplies:
    """The writer's replies in a folder of version 1 recordings, found by a requirement's words."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        planned = set(_planned_cases(folder))
        recordings = recordings_of(folder, "writer")
        self.recorded_since = {
            one.input.get("requirement") for one in recordings if one.version > 1
        }
        self._recordings = [
            one
            for one in recordings
            if one.version == 1
            and isinstance(one.reply, dict)
            and (_subject(one), _words(one.input["task"][0].removeprefix("Show:"))) not in planned
        ]

    def __bool__(self) -> bool:
        return bool(self._recordings)

    def as_recorded(self, assignment: Assignment) -> list[Assignment]:
        """Version 1 took each cell of a row, and each item of a list, as a requirement."""
        if assignment.outline or self._about(assignment.text):
            return [assignment]
        parts = []
        for line in assignment.text.splitlines():
            wordings = line.lstrip("-* "), line.partition(": ")[2]
            if text := next(filter(self._about, wordings), None):
                parts.append(assignment.but(id=name_for(text), text=text))
        return parts or [assignment]

    def draft_for(self, assignment: Assignment, round: int) -> DraftData:
        """Return the last reply. If the gates refuse it, later rounds get the ones before it."""
        replies = sorted(
            self._about(assignment.text),
            key=lambda one: (
                -word_overlap(assignment.text, " ".join(one.input["task"])),
                not one.input["feedback"],
                bool(one.input["previous"]),  # The last round was not shown the one before it.
            ),
        )
        if not replies:
            wanted = one_line(assignment.text)
            raise NotRecorded(f"{self._folder} has no recording for {wanted!r}; --record makes one")
        last = replies[min(round, len(replies)) - 1]
        assert isinstance(last.reply, dict)
        return _draft(last.input["feature"], assignment.text, _completed(last.reply["steps"]))

    def _about(self, text: str) -> list[Recording]:
        words = _words(released_text(text))
        return [one for one in self._recordings if _subject(one) == words]


def _planned_cases(folder: Path) -> Iterator[tuple[Words, Words]]:
    """Yield a requirement and a goal for each case that was planned beside a requirement's own."""
    for one in recordings_of(folder, "reviewer"):
        if one.version == 1 and one.input.get("stage") == "plan":
            own, *others = map(_words, one.input["made"])
            yield from ((_words(one.input["given"][0]), goal) for goal in others if goal != own)


def _subject(recording: Recording) -> Words:
    return _words(recording.input["requirement"] or recording.input["task"][0])


def _words(text: str) -> Words:
    """Return a text's words, less the ports, which version 1 called "port a" and "port b"."""
    port = r"\bport [a-z]\b|\b(port )?(?!vlan|ipv)[a-z]+-?[0-9][0-9/]*"
    return tuple(re.findall(r"\w+", re.sub(port, " ", text.lower())))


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
