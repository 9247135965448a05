"""Takes manuals through the workflow, a chunk at a time, and into a store."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from platformdirs import user_state_path
from pydantic import ValidationError

from agents import files
from agents.extraction.corrections import examples_for
from agents.extraction.edition import (
    Edition,
    Statements,
    edition_of,
    passage_of,
    standing,
    statements_in,
)
from agents.extraction.merger import merge
from agents.extraction.ontology import ontology
from agents.extraction.replaying import as_recorded
from agents.extraction.workflow import DONE, WORKFLOW, Reading, new_reading
from agents.model import Model, ModelOptions, one_line
from agents.model.prompts import size
from agents.workflow import concurrently, run
from generators.graph.ingest import held_by, renew_store
from generators.graph.schema import GraphNode, ManualFact
from generators.graph.stores import Store
from generators.manuals import Chunk, chunks, read_manual, worth_reading
from hil.results import Exit
from testbed.errors import BenchError, InputError

FOUR_ROLES, ONE_PROMPT = ("entities", "relations", "validator", "merger"), ("extractor",)
# For the estimate: the calls for a chunk, and the tokens of each beside the chunk's own.
CALLS = {FOUR_ROLES: 4, ONE_PROMPT: 1}
TOKENS_A_CALL = 350


@dataclass(frozen=True)
class Request:
    device: str | None = None
    release: str | None = None
    replaces: str | None = None
    one_prompt: bool = False
    again: bool = False
    dry_run: bool = False

    @property
    def roles(self) -> tuple[str, ...]:
        return ONE_PROMPT if self.one_prompt else FOUR_ROLES


def ingest_manuals(
    paths: Sequence[Path], store: Store, request: Request, options: ModelOptions
) -> Exit:
    """A file that cannot be read is refused, and the others go on."""
    _check(paths, request)
    nodes, plans, status = held_by(store), [], Exit.PASSED
    for path in paths:
        try:
            plans.append(_plan(path, nodes, request))
        except InputError as error:
            print(f"hil: {error}", file=sys.stderr)
            status = Exit.BAD_INPUT
    unread = [chunk for _, some in plans for chunk in some]
    if unread:
        print(_estimate(unread, request), flush=True)
    if request.dry_run or not plans:
        return status
    if not (options.model or options.replay):
        raise InputError("a manual is read by a model: give --model NAME")
    reader = _Reader(store, request, options)
    try:
        for edition, some in plans:
            if not reader.take_in(edition, some):
                status = Exit.BENCH_ERROR
    finally:
        if unread:
            print(reader.model.meter.summary())
    return status


def _check(paths: Sequence[Path], request: Request) -> None:
    for name, count in Counter(path.name for path in paths).items():
        if count > 1:
            raise InputError(f"two manuals are named {name}, and one would replace the other")
    if request.replaces and len(paths) > 1:
        raise InputError("--replaces takes one manual")
    try:
        ManualFact(document="any", device=request.device, release=request.release)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"--{first['loc'][0]}: {cause}") from None


def _plan(path: Path, nodes: Sequence[GraphNode], request: Request) -> tuple[Edition, list[Chunk]]:
    every = chunks(read_manual(path))
    manual = ManualFact(
        document=one_line(path.name), device=request.device, release=request.release
    )
    edition = edition_of(manual, every, nodes, request.replaces)
    selection = worth_reading(every, ontology().terms)
    read = set() if request.again else set(edition.manual.chunks)
    unread = [chunk for chunk in selection.kept if chunk.digest not in read]
    print(
        f"{manual.document}: {len(every)} chunk(s), {len(unread)} to read; skipping "
        f"{len(selection.irrelevant)} irrelevant, {len(selection.duplicates)} duplicate and "
        f"{len(selection.kept) - len(unread)} unchanged"
    )
    return edition, unread


def _estimate(unread: Sequence[Chunk], request: Request) -> str:
    calls = CALLS[request.roles]
    tokens = calls * sum(size([{"content": chunk.text}]) + TOKENS_A_CALL for chunk in unread)
    return f"estimate: about {calls * len(unread):,} call(s) and {round(tokens, -2):,} tokens"


def _outcome(chunk: Chunk, reading: Reading) -> str:
    place = one_line(", ".join([chunk.place(), *(chunk.headings[-1:] if chunk.pages else ())]))
    if reading.stage != DONE:
        return f"{place}: not read, and tried again next time: {reading.problem}"
    notes = "".join(f"\n    left out: {fault}" for fault in reading.faults)
    return f"{place}: {len(reading.findings)} fact(s){notes}"


class _Reader:
    def __init__(self, store: Store, request: Request, options: ModelOptions) -> None:
        self._store, self._request, self._at_once = store, request, options.concurrency
        self._work = user_state_path("hil") / "extraction"
        self.model = Model(options, request.roles, self._work / "replies")
        self._ask = (
            as_recorded(self.model.ask, options.replay) if options.replay else self.model.ask
        )

    def take_in(self, edition: Edition, unread: Sequence[Chunk]) -> bool:
        """Return whether each chunk was read. What was read is stored, even if the model stops."""
        known = statements_in(held_by(self._store))
        others = standing(edition.revise(known, {}))
        done: dict[Chunk, Reading] = {}
        try:
            done.update(self._read(unread, known))
        except BenchError:
            self._save(edition, done, others, merging=False)
            raise
        self._save(edition, done, others, merging=not self._request.one_prompt)
        return len(done) == len(unread)

    def _read(self, unread: Sequence[Chunk], known: Statements) -> Iterator[tuple[Chunk, Reading]]:
        def work(job: Reading) -> Reading:
            examples = examples_for(job.passage, known.values())
            return run(WORKFLOW, job, examples, self._ask, self._work)

        names, one_prompt = self.model.names, self._request.one_prompt
        jobs = [
            new_reading(files.digest(one.digest, names), passage_of(one), one_prompt)
            for one in unread
        ]
        readings = zip(unread, concurrently(work, jobs, self._at_once), strict=True)
        for number, (chunk, reading) in enumerate(readings, 1):
            print(f"[{number}/{len(unread)}] {_outcome(chunk, reading)}", flush=True)
            if reading.stage == DONE:
                yield chunk, reading

    def _save(
        self, edition: Edition, done: dict[Chunk, Reading], others: Statements, merging: bool
    ) -> None:
        new = edition.drafts((chunk, one) for chunk in done for one in done[chunk].findings)
        if merging:
            new = merge(new, others, self._ask)
        read = {*edition.manual.chunks, *(chunk.digest for chunk in done)}
        digests = tuple(chunk.digest for chunk in edition.chunks if chunk.digest in read)
        edition = replace(edition, manual=edition.manual.model_copy(update={"chunks": digests}))
        changes: list[str] = []

        def change(nodes: list[GraphNode]) -> list[GraphNode]:
            old = statements_in(nodes)
            revised = edition.revise(old, new)
            changes.extend(
                f"  {one.status}: {one.says} ({one.source})"
                for id, one in revised.items()
                if id not in old or old[id].status != one.status
            )
            return edition.written_into(nodes, revised)

        renew_store(self._store, change)
        print(*changes or [f"  {edition.manual.document} changes no fact"], sep="\n")
        for reading in done.values():
            (self._work / f"{reading.id}.json").unlink(missing_ok=True)
