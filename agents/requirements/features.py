"""Requirements in Gherkin: one for each scenario, and for each row of its examples."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gherkin import Parser
from gherkin.errors import ParserError

from agents.requirements.found import (
    ID,
    LeftOut,
    Requirement,
    RequirementList,
    context_of,
    id_in,
    one_line,
)
from agents.requirements.outline import COMMENT
from testbed.errors import abridged
from testbed.formats.files import BadContent

GherkinNode = Mapping[str, Any]
_ID_TAG = re.compile(rf"@(?:\w+[:=(])?({ID}|[a-z]+-[0-9]+)\)?")


def read_gherkin(text: str, name: str) -> RequirementList:
    try:
        document: GherkinNode = Parser().parse(text)
    except ParserError as error:
        cause = abridged(str(error).removeprefix("Parser errors:\n").splitlines()[0])
        raise BadContent(f"not Gherkin: {cause}") from None
    read = RequirementList()
    for comment in document["comments"]:
        read.left_out.append(LeftOut(comment["text"].strip(), _source(name, comment), COMMENT))
    if feature := document.get("feature"):
        read.found.extend(_requirements([feature], [], name))
    return read


def _requirements(
    above: list[GherkinNode], background: list[str], name: str
) -> Iterator[Requirement]:
    """Yield those of the last of `above`, which is a feature or a rule."""
    context = context_of(one_line(f"{node['name']}\n{node['description']}") for node in above)
    children = above[-1]["children"]
    if not children:  # Its name and description are all that it says.
        text = "\n".join(_lines(above[-1]))
        yield Requirement(text, _id(above), _source(name, above[-1]))
    for child in children:
        if "background" in child:
            background = [*background, *_lines(child["background"])]
        elif "rule" in child:
            yield from _requirements([*above, child["rule"]], background, name)
        else:
            scenario = child["scenario"]
            text = "\n".join([*background, *_lines(scenario)])
            rows = [(table, row) for table in scenario["examples"] for row in table["tableBody"]]
            if not rows:
                yield Requirement(text, _id([*above, scenario]), _source(name, scenario), context)
            for table, row in rows:
                values = dict(zip(_cells(table["tableHeader"]), _cells(row), strict=True))
                key = _id([*above, scenario, table])
                yield Requirement(_filled_in(text, values), key, _source(name, row), context)


def _lines(node: GherkinNode) -> Iterator[str]:
    """Yield a scenario as it is written. A step that is misspelt is in its description."""
    yield f"{node['keyword']}: {one_line(node['name'])}".rstrip()
    yield from filter(None, map(one_line, node["description"].split("\n")))
    for step in node.get("steps", ()):
        yield one_line(step["keyword"] + step["text"])
        for row in step.get("dataTable", {}).get("rows", ()):
            yield f"| {' | '.join(_cells(row))} |"
        if "docString" in step:
            yield step["docString"]["content"]


def _filled_in(text: str, values: dict[str, str]) -> str:
    """Put in an example's values. Those that no step names follow the steps."""
    unused = [f"{name}: {value}" for name, value in values.items() if f"<{name}>" not in text]
    filled = re.sub(r"<([^<>\n]*)>", lambda match: values.get(match[1], match[0]), text)
    return "\n".join([filled, *unused])


def _id(nodes: Sequence[GherkinNode]) -> str | None:
    """Return the id in the tags or the name of the innermost node that has one."""
    for node in reversed(nodes):
        tags = [match[1] for tag in node["tags"] if (match := _ID_TAG.fullmatch(tag["name"]))]
        tags.sort(key=str.isalnum)  # @REQ-7 is more surely an id than @P1 or @L2.
        if found := (tags[0] if tags else id_in(node["name"])):
            return found
    return None


def _cells(row: GherkinNode) -> list[str]:
    return [cell["value"] for cell in row["cells"]]


def _source(name: str, node: GherkinNode) -> str:
    return f"{name}:{node['location']['line']}"
