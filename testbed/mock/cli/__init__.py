"""The command line that the dialects share. It exports what a feature's commands are made of."""

from testbed.mock.cli.arguments import number, words
from testbed.mock.cli.core import sets
from testbed.mock.cli.feature import CliMode, ConfigSection, FeatureCli
from testbed.mock.cli.grammar import Argument, CommandRejected, CommandTable, Handler
from testbed.mock.cli.layout import fill, fold, section
from testbed.mock.cli.session import CliSession, CoreMode
from testbed.mock.cli.show import port_fields

__all__ = [
    "Argument",
    "CliMode",
    "CliSession",
    "CommandRejected",
    "CommandTable",
    "ConfigSection",
    "CoreMode",
    "FeatureCli",
    "Handler",
    "fill",
    "fold",
    "number",
    "port_fields",
    "section",
    "sets",
    "words",
]
