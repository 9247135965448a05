"""report.html. It is whole without its script, which only filters."""

import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from textwrap import dedent

from jinja2 import Environment, PackageLoader, StrictUndefined

from hil.reports.drawings import timeline, topology
from hil.reports.figures import coverage, mutation_score
from hil.reports.frames import decoded
from hil.results import MEANINGS, CaseResult, Results, counted

GENERATOR = '<meta name="generator" content="hil">'
TEMPLATES = Path(__file__).with_name("templates")


def as_html(results: Results, folder: Path) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "beyond_table": _beyond_table,
        "counted": counted,
        "decoded": decoded,
        "timeline": timeline,
        "topology": topology,
        "meanings": MEANINGS,
    }
    style, script = ((TEMPLATES / f"report.{end}").read_text("utf-8") for end in ("css", "js"))
    order = list(MEANINGS)
    return environment.get_template("report.html").render(
        generator=GENERATOR,
        style=style,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        results=results,
        run=results.run,
        cases=sorted(results.cases, key=lambda c: (not c.is_of_the_run, order.index(c.status))),
        coverage=coverage(results),
        transitions=len({t for c in results.cases if c.status == "passed" for t in c.transitions}),
        mutation=mutation_score(folder, results),
    )


def _beyond_table(case: CaseResult) -> str:
    """Return what the message says that neither its headline nor the table of ports does."""
    rest = case.message.partition("\n")[2]
    if case.rows:
        rest = re.sub(r"(?s)\A  port +configured .*?\n(?=  sent at )", "", rest)
    return dedent(rest)
