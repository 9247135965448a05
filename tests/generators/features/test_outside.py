"""A feature from another package: its knowledge, recipes, random steps, impact and keywords."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FILES = {
    "__init__.py": "",
    "settings.py": """
from dataclasses import dataclass
from testbed.setting import Setting
from testbed.vocabulary import Port

@dataclass(frozen=True)
class Paint(Setting):
    "Paint a port."
    key = "paint", "port"
    port: Port

    def sentence(self):
        return "{port} is painted"
""",
    "knowledge.yaml": """
version: 1
feature: toy
parameters: {port: {values: {a: {says: a, means: a}, b: {says: b, means: b}}}}
rules:
  painted: {claim: "{port} forwards", recipe: painting, applies_to: {port: all}}
""",
    "recipes.py": """
from generators.recipes.parts import one_lan
from hil.scenario.core_steps import Send
from hil.scenario.settings import spec
from toy.settings import Paint

def painting(outline):
    yield one_lan(spec(Paint, outline.values["port"]))
    yield Send(send=outline.values["port"], to="c", reaches=["c"])

RECIPES = [painting]
FILTERING_SETTINGS = [Paint]
""",
    "random_steps.py": """
from generators.hunt.random_steps import RandomSteps
from hil.scenario.core_steps import Send
from hil.scenario.settings import spec
from toy.settings import Paint

class RandomPaint(RandomSteps):
    def settings(self, port):
        print("paint is drawn")
        return [spec(Paint, port)] * 20

    def steps(self):
        return [Send(send="a", note="from the toy")] * 20
""",
    "impact.py": """
from generators.impact.meanings import ON_PORT, Meaning
CONFIG_LINES = {ON_PORT + " > paint": Meaning("medium", "paint changed", ("toy",))}
""",
    "keywords.py": "KEYWORDS = 'paint(ed)?'",
    "oracle.py": "from hil.oracle import FeatureOracle\nORACLE = FeatureOracle()",
}
PROGRAM = """
import json
from pathlib import Path
from generators.derive.suite import by_recipes, stock_outlines
from generators.graph.ingest import ingest
from generators.graph.stores import open_store
from generators.hunt.search import search
from generators.impact.dependence import features_of
from generators.impact.meanings import meaning
from hil.bench.scenario_runner import ScenarioRunner

tried, run = [], ScenarioRunner.try_out
ScenarioRunner.try_out = lambda self, case: tried.append(case.model_dump_json()) or run(self, case)
status = search("mock", 1, 5, Path("out"))
outlines = stock_outlines(None)
cases, _ = by_recipes(one for one in outlines if one.feature == "toy")
Path("old.csv").write_text("id,title\\nT1,A painted port forwards\\n")
store = open_store("graph.db")
print(json.dumps({
    "last": [one.id for one in outlines if one.facts[0].kind == "rule"][-2:],
    "steps": cases[0].model_dump(mode="json", exclude_defaults=True)["steps"],
    "hunt": [status, " ".join(tried)],
    "uses": sorted(features_of(cases[0].model_copy(update={"feature": "acl", "covers": ()}))),
    "line": meaning(["interface Gi1/0/1", "paint red"]).features,
    "before": [node.id for node in store.read() if node.feature == "toy"],
    "after": [node.id for node in ingest(store, [Path("old.csv")]) if node.feature == "toy"],
}))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    (folder / "toy").mkdir()
    for name, text in FILES.items():
        (folder / "toy" / name).write_text(text)
    (info := folder / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[hil.features]\ntoy = toy\n")
    shutil.copy(Path(__file__).parents[2] / "formats/version_1/graph.db", folder)
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-c", PROGRAM]
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout.splitlines()[-1]) | {"printed": ran.stdout}


def test_its_rules_follow_the_built_in_ones(seen):
    assert seen["last"] == ["painted_a", "painted_b"]


def test_its_recipe_writes_a_case_whose_membership_check_avoids_its_port(seen):
    configure, send, check = seen["steps"]
    assert configure["configure"][-1] == {"paint": "a"}
    assert (send["send"], check["send"]) == ("a", "b")


def test_a_hunt_takes_its_steps_but_no_setting_that_lacks_a_driver(seen):
    status, scenarios = seen["hunt"]
    assert status == 0
    assert "from the toy" in scenarios
    assert "paint is drawn" in seen["printed"]
    assert "paint" not in scenarios


def test_impact_knows_its_lines_and_the_cases_with_its_setting(seen):
    assert seen["line"] == ["toy"]
    assert seen["uses"] == ["acl", "fdb", "toy"]


def test_a_released_graph_gains_its_facts_at_the_next_ingest(seen):
    assert seen["before"] == []
    assert {"toy.painted", "toy.test_painted_a"} <= set(seen["after"])


def test_an_imported_test_is_linked_by_its_keywords(seen):
    assert any(id.startswith("toy.old_t1") for id in seen["after"])
