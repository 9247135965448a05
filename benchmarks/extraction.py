"""Precision and recall of extraction, for one prompt and for the four roles, on any endpoint.

    python benchmarks/extraction.py MANUALS --model NAME [--count 20] [--seed 1]

MANUALS is a folder with the files that extraction-labels.yaml names. Replies are kept under
--work, so the same command goes on after a stop, or counts again without the model.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

import yaml

from agents.extraction import rules
from agents.extraction.edition import Edition, passage_of
from agents.extraction.ingest import FOUR_ROLES, ONE_PROMPT
from agents.extraction.merger import merge
from agents.extraction.workflow import WORKFLOW, Proposals, new_reading
from agents.model import Call, Model, ModelOptions
from agents.model.calls import R
from agents.workflow import run
from generators.graph.schema import ManualFact
from generators.manuals import Chunk, chunks, read_manual
from testbed.errors import BenchError, InputError
from testbed.formats.files import read_bytes

LABELS = Path(__file__).with_name("extraction-labels.yaml")
Found = dict[str, set[str]]
"""For each point in the pipeline, the facts, written as the labels are."""


@dataclass(frozen=True)
class Labelled:
    place: str
    chunks: Sequence[Chunk]
    facts: Sequence[str]


def passages(folder: Path, scratch: Path) -> Iterator[Labelled]:
    for name, manual in yaml.safe_load(LABELS.read_text())["manuals"].items():
        content = read_bytes(folder / name)
        if sha256(content).hexdigest() != manual["sha256"]:
            raise InputError(f"{folder / name}: this is not the file from {manual['from']}")
        lines = content.decode().split("\n")
        for span, facts in manual["passages"].items():
            first, last = map(int, span.split("-"))
            (scratch / name).write_text(dedent("\n".join(lines[first - 1 : last])) + "\n")
            yield Labelled(f"{name}:{span}", chunks(read_manual(scratch / name)), facts)


def extract(chunk: Chunk, model: Model, one_prompt: bool) -> Found:
    passage, proposals = passage_of(chunk), []

    def ask(call: Call[R], /) -> R:
        if isinstance(reply := model.ask(call), Proposals):
            proposals.append(reply.facts)
        return reply

    with TemporaryDirectory() as folder:
        reading = run(WORKFLOW, new_reading("it", passage, one_prompt), [], ask, Path(folder))
    if reading.problem:
        print(f"  {reading.problem}")
    proposed = set()
    for one in proposals[0] if proposals else ():
        subject, value = rules.read(one, passage, one.quote)
        proposed.add(" ".join([subject or one.subject, one.relation, *value]))
    edition = Edition("manual", ManualFact(document=chunk.document), [chunk])
    drafts = edition.drafts((chunk, one) for one in reading.findings)
    kept = (drafts if one_prompt else merge(drafts, {}, model.ask)).values()
    final = {" ".join([one.subject, one.relation, *one.value]) for one in kept}
    if one_prompt:
        return {"one prompt, as proposed": proposed, "one prompt, after the rules": final}
    doubted = [one.assertion for one in reading.doubted]
    passed = final | {" ".join([one.subject, one.relation, *one.value]) for one in doubted}
    return {
        "four roles, as first proposed": proposed,
        "four roles, after the rules": passed,
        "four roles, after validation": final,
    }


def score(found: set[str], labels: Sequence[str]) -> Counter[str]:
    """A label is met once: the same fact under a second name is a wrong one."""
    right = sum(any(fnmatchcase(one, label) for one in found) for label in labels)
    return Counter(right=right, wrong=len(found) - right, missed=len(labels) - right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("manuals", type=Path)
    parser.add_argument("--model", action="append", required=True, metavar="[ROLE=]NAME")
    parser.add_argument("--count", type=int, help="only so many passages, in the seed's order")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--max-minutes", type=float)
    parser.add_argument("--work", type=Path, default=Path("hil-out/extraction"))
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        chosen = list(passages(given.manuals, Path(scratch)))
    random.Random(given.seed).shuffle(chosen)
    options = ModelOptions(given.model, max_minutes=given.max_minutes)
    model = Model(options, FOUR_ROLES + ONE_PROMPT, given.work)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    done: list[Labelled] = []
    try:
        for one in chosen[: given.count]:
            print(f"[{len(done) + 1}] {one.place}", flush=True)
            found: Found = defaultdict(set)
            for chunk in one.chunks:
                for one_prompt in True, False:
                    for point, facts in extract(chunk, model, one_prompt).items():
                        found[point] |= facts
            model.meter.admit()  # A reply that the budget cut short is no miss.
            for point, facts in found.items():
                totals[point] += score(facts, one.facts)
                print(f"  {point}: {'; '.join(sorted(facts))}", flush=True)
            done.append(one)
    except (BenchError, KeyboardInterrupt) as stop:
        print(f"stopped: {stop}")
    empty, facts = sum(not one.facts for one in done), sum(len(one.facts) for one in done)
    print(f"\n{len(done)} of {len(chosen)} passages, {empty} with no facts; {facts} facts")
    print(f"{'':30}  right  wrong  missed  precision  recall")
    for point, n in totals.items():
        rates = [
            f"{n['right'] / all_:.2f}" if (all_ := n["right"] + n[other]) else "-"
            for other in ("wrong", "missed")
        ]
        counts = f"{n['right']:5}  {n['wrong']:5}  {n['missed']:6}"
        print(f"{point:30}  {counts}  {rates[0]:>9}  {rates[1]:>6}")
    print(model.meter.summary())


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
