"""A feature of another package takes part in predictions and mutation, or is refused."""

import json
import os
import subprocess
import sys

SETTINGS = '''
from dataclasses import dataclass
from testbed.setting import Setting
from testbed.vocabulary import Port

@dataclass(frozen=True)
class Fenced(Setting):
    """Keep a port from the other fenced ones."""
    key = "fenced", "port"
    port: Port

    def sentence(self):
        return "{port} is fenced"
'''

ORACLE = """
from hil.oracle import FeatureOracle
from toy.settings import Fenced

def may_leave(bridge, arrival, port):
    return not {arrival.port, port} <= {one.port for one in bridge.config.settings_of(Fenced)}

ORACLE = FeatureOracle(egress_filter=may_leave)
"""

MUTATION = "from hil.mutation.feature import FeatureMutation\nMUTATION = FeatureMutation()"

PROGRAM = """
import json
from hil import broadcast, oracle
from hil.mutation.behaviour import differs
from hil.mutation.config_mutants import config_mutants
from hil.scenario import Scenario
from hil.scenario.story import tell_steps
from testbed.config import Access, Config
from testbed.vocabulary import Port
from toy.settings import Fenced

a, b, c = ports = [Port("sw", name) for name in "abc"]
plain = Config().changed(*(Access(port, 5) for port in ports))
one, two = plain.changed(Fenced(a)), plain.changed(Fenced(a), Fenced(b))
settings = [{"access": port, "vlan": 5} for port in "abc"] + [{"fenced": "a"}, {"fenced": "b"}]
scenario = Scenario(
    version=2, id="it", feature="toy", claim="It holds.", author={"person": "x"}, ports=[*"abc"],
    steps=[{"configure": settings}, {"send": "a"}, {"send": "c"}],
)
traits = {"access_accepts_own_tag": False}
questions = {
    "story": lambda: [lines[-1][1] for lines in tell_steps(scenario)],
    "flood": lambda: [port.name for port in oracle.flood(two, a, broadcast())],
    "mutants": lambda: [
        [str(mutant), mutant.applied(two) == one]
        for mutant in config_mutants([one, two]) if mutant.span.start
    ],
    "differs": lambda: [differs(plain, one, traits), differs(one, two, traits)],
}
answers = {}
for name, question in questions.items():
    try:
        answers[name] = question()
    except (ValueError, TypeError) as error:
        answers[name] = str(error)
print(json.dumps(answers))
"""


def answers(folder, **modules):
    (folder / "toy").mkdir()
    for name, text in {"__init__": "", "settings": SETTINGS, **modules}.items():
        (folder / "toy" / f"{name}.py").write_text(text)
    (info := folder / "toy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: toy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[hil.features]\ntoy = toy\n")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment))


def test_its_stage_decides_on_frames_and_on_which_mutants_show(tmp_path):
    assert answers(tmp_path, oracle=ORACLE, mutation=MUTATION) == {
        "story": [
            "b is fenced",
            "it leaves only c (untagged)",
            "it leaves only a (untagged) and b (untagged)",
        ],
        "flood": ["c"],
        "mutants": [["change 2, Fenced sw b: omitted", True]],
        "differs": [False, True],
    }


def test_with_no_oracle_it_is_refused_and_with_no_mutation_every_mutant_counts(tmp_path):
    seen = answers(tmp_path)
    refusal = "the oracle cannot predict what Fenced does: its feature, toy, has no `oracle` module"
    assert seen["story"] == seen["flood"] == refusal
    assert seen["differs"] == [True, True]


def test_an_oracle_module_that_declares_nothing_is_refused(tmp_path):
    seen = answers(tmp_path, oracle=ORACLE.replace("ORACLE =", "STAGES ="))
    assert seen["story"] == "toy.oracle must define ORACLE = FeatureOracle(...)"
