"""The gate against a scenario that another one repeats."""

import json
from hashlib import sha256

from generators.gates.causes import cause_path, claims_of
from hil.scenario import Scenario
from hil.scenario.story import tell_steps


def fingerprint(scenario: Scenario) -> str:
    """Return a digest that is equal for the same steps and claims, under whatever names."""
    causes = {(at, *cause_path(claim)) for at, _, claim in claims_of(scenario) if claim.cause}
    parts = tell_steps(scenario, {}), sorted(scenario.assumes.items()), sorted(map(str, causes))
    return sha256(json.dumps(parts).encode()).hexdigest()
