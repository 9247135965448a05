"""junit.xml, as Jenkins and GitLab read it."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from junit_xml import TestCase, TestSuite

from hil.events import printable
from hil.reports.folders import CAPTURE, README, TRANSCRIPT
from hil.reports.headline import scope
from hil.reports.traceability import TracedRequirement, trace
from hil.results import CaseResult, Results

LARGEST = 20_000_000
"""In bytes. GitLab refuses a file of 30 MB."""
LONGEST_TEXTS = 20_000, 5000, 1000, 200, 50
"""In characters. The first that keeps the file small enough is used."""
LONGEST_HEADLINE = 300


def as_junit(results: Results, folder: Path) -> str:
    for longest in LONGEST_TEXTS:
        text = _document(results, folder, longest)
        if len(text.encode()) <= LARGEST:
            break
    return text


def _document(results: Results, folder: Path, longest: int) -> str:
    taken: Counter[tuple[str, str]] = Counter()
    cases = []
    for result in results.cases:
        cases.append(case := _case(result, folder, longest))
        taken[key := (case.classname, case.name)] += 1
        case.name += f" ({taken[key]})" * (taken[key] > 1)  # GitLab would drop the second.
    run, traced = results.run, trace(results)
    properties = dict(_properties(results)) | {f"requirement.{r.id}": r.verdict for r in traced}
    suite = TestSuite(f"hil on {run.lab}", cases, timestamp=run.time, properties=properties)
    element = suite.build_xml_doc()
    # junit-xml writes an attribute that the schema lacks, and more decimals than it allows.
    del element.attrib["disabled"]
    element.set("time", f"{float(element.get('time')):.3f}")
    _add_properties(zip(results.cases, element.findall("testcase"), strict=True), traced, longest)
    totals = {key: element.get(key) for key in ("tests", "failures", "errors", "time")}
    root = ElementTree.Element("testsuites", totals)
    root.append(element)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add_properties(
    cases: Iterable[tuple[CaseResult, ElementTree.Element]],
    traced: Sequence[TracedRequirement],
    longest: int,
) -> None:
    """Give each case its requirements and its own properties, which junit-xml cannot write."""
    by_case: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for one in traced:
        name = f"requirement.{one.id}"
        own = {"requirement": one.id, name: one.verdict, f"{name}.source": "; ".join(one.sources)}
        for case in one.cases:
            by_case[case.id] += [pair for pair in own.items() if pair[1]]
    for case, element in cases:
        listed = [
            (name, _cut(printable(text), LONGEST_HEADLINE)) for name, text in by_case[case.id]
        ]
        listed += [(name, _cut(text, longest)) for name, text in case.properties or ()]
        if listed:
            element.insert(0, properties := ElementTree.Element("properties"))
            for name, value in listed:
                ElementTree.SubElement(properties, "property", name=name, value=value)


def _properties(results: Results) -> Iterator[tuple[str, str]]:
    run, switches = results.run, results.switches.values()
    yield from [("lab", run.lab), ("platform", run.platform), ("command", run.command)]
    yield "model", "; ".join(dict.fromkeys(one.model for one in switches)) or "unknown"
    yield "firmware", "; ".join(dict.fromkeys(one.firmware for one in switches)) or "unknown"
    yield "scope", scope(results) or "every case ran"
    yield "seed", " ".join(results.seeds)
    yield "graph", run.graph or "built-in"
    yield "facts", " ".join(sorted({fact for case in results.cases for fact in case.covers}))
    for bench in run.benches or [run]:
        prefix, profile = f"{bench.lab}." * bool(run.benches), bench.profile
        for name, trait in profile.traits.items():
            yield f"{prefix}trait.{name}", printable(f"{str(trait.value).lower()} ({trait.source})")
        for name, limit in profile.limits.items():
            source = profile.limit_sources.get(name, "the platform's profile")
            yield f"{prefix}limit.{name}", printable(f"{limit} ({source})")


def _case(result: CaseResult, folder: Path, longest: int) -> TestCase:
    covers = f"covers: {', '.join(result.covers)}" if result.covers else ""
    bench = f"bench: {result.bench}" if result.bench else ""
    printed = f"printed:\n{result.output}" if result.output else ""
    parts = bench, result.claim, covers, *result.steps, printed
    story = _cut("\n".join(filter(None, parts)), longest)
    # A switch's text must not pass for a request to attach a file.
    output = [story.replace("[[ATTACHMENT|", "[[ ATTACHMENT|"), *_attachments(result, folder)]
    case = TestCase(
        result.name,
        classname=result.id.partition("::")[0].removesuffix(".py").replace("/", "."),
        elapsed_sec=result.seconds,
        stdout="\n".join(output).strip(),
    )
    headline = _cut(result.headline or result.status, LONGEST_HEADLINE)
    # GitLab shows only the element's text, and others only its message.
    lines = [headline] * bool(result.rows) + [_cut(result.message, longest)]
    details = "\n".join(lines) + f"\n  again: {result.again}" * bool(result.again)
    if result.status == "failed":
        case.add_failure_info(headline, details)
    elif result.status == "error":
        case.add_error_info(headline, details)
    elif result.status != "passed":
        case.add_skipped_info(headline, details)
    return case


def _attachments(result: CaseResult, folder: Path) -> list[str]:
    """The paths start from where hil was run, which in CI is the project's folder."""
    if not (result.is_finding and result.evidence):
        return []
    place = Path(os.path.relpath(folder / result.evidence.folder))
    paths = (printable((place / name).as_posix()) for name in (CAPTURE, TRANSCRIPT, README))
    return [f"[[ATTACHMENT|{path}]]" for path in paths]


def _cut(text: str, longest: int) -> str:
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]} [...] {text[-half:]}"
