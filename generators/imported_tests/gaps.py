"""Lists the rules, boundaries and transitions that no imported test covers."""

from collections.abc import Iterator

from generators.graph.device_graph import Graph
from generators.graph.schema import BUILT_IN, GraphNode
from generators.imported_tests.linking import checklist


def imported_tests(graph: Graph) -> list[GraphNode]:
    return [node for node in graph.of_kind("scenario") if node.origin != BUILT_IN]


def coverage_gaps(graph: Graph) -> Iterator[str]:
    if not (cases := imported_tests(graph)):
        return
    named = {id for case in cases for id in case.fact.covers}
    table = [["old suite", "cases", "rules", "boundaries", "transitions"]]
    for feature in graph.of_kind("feature"):
        facts = checklist(graph, feature.id)
        row = [feature.id, str(sum(case.feature == feature.id for case in cases))]
        for kind in "rule", "value", "transition":
            known = {fact.id for fact in facts if fact.kind == kind}
            row.append(f"{len(known & named)} of {len(known)}")
        table.append(row)
        if row[1] == "0":
            yield f"the old suite lacks {feature.id} altogether"
        else:
            yield from (f"no old case names {fact.id}" for fact in facts if fact.id not in named)
    yield from (f"{name:<12}" + "".join(f"{c:>13}" for c in cells) for name, *cells in table)
