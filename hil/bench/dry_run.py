"""A bench for a dry run. It sends nothing, and takes every expectation as met."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hil.bench.bench import Bench, Limits
from hil.bench.case import Case
from hil.bench.codec import Copy
from hil.bench.paths import CablePath, Paths
from hil.bench.probe import Probe
from hil.bench.session import BenchSession
from hil.events import PortRow
from hil.features.acl.checks import SEARCH_BOUND, PortAcl
from hil.frames import Frame
from testbed.config import Config
from testbed.errors import Lacking
from testbed.interfaces import Captured
from testbed.lab import Lab
from testbed.session.lab_session import LabSession
from testbed.stp import Standing
from testbed.vocabulary import Cable, Port


@dataclass
class Nowhere:
    """A `Tester` with no cables, and a `Clock` on which waiting takes no time."""

    time: float = 0

    def now(self) -> float:
        return self.time

    def sleep(self, seconds: float) -> None:
        self.time += seconds

    def skip(self, seconds: float) -> None:
        pass

    def send(self, port: Port, data: bytes) -> None:
        pass

    def receive(self, timeout: float) -> Sequence[Captured]:
        self.sleep(timeout)
        return []

    def drops(self) -> Mapping[Port, int]:
        return {}


class _RehearsedPaths(Paths):
    def try_frames(self, paths: set[CablePath], ports: object, vlan: int) -> None:
        self.proved |= paths

    def try_bpdus(self, paths: set[CablePath], tree: object, switches: object) -> None:
        self.proved |= paths


class RehearsedRig(BenchSession):
    def __init__(self, lab_session: LabSession, lab: Lab) -> None:
        super().__init__(lab_session, lab)
        self.paths = _RehearsedPaths(self.data_plane)

    def _read_back(self, config: Config) -> None:
        pass

    def _prove(self, ports: Sequence[Port], across: Cable | None = None) -> None:
        pass

    def catch_up(self) -> None:
        pass

    def _require_true_cabling(self) -> None:
        pass


class RehearsedCase(Case):
    def fail(
        self, message: str, observed: str, rows: Sequence[PortRow] = (), *, is_certain: bool = False
    ) -> None:
        pass

    def _watch(self, probe: Probe) -> None:
        probe.sent.seen.update({port: [Copy(tag)] for port, tag in probe.allowed[0].items()})


class _Unchecked:
    """Stands in for checks that only read: any call does nothing."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **keywords: None


class _RehearsedStp(_Unchecked):
    def __init__(self, case: Case) -> None:
        self._case = case

    def reaches(self, standings: Mapping[Port, Standing], **times: float) -> None:
        self._case.note_standings(standings)

    stays = reaches

    def hears(self, port: Port, said: object) -> None:
        if said:
            self._case.rely_on_bpdus("into", port)


class _RehearsedMacTable(_Unchecked):
    def __init__(self, case: Case, say: Callable[[str], None]) -> None:
        self._case, self._say = case, say

    def flush(self) -> None:
        self._case.session.scope.require_dedicated("flush the MAC table")
        self._say("flush the learned addresses")
        self._case.log("flush the MAC table")

    def lists(self, *arguments: object, **keywords: object) -> None:
        self._case.log("read the MAC table")

    def holds(self, count: int, on: Port, asked_from: Port) -> None:
        self.flush()
        self._say(f"teach the switch {count} addresses, and flush them")


class _RehearsedLimits(Limits):
    @property
    def acl_rules(self) -> int:
        if self._case.session.acl_rules is None:
            raise Lacking(
                f"needs the ACL limit, which a real run finds by loading up to {SEARCH_BOUND} rules"
            )
        return self._case.session.acl_rules


class RehearsedBench(Bench):
    def __init__(self, case: Case, say: Callable[[str], None]) -> None:
        super().__init__(case)
        self.limits = _RehearsedLimits(case)
        vars(self).update(stp=_RehearsedStp(case), mac_table=_RehearsedMacTable(case, say))

    def stream(self, port: Port, frame: Frame, *, to: Port) -> Any:
        return _Unchecked()

    def acl(self, port: Port) -> PortAcl:
        acl = super().acl(port)
        vars(acl)["has_hits"] = lambda hits: None
        return acl
