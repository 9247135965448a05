"""The facts about the MAC table that follow from a manual's statements."""

from collections.abc import Iterator
from typing import Any

from generators.graph.schema import Statement


def implied_values(statement: Statement) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield a value that tests the least ageing time, with its id. A time of 0 turns ageing off."""
    is_range = (statement.subject, statement.relation) == ("fdb.ageing_time", "range")
    if is_range and (least := int(statement.value[0])):
        says = f"it has been silent for the least ageing time, {least} s"
        means = {"given": [{"ageing": least}], "step": {"age_out": "a", "vlan": "red"}}
        yield "fdb.cause.least_ageing", {"says": says, "means": means}
