"""One edition of a manual, and what it makes of the statements in the graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from agents import files
from agents.extraction import wording
from agents.extraction.rules import Finding, Passage
from agents.model import one_line
from generators.graph.schema import DEVICE, GraphNode, ManualFact, ManualQuote, Statement
from generators.manuals import Chunk
from testbed.errors import InputError, unknown

Statements = dict[str, Statement]
"""By id."""


@dataclass(frozen=True)
class Edition:
    id: str
    """Of the manual's node, which all its editions share."""
    manual: ManualFact
    chunks: Sequence[Chunk]

    def drafts(self, findings: Iterable[tuple[Chunk, Finding]]) -> Statements:
        """An id comes from what was extracted, so a merger's or a person's changes outlast it."""
        drafts: Statements = {}
        for chunk, one in findings:
            release, conditions = wording.scope_in(one.quote)
            evidence = self._evidence(chunk, one.quote)
            statement = Statement(
                **dict(one.assertion),
                evidence=(evidence,),
                source=evidence.source,
                device=self.manual.device,
                release=release or self.manual.release,
                conditions=conditions,
                status="pending",
            )
            feature, _, name = statement.subject.partition(".")
            code = files.digest(statement.says, statement.scope)[:8]
            id = f"{feature}.{name or feature}_{statement.relation}_{code}"
            first = drafts.get(id, statement)
            drafts[id] = _resting_on(first, [*first.evidence, evidence])
        return drafts

    def revise(self, old: Statements, new: Statements) -> Statements:
        """A statement keeps its status while any manual still makes it, and is then retired."""
        statements = dict(old)
        evidence = {id: list(filter(None, map(self._traced, old[id].evidence))) for id in old}
        for id, one in new.items():
            live = {key: it for key, it in statements.items() if it.status != "retired"}
            same = (key for key, it in live.items() if (it.says, it.scope) == (one.says, one.scope))
            if (id := id if id in live else next(same, id)) not in live:
                statements[id], evidence[id] = one, []
            evidence[id] += one.evidence
        return {id: _resting_on(one, evidence[id]) for id, one in statements.items()}

    def written_into(self, nodes: Sequence[GraphNode], statements: Statements) -> list[GraphNode]:
        origin, device = self.manual.document, self.manual.device
        written = {
            node.id if node.kind in ("statement", "manual") else node.key: node for node in nodes
        }
        if device and not any(node.id == DEVICE + device for node in nodes):
            written[DEVICE + device] = GraphNode(
                id=DEVICE + device, kind="device", origin=origin, fact={}
            )
        written[self.id] = GraphNode(id=self.id, kind="manual", origin=origin, fact=self.manual)
        for id, one in statements.items():
            if id not in written or written[id].fact != one:
                written[id] = GraphNode(id=id, kind="statement", origin=origin, fact=one)
        return list(written.values())

    def _traced(self, old: ManualQuote) -> ManualQuote | None:
        """Find a quote again, on whatever page it now is. This takes no model."""
        if old.manual != self.id:
            return old
        for chunk in self.chunks:
            if chunk.digest == old.chunk:
                return self._evidence(chunk, old.quote)
        for chunk in (one for one in self.chunks if passage_of(one).heading == old.heading):
            quote = wording.sentences_with(old.quote, chunk.text) or ""
            if wording.plain(quote) == wording.plain(old.quote):
                return self._evidence(chunk, old.quote)
        return None

    def _evidence(self, chunk: Chunk, quote: str) -> ManualQuote:
        source = one_line(f"{self.manual.document}, {chunk.place(quote)}")
        heading = passage_of(chunk).heading
        return ManualQuote(
            source=source, quote=quote, manual=self.id, heading=heading, chunk=chunk.digest
        )


def edition_of(
    manual: ManualFact,
    chunks: Sequence[Chunk],
    nodes: Sequence[GraphNode],
    replaces: str | None = None,
) -> Edition:
    """A manual is known by its file's name, its device and its release."""
    peers = {
        n.fact.document: n for n in nodes if n.kind == "manual" and n.fact.scope == manual.scope
    }
    if earlier := peers.get(manual.document) or peers.get(replaces):
        return Edition(
            earlier.id, manual.model_copy(update={"chunks": earlier.fact.chunks}), chunks
        )
    if replaces:
        raise InputError(f"--replaces: for this device, {unknown('manual', replaces, peers)}")
    code = files.digest(manual.document, manual.scope, sorted(peers))[:8]
    return Edition(f"manual_{code}", manual, chunks)


def passage_of(chunk: Chunk) -> Passage:
    headings = [wording.without_numbering(heading) for heading in chunk.headings[-2:]]
    above = tuple(reversed(chunk.headings[:-2]))
    return Passage(heading=one_line(" > ".join(headings)), text=chunk.text, above=above)


def statements_in(nodes: Iterable[GraphNode]) -> Statements:
    return {node.id: node.fact for node in nodes if node.kind == "statement"}


def standing(statements: Mapping[str, Statement]) -> Statements:
    return {id: one for id, one in statements.items() if one.status in ("pending", "approved")}


def _resting_on(statement: Statement, evidence: Sequence[ManualQuote]) -> Statement:
    if evidence:
        distinct = tuple(dict.fromkeys(evidence))
        return statement.model_copy(update={"evidence": distinct, "source": distinct[0].source})
    status = "rejected" if statement.status == "rejected" else "retired"
    return statement.model_copy(update={"status": status})
