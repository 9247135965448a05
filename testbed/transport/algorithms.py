"""Which SSH algorithms are offered to a host: SHA-1 only if it has `legacy_ssh`."""

from typing import Any

import paramiko

RSA_SHA1 = "ssh-rsa"
RSA_SIGNATURES = ("rsa-sha2-512", "rsa-sha2-256", RSA_SHA1)
# HMAC-SHA1 stays on: collisions do not weaken it, and many switches have no other.
SHA1 = {
    "kex": [
        "diffie-hellman-group-exchange-sha1",
        "diffie-hellman-group14-sha1",
        "diffie-hellman-group1-sha1",
    ],
    "keys": [RSA_SHA1],
    "pubkeys": [RSA_SHA1],
}


class ClientTransport(paramiko.Transport):  # type: ignore[misc]
    """paramiko's transport, which uses SHA-1 only if that is allowed and the host needs it."""

    def __init__(self, stream: Any, *, legacy_ssh: bool, **options: Any) -> None:
        super().__init__(stream, **options | {"disabled_algorithms": {} if legacy_ssh else SHA1})

    @property
    def preferred_keys(self) -> tuple[str, ...]:
        """Ask for a known RSA host key by all its signatures. paramiko asks by SHA-1 alone."""
        offered: tuple[str, ...] = super().preferred_keys
        is_rsa_known = self.get_security_options().key_types[0] == RSA_SHA1
        return _first(RSA_SIGNATURES, offered) if is_rsa_known else offered

    @property
    def preferred_pubkeys(self) -> tuple[str, ...]:
        """Sign with SHA-1 for a host that shows no sign of SHA-2. paramiko makes only one try."""
        offered: tuple[str, ...] = super().preferred_pubkeys
        is_old = self.host_key_type == RSA_SHA1 or "server-sig-algs" not in self.server_extensions
        return _first((RSA_SHA1,), offered) if is_old else offered


def _first(wanted: tuple[str, ...], offered: tuple[str, ...]) -> tuple[str, ...]:
    return (*(one for one in wanted if one in offered), *(o for o in offered if o not in wanted))
