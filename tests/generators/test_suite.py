import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators.graph import graph_for
from generators.knowledge_files import FILES, built_in, overlaid
from generators.outlines import derive_outlines
from generators.recipes import follow_recipe
from generators.suite import stock_suite
from hil.prediction import predict
from hil.script import write_script
from testbed.errors import InputError
from testbed.lab import load_lab
from testbed.mock.faults import FAULTS
from tests.support import hil, mock_lab

VLAN = FILES[0]
GRAPH = graph_for(built_in())
SCENARIOS = [follow_recipe(outline) for outline in derive_outlines(GRAPH, "full")]


def scenarios_after(folder, old, new):
    text = VLAN.read_text()
    assert old in text
    (folder / "vlan.yaml").write_text(text.replace(old, new, 1))
    graph = graph_for(overlaid([], [folder / "vlan.yaml"]))
    return [follow_recipe(one) for one in derive_outlines(graph)]


def test_the_oracle_confirms_every_claim_of_the_knowledge():
    assert all(predict(scenario).outcomes for scenario in SCENARIOS)


def test_a_wrong_rule_is_caught_by_the_oracle(tmp_path):
    with pytest.raises(InputError, match=r"vlan.yaml: vlan.port_vlan.*misses d"):
        scenarios_after(tmp_path, "then: red", "then: blue")


@pytest.mark.parametrize("lab", ["mock", "ovs"])
def test_no_two_cases_do_the_same(lab):
    suite = stock_suite(load_lab(lab), "full")
    bodies = {write_script(scenario).rpartition('"""')[2] for scenario in suite}
    assert len(bodies) == len({scenario.id for scenario in suite}) == len(suite)


def test_every_fact_in_the_graph_is_covered():
    kinds = "rule", "value", "machine", "transition"
    facts = {node.id for kind in kinds for node in GRAPH.of_kind(kind)}
    assert {fact for scenario in SCENARIOS for fact in scenario.covers} == facts


def test_each_kind_of_port_meets_each_kind_of_tag():
    covered = [set(scenario.covers) for scenario in SCENARIOS]
    tags = ["untagged", "priority", "own", "foreign", "vid_4095", "own_over_second", "service"]
    for port, tag in product(["access", "trunk", "native"], tags):
        assert any({f"vlan.port.{port}", f"vlan.tag.{tag}"} <= facts for facts in covered)


@settings(max_examples=10)
@given(st.integers(16, 1500))
def test_a_changed_value_changes_its_cases_and_no_others(tmp_path_factory, size):
    folder = tmp_path_factory.mktemp("knowledge")
    changed = scenarios_after(folder, "means: 47}", f"means: {size}}}")
    new = [scenario for scenario in changed if scenario not in SCENARIOS]
    assert [scenario.steps[1].size for scenario in new] == ([] if size == 47 else [size, size])


def test_a_typo_in_the_knowledge_is_named(tmp_path):
    with pytest.raises(InputError, match=r"vlan.yaml:\d+: .*'untaged'; did you mean 'untagged'"):
        scenarios_after(tmp_path, "tag: [untagged,", "tag: [untaged,")


def test_the_stock_suite_kills_every_fault_from_a_public_report(tmp_path):
    # The whole catalogue takes five CPU-minutes, and is scored in benchmarks/.
    public = [f"--fault={name}" for name, fault in FAULTS.items() if fault.source]
    done = hil("mutate", *public, "--min-score", 100, "-n", 2, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    score = json.loads((tmp_path / "hil-out" / "mutation.json").read_text())
    assert score["kinds"]["public"]["killed"] == len(public) > 28


def test_faults_in_what_bpdus_say_and_one_that_breaks_the_links_are_killed(tmp_path):
    killers = {
        "stp_never_sends_tcn": "legacy_stp_root_is_told",
        "stp_keeps_own_timers": "timers_stp_root_sets_timers",
        "stp_rapid_ignores_worse_news": "election_rstp_neighbour_loses_root",
        "stp_agrees_without_sync": "rapid_rstp_sync",
        "stp_ignores_dispute": "rapid_rstp_dispute",
        "forwards_oversize": "too_long_oversize",
        "flapped_port_misses_floods": "forgotten_after_link_down",
    }
    faults, chosen = [f"--fault={name}" for name in killers], " or ".join(killers.values())
    done = hil("mutate", *faults, "-k", chosen, "--min-score", 100, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_case_checks_the_ports_that_only_stand_by(tmp_path):
    chosen = "ingress_filter_trunk_foreign or together_access_beside_native_blocked"
    done = hil("mutate", "--config", "--lab", "mock", "-k", chosen, cwd=tmp_path)
    mutants = json.loads((tmp_path / "hil-out" / "mutation.json").read_text())["mutants"]
    outside_the_tree = [one for one in mutants if "tree" not in one["name"]]
    assert len(outside_the_tree) > 30, done.stdout
    assert [one["name"] for one in outside_the_tree if not one["killed_by"]] == []


def test_a_switch_that_differs_from_its_profile_fails(tmp_path):
    accepts = {"access_accepts_own_tag": True}
    lab = mock_lab(tmp_path, options=accepts)
    assert hil("run", "--lab", lab, "-k", "own_tag", cwd=tmp_path).returncode == 1
    lab = mock_lab(tmp_path, options=accepts, traits=accepts)
    assert hil("run", "--lab", lab, "-k", "own_tag", cwd=tmp_path).returncode == 0
