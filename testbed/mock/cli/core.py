"""The commands that every dialect has, and that belong to no feature."""

from typing import Any

from testbed.mock.cli import modes
from testbed.mock.cli.arguments import number, words
from testbed.mock.cli.feature import FeatureCli
from testbed.mock.cli.grammar import Handler
from testbed.mock.cli.session import CliSession, CoreMode


def sets(**changes: Any) -> Handler:
    """Return a command that gives a port these settings, and ignores any argument."""
    return lambda session, *_: session.change_interface(**changes)


def _enter_interface(session: CliSession, port: str) -> None:
    session.move_to(CoreMode.INTERFACE)
    session.port = port


EVERY_DIALECT = FeatureCli(
    "any",
    exec_commands={
        "configure terminal": modes.configure_terminal,
        "terminal length SIZE": modes.set_length,
        "terminal width SIZE": modes.set_width,
    },
    global_commands={
        "hostname HOSTNAME": lambda s, name: s.change(hostname=name),
        "interface PORT": _enter_interface,
    },
    port_commands={
        "description TEXT": lambda s, text: s.change_interface(description=text),
        "no description [TEXT]": sets(description=""),
        "shutdown": sets(shutdown=True, err_disabled=False),
        "no shutdown": sets(shutdown=False),
        "switchport": sets(routed=False),
        "no switchport": sets(routed=True),
    },
    arguments={
        "SIZE": number(range(513)),
        "NAME": words(r"\S{1,32}"),
        "HOSTNAME": words("[a-z0-9][a-z0-9._-]{0,62}"),
        "TEXT": words(".+"),
        "WORD": words(r"\S+"),
    },
    prompts={CoreMode.GLOBAL: "config", CoreMode.INTERFACE: "config-if"},
)
