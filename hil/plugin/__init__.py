"""The pytest plugin. It loads in every pytest run, so it does nothing more without `--lab`."""

import os
import re
from argparse import ArgumentError, Namespace
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from testbed.discovery import feature_names

if TYPE_CHECKING:
    from hil.bench.bench import Bench

MARKERS = [
    "needs(ports, named_ports, switches, links, vlans, vlan_ids, traits): what a case needs",
    "as_found(live): a case that runs on the ports as they are configured, and parks none",
    "scenario(author, covers): who wrote a case, and the facts that it covers",
    "requirement(*ids, text, source, link): the requirements that a case tests",
]
LISTINGS = "collectonly", "help", "markers", "showfixtures", "show_fixtures_per_test", "cacheshow"
"""The options with which pytest runs no test."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("hil", "tests of Ethernet switches")
    group.addoption(
        "--lab",
        action="append",
        help="a lab file, or a built-in lab such as mock; one for each bench",
    )
    group.addoption("--hil-out", default="hil-out", metavar="DIR", help="where the reports go")
    group.addoption(
        "--hil-graph",
        metavar="FILE-OR-BOLT-URL",
        help="a knowledge graph to use in place of the lab's",
    )
    group.addoption(
        "--hil-fault", action="append", default=[], metavar="NAME", help="seed a fault in the mock"
    )
    group.addoption("--hil-repeat", type=int, default=1, metavar="N", help="run each case N times")
    group.addoption(
        "--hil-hold",
        action="store_true",
        help="stop at the first failure, and leave the switch configured until `hil restore`",
    )


def junitxml_path(given: str) -> Path:
    return Path(os.path.expandvars(given)).expanduser().absolute()


def _runs_on_a_lab(options: Namespace) -> bool:
    return bool(options.lab) and not any(getattr(options, name, None) for name in LISTINGS)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, object]:
    """Remove an earlier --junitxml file before anything can refuse this run, even a conftest."""
    given = early_config.known_args_namespace
    if _runs_on_a_lab(given) and getattr(given, "xmlpath", None):
        with suppress(OSError):  # The run says so as it starts.
            if (path := junitxml_path(given.xmlpath)).is_file():
                path.unlink()
    try:
        return (yield)
    except (ArgumentError, ValueError) as error:
        if not re.search(r"(already|conflicting).*--lab\b(?!-)|--lab'.* already", str(error)):
            raise
        raise pytest.UsageError(
            "a conftest.py adds the option --lab, which hil has too; run that project's tests with "
            "`pytest -p no:hil`, and hil's tests from a folder outside it"
        ) from None


def pytest_configure(config: pytest.Config) -> None:
    features = [f"{name}: a case about the switch feature {name}" for name in feature_names()]
    for marker in [*features, *MARKERS]:
        config.addinivalue_line("markers", marker)
    if _runs_on_a_lab(config.option):
        from hil.plugin.start import start

        start(config)
    elif config.option.lab:
        config.option.xmlpath = None  # CI would take an empty report for a green one.


@pytest.fixture
def bench() -> "Bench":
    """The switch under test and the tester's ports. `--lab` puts the real one in its place."""
    pytest.fail("this test needs a lab: pass --lab mock, --lab ovs or --lab FILE", pytrace=False)
