"""Scripted replies that several layers' tests share."""

APART = "A broadcast must not reach a port in another VLAN."
TELNET = "An ACL on p2 must drop TCP traffic to port 23."


def access(port, vlan="red"):
    return {"access": port, "vlan": vlan}


def configure(*settings):
    return {"configure": list(settings)}


THREE_PORTS = configure(access("a"), access("b"), access("c", "blue"))
ISOLATION = [THREE_PORTS, {"send": "a"}]
FILTER = [
    configure(
        access("a"),
        access("b"),
        {
            "acl": "a",
            "family": "ipv4",
            "rules": [
                {"action": "deny", "protocol": "tcp", "destination_port": 23},
                {"action": "permit"},
            ],
        },
    ),
    {"send": "a", "packet": {"family": "ipv4", "protocol": "tcp", "destination_port": 23}},
    {"send": "a", "packet": {"family": "ipv4", "protocol": "tcp", "destination_port": 24}},
]


def analysis(*given, then="stopped"):
    behaviour = {"given": given or ["broadcast", "other_vlan"], "then": then}
    return {"behaviours": [behaviour], "rules": ["vlan.flooding"], "boundaries": ["VLAN 4094"]}


def outline(*given, then, priority=2):
    return {"given": given, "then": then, "kind": "positive", "priority": priority}


def review(mark, feedback=""):
    return {"faithful": 100, "complete": mark, "testable": 100, "feedback": feedback}


HONEST = {
    "analyst": [analysis()],
    "planner": [{"outlines": []}],
    "writer": [{"steps": ISOLATION}],
    "reviewer": [review(80)],
    "auditor": [{"recommendation": "ship", "reason": "All is covered."}],
}


class Cast:
    """Each role gives its replies in turn, and its last from then on."""

    def __init__(self, **replies):
        self.left = {role: list(some) for role, some in (HONEST | replies).items()}
        self.asked = []

    def reply(self, role):
        self.asked.append(role)
        left = self.left[role]
        return left.pop(0) if len(left) > 1 else left[0]
