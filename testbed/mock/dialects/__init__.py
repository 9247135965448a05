"""The vendors' command lines, but for the commands and output that belong to a feature."""

from testbed.mock.dialects.eos import EOS
from testbed.mock.dialects.ios import IOS
from testbed.mock.dialects.nxos import NXOS

DIALECTS = {"ios": IOS, "nxos": NXOS, "eos": EOS}
