"""`hil init`, and the schemas for editors."""

import json
import re

import pytest
import yaml
from jsonschema import Draft202012Validator

from generators.derive.suite import stock_suite
from hil.starter.json_schemas import schema_text
from testbed.lab import built_in_labs, load_lab
from tests.support import ROOT, examples, hil, results


def editor(kind):
    Draft202012Validator.check_schema(schema := json.loads(schema_text(kind)))
    return Draft202012Validator(schema)


def test_init_writes_an_example_that_passes_and_overwrites_nothing(tmp_path, monkeypatch):
    (tmp_path / "scenario.schema.json").write_text("mine")
    done = hil("init", cwd=tmp_path)
    assert "left scenario.schema.json as it is" in done.stdout
    assert (tmp_path / "scenario.schema.json").read_text() == "mine"
    assert (tmp_path / "lab.schema.json").read_text() == schema_text("lab")

    assert hil(*done.stdout.splitlines()[-1].split()[1:], cwd=tmp_path).returncode == 0
    assert results(tmp_path)["counts"]["passed"] == 1

    # The keys that are commented out are right too.
    text = re.sub(r"# (\w+: )", r"\1", (tmp_path / "lab.yaml").read_text())
    (tmp_path / "lab.yaml").write_text(text.replace("platform: mock", "platform: cisco_ios"))
    monkeypatch.setenv("LAB_PASSWORD", "one")
    monkeypatch.setenv("LAB_SECRET", "other")
    assert load_lab(str(tmp_path / "lab.yaml")).switches["sw1"].limits == {"acl_rules": 512}
    editor("lab").validate(yaml.safe_load(text))


LAB = """
version: 1
name: 12
quiet: 2s
links: [sw1:p5, sw2:p5]
switches:
  sw1:
    {platform: ovs, port: "${PORT}", password: 1234, vlans: 10, ports: {p1: eth1}, device: acme,
     options: {bridge: br0}, limits: {acl_rules: 5}, deviations: {a: {observed: b, evidence: c}}}
"""
SCENARIO = examples("docs/scenarios.md", "yaml")[0]


def test_the_lab_schema_accepts_our_labs():
    texts = [LAB, *(path.read_text() for path in built_in_labs().values())]
    texts += [examples(f"docs/{page}.md", "yaml")[0] for page in ("labs", "mock")]
    validator = editor("lab")
    for text in texts:
        validator.validate(yaml.safe_load(text))


def test_the_scenario_schema_accepts_our_scenarios():
    texts = [SCENARIO, *(path.read_text() for path in ROOT.glob("docs/findings/*.yaml"))]
    texts.append(SCENARIO.replace("[20, staff]", "20-22").replace("{vlan: 20, priority: 5}", "20"))
    stock = stock_suite(load_lab("mock-ring"), "smoke")
    validator = editor("scenario")
    for data in map(yaml.safe_load, texts):
        validator.validate(data)
    for scenario in stock[::4]:
        validator.validate(scenario.model_dump(mode="json", exclude_defaults=True))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("lab", "switches", "swiches"),
        ("lab", "ovs", "ovz"),
        ("lab", "bridge", "dialect"),
        ("lab", "acl_rules", "acl_rule"),
        ("lab", '"${PORT}"', "ssh"),
        ("scenario", "reaches", "reeches"),
        ("scenario", "priority: 5", "priority: 8"),
        ("scenario", "feature: vlan", "feature: vlans"),
    ],
)
def test_a_schema_shows_a_mistake(kind, old, new):
    text = (LAB if kind == "lab" else SCENARIO).replace(old, new)
    assert not editor(kind).is_valid(yaml.safe_load(text))
