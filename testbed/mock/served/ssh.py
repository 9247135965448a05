"""The mock's SSH server. It offers its command line and nothing else: no files, no forwarding."""

import hmac
import logging
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from threading import Thread

import paramiko

from testbed.mock.served.terminal import ByteStream, MockTerminal

# Or it would print a line for each client that hangs up.
logging.getLogger("paramiko").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Account:
    username: str
    password: str
    key: paramiko.PKey


def attend(
    host_key: paramiko.PKey,
    account: Account,
    open_terminal: Callable[[ByteStream], MockTerminal],
    wire: socket.socket,
) -> None:
    with suppress(paramiko.SSHException), closing(paramiko.Transport(wire)) as ssh:
        ssh.add_server_key(host_key)
        ssh.start_server(server=_Server(account, open_terminal))
        ssh.join()


class _Server(paramiko.ServerInterface):  # type: ignore[misc]
    def __init__(
        self, account: Account, open_terminal: Callable[[ByteStream], MockTerminal]
    ) -> None:
        self._account = account
        self._open_terminal = open_terminal

    def get_allowed_auths(self, username: str) -> str:
        return "publickey,password"

    def check_auth_password(self, username: str, password: str | bytes) -> object:
        given = password.encode() if isinstance(password, str) else password
        return self._admit(username, hmac.compare_digest(given, self._account.password.encode()))

    def check_auth_publickey(self, username: str, key: paramiko.PKey) -> object:
        return self._admit(username, key == self._account.key)

    def check_channel_request(self, kind: str, number: int) -> object:
        refusal = paramiko.OPEN_FAILED_ADMINISTRATIVELY_PROHIBITED
        return paramiko.OPEN_SUCCEEDED if kind == "session" else refusal

    def check_channel_pty_request(self, *_: object) -> bool:
        return True

    def check_channel_exec_request(
        self, channel: paramiko.Channel, line: bytes | None = None
    ) -> bool:
        Thread(target=self._run, args=[channel, line], daemon=True).start()
        return True

    check_channel_shell_request = check_channel_exec_request

    def _admit(self, username: str, is_proved: bool) -> object:
        is_known = username == self._account.username
        return paramiko.AUTH_SUCCESSFUL if is_known and is_proved else paramiko.AUTH_FAILED

    def _run(self, channel: paramiko.Channel, line: bytes | None) -> None:
        with suppress(OSError, EOFError, paramiko.SSHException), channel:
            # Once this is answered, the client has heard that its own request was granted.
            channel.get_transport().global_request("keepalive@openssh.com")
            terminal = self._open_terminal(channel)
            with suppress(EOFError):
                if line is None:
                    terminal.converse()
                else:
                    terminal.run_once(line.decode(errors="replace"))
            channel.send_exit_status(0)
