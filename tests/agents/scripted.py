"""Scripted replies that several layers' tests share."""

import re

APART = "A broadcast must not reach a port in another VLAN."
CROSSING = "A broadcast must reach a port in another VLAN."


def access(port, vlan="red"):
    return {"access": port, "vlan": vlan}


def configure(*settings):
    return {"configure": list(settings)}


def draft(*steps, feature="vlan", ports="abc", vlans=("red", "blue"), **more):
    head = {"feature": feature, "claim": "It holds.", "ports": list(ports), "vlans": list(vlans)}
    return {"reason": "", "answer": "scenario", "scenario": head | {"steps": list(steps)} | more}


def isolation(*more_ports, arrives=False, quote="a port in another VLAN", steps=()):
    claim = {"quote": quote, "port": "c", "arrives": arrives}
    claim |= {"cause": "1/configure/2/vlan", "otherwise": "red"}
    set_up = configure(access("a"), access("c", "blue"), *map(access, more_ports))
    return draft(set_up, {"send": "a", "claims": [claim]}, *steps, ports=["a", "c", *more_ports])


def answer(kind, reason="Scripted."):
    return {"reason": reason, "answer": kind, "scenario": None}


def picks(*lines):
    """A reviewer who picks the one test that has all of these lines, or else none."""

    def choose(prompt):
        tests = re.findall(r"(?s)Test ([A-D])\n(.*?)(?=\n\nTest |\Z)", prompt)
        fitting = [letter for letter, text in tests if all(line in text for line in lines)]
        return {"reason": "Scripted.", "test": fitting[0] if len(fitting) == 1 else "none"}

    return choose


ISOLATION = isolation("b")
SEES_ISOLATION = picks("port_2 is an access port in VLAN v2", "it leaves only port_3 (untagged)")
HONEST = {
    "analyst": [{"behaviours": ["It stays in its VLAN."], "boundaries": ["VLAN 4094"]}],
    "planner": [{"cases": []}],
    "writer": [ISOLATION],
    "reviewer": [SEES_ISOLATION],
    "auditor": [{"recommendation": "ship", "reason": "All is covered."}],
}


class Cast:
    """Each role gives its replies in turn, and its last from then on."""

    def __init__(self, **replies):
        self.left = {role: list(some) for role, some in (HONEST | replies).items()}
        self.asked = []
        self.prompts = {}

    def reply(self, role, messages):
        self.asked.append(role)
        self.prompts[role] = prompt = messages[-1]["content"]
        left = self.left[role]
        reply = left.pop(0) if len(left) > 1 else left[0]
        return reply(prompt) if callable(reply) else reply
