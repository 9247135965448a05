"""Linux namespaces that cannot outlive this process.

They have no names and no files. Their first process waits on a pipe from us; when that closes,
however we end, the kernel kills all that runs inside and frees the interfaces and mounts.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from testbed.errors import BenchError

STEP_SECONDS = 30
# An ordinary user's PATH lacks these, and sshd gives its logins a PATH of its own.
PATH = os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/sbin", "/sbin"])

_HAND_OVER_A_SOCKET = """
import socket, sys
channel, family, kind = map(int, sys.argv[1:])
opened = socket.socket(family, kind)
socket.send_fds(socket.socket(fileno=channel), [b"."], [opened.fileno()])
"""


def is_root() -> bool:
    return os.geteuid() == 0


@dataclass(frozen=True)
class Namespace:
    """A host of its own: network, mounts and processes."""

    pid: int

    def run(self, script: str, *arguments: str, stdin: str = "") -> None:
        """Run a shell script inside, as its root. What it starts stays until the end."""
        _run([*self.inside(), "sh", "-ec", script, "sh", *arguments], stdin)

    def ip(self, *commands: str) -> None:
        """Run `ip` commands inside. They can name another namespace by its `pid`."""
        _run([*self.enter("--net"), "ip", "-batch", "-"], "\n".join(commands) + "\n")

    def path(self, inside: str) -> Path:
        """Return where a file of the namespace is found from outside."""
        return Path(f"/proc/{self.pid}/root{inside}")

    def open_socket(self, family: int, kind: int) -> socket.socket:
        """Open a socket inside. It stays in that network, though we use it from here."""
        ours, theirs = socket.socketpair()
        with ours, theirs:
            numbers = [str(int(number)) for number in (theirs.fileno(), family, kind)]
            python = [sys.executable, "-IS", "-c", _HAND_OVER_A_SOCKET, *numbers]
            _run([*self.enter("--net"), *python], pass_fds=[theirs.fileno()])
            _, (descriptor,), _, _ = socket.recv_fds(ours, 1, 1)
        return socket.socket(fileno=descriptor)

    def inside(self) -> list[str]:
        return self.enter("--net", "--mount", f"--pid=/proc/{self.pid}/ns/pid_for_children")

    def enter(self, *kinds: str) -> list[str]:
        user = [] if is_root() else ["--user", "--preserve-credentials"]
        return ["nsenter", f"--target={self.pid}", *user, *kinds]


@contextmanager
def namespace(beside: Namespace | None = None) -> Iterator[Namespace]:
    """Make a namespace. One made `beside` another has the same owner, so cables can join them."""
    if is_root():
        start = ["unshare"]
    else:
        start = [*beside.enter(), "unshare"] if beside else ["unshare", "--map-root-user"]
    with subprocess.Popen(
        [*start, "--net", "--mount", "--pid", "--fork", "sh", "-c", "echo ready; read -r _"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={"PATH": PATH},
        start_new_session=True,  # Ctrl-C must not take the switch away before it is restored.
    ) as keeper:
        assert keeper.stdout
        if (said := keeper.stdout.readline().strip()) != "ready":
            raise BenchError(
                f"cannot make a network namespace ({said}); "
                "an emulated lab needs root, or user namespaces to be allowed"
            )
        yield Namespace(keeper.pid)


def _run(command: Sequence[str], stdin: str = "", pass_fds: Sequence[int] = ()) -> None:
    try:
        subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            text=True,
            env={"PATH": PATH},
            pass_fds=pass_fds,
            timeout=STEP_SECONDS,
            start_new_session=True,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        raise BenchError(f"the emulated lab did not come up: {error.stderr.strip()}") from None
    except subprocess.TimeoutExpired:
        raise BenchError(f"the emulated lab did not come up in {STEP_SECONDS} s") from None
