from hil.scenario import Author, Scenario
from testbed.lab import Lab


def suite(lab: Lab, depth: str) -> list[Scenario]:
    name, switch = lab.under_test
    typed = Scenario(
        version=1,
        id="acme_typed",
        feature="vlan",
        claim=f"A trunk of {name} tags, at the depth {depth}.",
        author=Author(recipe="acme"),
        ports=("a", "b"),
        vlans=("red",),
        steps=(
            {"configure": [{"access": "a", "vlan": "red"}, {"trunk": "b", "vlans": ["red"]}]},
            {"send": "a", "reaches": ["b"]},
            {"send": "b", "to": "a", "tags": [{"vlan": "red", "priority": 5}]},
            {"look_up": "a", "vlan": "red"},
        ),
    )
    first, second, *_ = switch.ports
    from_data = {
        "version": 1,
        "id": "acme_from_data",
        "feature": "vlan",
        "claim": "Two VLANs stay apart.",
        "author": {"person": "Acme"},
        "named_ports": [first, second],
        "steps": [
            {"configure": [{"access": first, "vlan": 10}, {"access": second, "vlan": 20}]},
            {"send": first, "spares": [second]},
        ],
    }
    return [typed, Scenario.model_validate(from_data)]
