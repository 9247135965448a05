"""The benches of a run, and how many workers each one gets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

from hil.knowledge import informed
from hil.mutation.inject import with_faults
from hil.pool.remote import fetch_lab, split_host
from testbed.errors import InputError
from testbed.lab import Lab, load_lab


@dataclass(frozen=True)
class BenchSpec:
    given: str
    """The value of its `--lab` option."""
    lab: Lab
    foreign: frozenset[str] = frozenset()
    """The names of the cases that were derived for other benches only."""

    @property
    def name(self) -> str:
        return self.lab.name

    @property
    def host(self) -> str | None:
        return split_host(self.given)[0]


def load_pool(given: Sequence[str], graph: str | None, faults: Sequence[str]) -> list[BenchSpec]:
    """Load a bench for each `--lab`. Different labs of one name are named by their paths."""
    loaded = {one: _load(one, graph, faults) for one in dict.fromkeys(given)}
    uses = Counter(bench.name for bench in loaded.values())
    for one, bench in loaded.items():
        if uses[bench.name] > 1:
            loaded[one] = replace(bench, lab=bench.lab.model_copy(update={"name": one}))
    pool = [loaded[one] for one in given]
    _require_apart(pool)
    return pool


def distinct(pool: Sequence[BenchSpec]) -> list[BenchSpec]:
    return list({bench.name: bench for bench in pool}.values())


def names(pool: Sequence[BenchSpec]) -> str:
    return ", ".join(bench.name for bench in distinct(pool))


def assign_slots(pool: Sequence[BenchSpec], workers: int, is_auto: bool = False) -> list[BenchSpec]:
    """Return each worker's bench. With none, this process runs the cases."""
    if not workers and len(pool) == 1 and not pool[0].host:
        return []
    virtual = [bench for bench in pool if bench.lab.is_virtual]
    if workers and not is_auto:
        if workers < len(pool):
            raise InputError(f"{len(pool)} benches need a worker each; raise -n, or leave it out")
        if workers > len(pool) and not virtual:
            what = "one switch" if len(pool) == 1 else "switches"
            raise InputError(f"-n would share the {what} of {names(pool)} between workers")
    return [*pool, *islice(cycle(virtual), max(0, workers - len(pool)))]


def _load(given: str, graph: str | None, faults: Sequence[str]) -> BenchSpec:
    host, location = split_host(given)
    lab = fetch_lab(host, location) if host else load_lab(location)
    if host and lab.graph and "://" not in lab.graph and not graph:
        raise InputError(
            f"{given}: its graph is a file on {host}; give --graph a copy that is here"
        )
    return BenchSpec(given, with_faults(informed(lab, graph), faults))


def _require_apart(pool: Sequence[BenchSpec]) -> None:
    owners: dict[tuple[str | None, str], BenchSpec] = {}
    for bench in pool:
        things = [(bench.host, thing) for thing in _hardware(bench.lab)]
        for thing in things:
            if other := owners.get(thing):
                raise InputError(f"{other.given} and {bench.given} would share {thing[1]}")
        owners |= dict.fromkeys(things, bench)


def _hardware(lab: Lab) -> Iterator[str]:
    if lab.kept:
        yield f"the lab that runs in {lab.kept}"
    for spec in [] if lab.is_virtual or lab.emulated else lab.in_use.values():
        bridge = f" ({spec.options.bridge})" if hasattr(spec.options, "bridge") else ""
        yield f"the switch at {spec.host}:{spec.port}{bridge}"
        if not lab.served:
            yield from (f"the tester interface {name}" for name in spec.ports.values())
