"""Every port is first made an access port or a trunk. A trunk admits only its own VLANs."""

from collections.abc import Iterable
from typing import Annotated

from hil import oracle
from hil.scenario.code import ScriptCode
from hil.scenario.fields import ByKey
from hil.scenario.python_format import Code, call
from hil.scenario.settings import DataSpec, spec_of
from hil.scenario.step import Check, Claim, Effort, StepContext, StoryLine
from hil.scenario.words import Words
from testbed.features.vlan import Access, PortMode, Trunk, invalid_ids
from testbed.lab import Lab

_MODES = ByKey(lambda: {"access": spec_of(Access), "trunk": spec_of(Trunk)})


class RefuseClaim(Claim[PortMode]):
    """The switch refuses the setting."""


class Refuse(Check[PortMode, RefuseClaim]):
    """Try an `access` or `trunk` setting with a VLAN id outside 1-4094: it must be refused."""

    is_change = True
    needs_cause = False

    refuse: Annotated[DataSpec, _MODES, "SETTING"]

    def predict(self, context: StepContext) -> tuple[PortMode, oracle.OracleState]:
        if not invalid_ids(mode := self.refuse.build(context.names)):
            raise ValueError("a switch may accept this: it has no VLAN id outside 1-4094")
        return mode, oracle.reconfigure(context.bridge, context.bridge.config)

    def script(self, outcome: PortMode, code: ScriptCode) -> Iterable[Code]:
        yield call("bench.refuses", code.data(outcome))

    def story(self, outcome: PortMode, words: Words) -> Iterable[StoryLine]:
        yield "When", f"the switch is told that {words.setting(outcome)}"
        yield "Then", "it refuses the command"

    def effort(self, outcome: PortMode, lab: Lab) -> Effort:
        return Effort()
