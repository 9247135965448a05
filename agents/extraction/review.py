"""A manual's statements, as `hil review` shows and decides them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import yaml
from rich.text import Text

from agents.extraction.edition import standing, statements_in
from agents.extraction.rules import warning
from agents.model import one_line
from agents.review import Pending
from generators.graph.ingest import amend_store
from generators.graph.schema import Assertion, GraphNode, Statement
from generators.graph.stores import Store, is_yaml, open_store
from hil.scenario import fields
from testbed.documents import load_edit
from testbed.errors import InputError


class Correction(Assertion):
    release: fields.Text | None = None
    conditions: tuple[fields.Text, ...] = ()


@dataclass(frozen=True)
class PendingFact:
    name: str
    statement: Statement
    rivals: Sequence[Statement]
    store: Store

    def view(self) -> Text:
        one = self.statement
        lines = [f"{one.says}, for {', '.join(one.scope) or 'every switch'}"]
        lines += [f'  {evidence.source}: "{evidence.quote}"' for evidence in one.evidence]
        lines += filter(None, [warning(one)])
        lines += [f"contradicts the {it.status} {it.says}\n  {it.citation}" for it in self.rivals]
        return Text("\n".join(lines))

    def as_yaml(self) -> str:
        fields = self.statement.model_dump(mode="json", include=set(Correction.model_fields))
        text = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, default_flow_style=None)
        return f"# {self.statement.citation}\n{text}"

    def approve(self) -> str:
        return "; ".join(filter(None, [self._decide(status="approved"), warning(self.statement)]))

    def edit(self, text: str) -> str:
        correction = load_edit(Correction, text)
        one = self.statement
        extracted = Assertion(subject=one.subject, relation=one.relation, value=one.value)
        changed = correction.says != one.says
        return self._decide(
            **dict(correction), status="approved", extracted=extracted if changed else None
        )

    def send_back(self, comment: str) -> str:
        return self._decide(status="rejected", comment=one_line(comment) or None)

    def _decide(self, **changes: Any) -> str:
        lines: list[str] = []

        def change(nodes: list[GraphNode]) -> list[GraphNode]:
            statements = standing(statements_in(nodes))
            if self.name not in statements or statements[self.name].status != "pending":
                raise InputError(f"{self.name} is no longer pending")
            one = statements[self.name].model_copy(update=changes)
            decided = {self.name: one}
            for id, rival in statements.items():
                if one.status == "approved" and id != self.name and one.contradicts(rival):
                    if rival.status == "pending":
                        advice = "send one back, or edit in a condition"
                        raise InputError(f"{self.name} contradicts {id}: {advice}")
                    decided[id] = rival.model_copy(update={"status": "rejected"})
            lines.extend(f"{it.status}: {it.says} ({it.source})" for it in decided.values())
            return [
                node.model_copy(update={"fact": decided[node.id]}) if node.id in decided else node
                for node in nodes
            ]

        amend_store(self.store, change)
        return "; ".join(lines)


def pending_facts(graph: str) -> list[Pending]:
    if is_yaml(graph):  # Its facts are decided by editing it.
        return []
    store = open_store(graph)
    statements = standing(statements_in(store.read()))
    return [
        PendingFact(id, one, [it for it in statements.values() if one.contradicts(it)], store)
        for id, one in statements.items()
        if one.status == "pending"
    ]
