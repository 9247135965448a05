"""`hil verify`: runs the checks of the ports as found under pytest, and prints their tables."""

import io
import os
import shlex
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from pathlib import Path

import pytest
from rich.text import Text

from hil.events import RunRequest
from hil.plugin.reporter import selection
from hil.plugin.start import LoadedPool
from hil.pool.bench_specs import load_pool
from hil.pool.remote import split_host
from hil.reports.files import withdraw_junit
from hil.reports.terminal import LiveProgress, console, summary
from hil.results import Exit, Results
from hil.verify.cases import VerifyCases
from hil.verify.change_file import ChangeFile
from testbed.errors import InputError, unknown


class _VerifyFrontend(LiveProgress):
    def __init__(
        self, words: Sequence[str], request: RunRequest, cases: VerifyCases, folder: Path
    ) -> None:
        super().__init__(console())
        self.request = request
        self.results: Results | None = None
        self._words = words
        self._cases = cases
        self._folder = folder

    def command(self, labs: Sequence[str]) -> str:
        return shlex.join(self._words)

    def conclude(self, results: Results) -> None:
        self.close()
        self.results = results
        tables = map(Text, self._cases.tables())
        self.console.print(*tables, "", *summary(results, self._folder), sep="\n")


def verify(
    file: Path | None,
    undo: Path | None,
    lab: str,
    out: Path,
    live: bool,
    faults: Sequence[str],
    only: Sequence[str],
) -> Exit:
    withdraw_junit(out)
    if split_host(lab)[0]:
        raise InputError(f"{lab}: run `hil verify` on the host of the bench")
    if undo and not file:
        raise InputError("--undo is the way back from a FILE of commands, and none is given")
    change = ChangeFile.read(file, undo) if file else None
    pool = load_pool([lab], None, faults)
    if not (live or pool[0].lab.isolated):
        raise InputError(
            f"{lab}: probes would enter the switch's real VLANs; pass --live to allow that, "
            "or state `isolated: true` if the lab has no path to a live network"
        )
    words = ["hil", "verify", *([str(file)] if file else []), "--lab", lab]
    words += ["--undo", str(undo)] if undo else []
    words += ["--live"] if live else []
    words += [word for fault in faults for word in ("--fault", fault)]
    cases = VerifyCases(change, only)
    request = RunRequest(out=str(out), selection=selection("", "", only, ()))
    frontend = _VerifyFrontend(words, request, cases, out)
    arguments = [f"--config-file={os.devnull}", "--noconftest", "--capture=sys", "--assert=plain"]
    arguments += ["-p", "no:cacheprovider", "-p", "no:anyio", f"--lab={lab}", f"--hil-out={out}"]
    with closing(frontend), redirect_stdout(io.StringIO()):  # Hides pytest's own account.
        pytest.main(arguments, plugins=[frontend, LoadedPool(pool), cases])
    if not frontend.results:  # pytest never started, and has said why.
        return Exit.BAD_INPUT
    for name in only:
        if name not in cases.names and frontend.results.exit_status == Exit.PASSED:
            raise InputError(unknown("case", name, cases.names))
    return frontend.results.exit_status
