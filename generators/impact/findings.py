"""What an analysis of two versions finds."""

from dataclasses import dataclass
from typing import Literal, get_args

from hil.scenario import Scenario

Risk = Literal["none", "low", "medium", "high"]


@dataclass(frozen=True)
class RatedChange:
    what: str
    features: tuple[str, ...]
    risk: Risk
    reason: str


@dataclass(frozen=True)
class Impact:
    changes: list[RatedChange]
    cases: list[Scenario]
    notes: list[str]

    @property
    def features(self) -> list[str]:
        return sorted({feature for change in self.changes for feature in change.features})

    @property
    def risk(self) -> Risk:
        risks = (change.risk for change in self.changes)
        return max(risks, key=get_args(Risk).index, default="none")

    @property
    def reason(self) -> str:
        reasons = (change.reason for change in self.changes if change.risk == self.risk)
        return "; ".join(dict.fromkeys(reasons)) or "nothing that is in force differs"
