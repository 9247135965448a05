"""The running configuration of access lists that the dialects share."""

from collections.abc import Iterator

from testbed.mock.cli import section
from testbed.mock.features.acl.commands import AclStyle
from testbed.mock.features.acl.matching import MockFamily
from testbed.mock.settings import MockSettings

FAMILY_TITLES = {MockFamily.IPV4: "IP", MockFamily.IPV6: "IPv6", MockFamily.MAC: "MAC"}


def numbered_acls(settings: MockSettings, style: AclStyle, indent: int) -> Iterator[list[str]]:
    for acl, rules in sorted(settings.acls.items()):
        lines = [str(style.counting)] if acl in settings.counted else []
        lines += [f"{rule.sequence} {rule.text}" for rule in rules.values()]
        yield section(f"{style.lists[acl.family]} {acl.name}", lines, indent)
