"""`hil serve`. It imports what it needs late, so that `hil --help` is quick."""

import shlex
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Option


def serve(
    lab: Annotated[str, Option(help="A lab of mocks: a file, or a built-in name.")] = "mock",
    dialect: Annotated[str | None, Option(help="ios, nxos or eos. Default: the lab's.")] = None,
    out: Annotated[Path, Option(help="Where the lab file and the keys go.")] = Path("hil-served"),
    port: Annotated[int, Option(min=0, max=65535, help="For SSH. Default: any free one.")] = 0,
    password: Annotated[str | None, Option(help="Default: a new one, in the lab file.")] = None,
    secret: Annotated[str | None, Option(help="Make `enable` ask for this.")] = None,
    syslog: Annotated[
        bool, Option("--syslog", help="Log into echoes, replies and prompts.")
    ] = False,
    paging: Annotated[bool, Option("--paging", help="Start each login with paging on.")] = False,
    long_hostname: Annotated[
        bool, Option("--long-hostname", help="Have a long host name.")
    ] = False,
    delay: Annotated[float, Option(min=0, max=600, help="The seconds that each reply takes.")] = 0,
) -> None:
    """Keep the mock running over SSH on loopback, for `ssh` and `hil run`, until Ctrl-C."""
    from testbed.lab import load_lab
    from testbed.mock.served.terminal import Nuisances
    from testbed.serving.server import served

    for number in (signal.SIGINT, signal.SIGTERM):  # A shell's background job ignores the first.
        signal.signal(number, signal.default_int_handler)
    server = served(
        load_lab(lab),
        out,
        Nuisances(syslog, paging, delay, secret),
        dialect=dialect,
        port=port,
        password=password,
        long_hostname=long_hostname,
    )
    with suppress(KeyboardInterrupt), server as path:
        for name, spec in load_lab(str(path)).switches.items():
            keys = [
                "-i",
                str(out / "key"),
                "-o",
                f"UserKnownHostsFile={_quoted(out / 'known_hosts')}",
            ]
            ssh = ["ssh", "-p", str(spec.port), *keys, f"{spec.username}@{spec.host}"]
            print(f"{name} ({spec.platform}):\n  {shlex.join(ssh)}")
        print(f"To test it:\n  hil run --lab {shlex.quote(str(path))}\nCtrl-C ends it.", flush=True)
        while True:
            time.sleep(3600)


def _quoted(path: Path) -> str:
    """ssh splits an option's value at spaces."""
    return f'"{path}"' if " " in str(path) else str(path)
