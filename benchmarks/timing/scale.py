"""Ten times the work on the mock, which only computes: CPU time and peak memory."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from timing import labs
from timing.measure import CONTESTANTS, HIL, Line, grown, in_turn, run

ROUNDS = 3
MOST = 12


def cases(folder: Path) -> Iterator[Line]:
    run(folder, HIL, "generate", "--lab=mock", "--out=stock")
    scripts = {file.stem: file.read_text() for file in (folder / "stock").glob("*.py")}
    chosen = {name: text for name, text in scripts.items() if "@pytest.mark.vlan" in text}
    for copies in 1, 10:
        (suite := folder / f"times_{copies}").mkdir()
        for copy in range(copies):
            for name, text in chosen.items():
                (suite / f"{name}_{copy}.py").write_text(text)
    yield from _tenfold(folder, f"{10 * len(chosen):,} VLAN cases", ["times_10"], ["times_1"])


def acl_rules(folder: Path) -> Iterator[Line]:
    case = CONTESTANTS / "hil_cases.py", "-k", "test_full_acl", "--lab"
    large, usual = (labs.mock(folder / f"{n}.yaml", acl_rules=n) for n in (20_000, 2000))
    yield from _tenfold(folder, "20,000 ACL rules, each probed", [*case, large], [*case, usual])


def ports(folder: Path) -> Iterator[Line]:
    large, usual = (["-m", "vlan", "--lab", labs.mock(folder / f"{n}.yaml", n)] for n in (60, 6))
    yield from _tenfold(folder, "The VLAN cases with 60 ports", large, usual)


def _tenfold(folder: Path, work: str, *arguments: Sequence[object]) -> Iterator[Line]:
    sizes = in_turn(ROUNDS, *(partial(_costs, folder, one) for one in arguments))
    large, usual = (zip(*costs, strict=True) for costs in sizes)
    labels = (work, "s"), ("Its cases alone", "s"), ("Its memory", "MB")
    for (label, unit), more, less in zip(labels, large, usual, strict=True):
        yield grown(label, more, less, unit, MOST)


def _costs(folder: Path, arguments: Sequence[object]) -> tuple[float, ...]:
    done = run(folder, "env", "PYTEST_PLUGINS=cases_alone", HIL, "run", *arguments)
    return done.cpu_seconds, *done.laps, done.megabytes
