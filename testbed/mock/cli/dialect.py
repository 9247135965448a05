"""A vendor's command line: its own commands, joined with those of every feature."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar, get_args

from testbed.errors import InputError, unknown
from testbed.mock.base.settings import BasePortSettings, BaseSwitchSettings
from testbed.mock.cli.core import EVERY_DIALECT
from testbed.mock.cli.feature import CliMode, FeatureCli
from testbed.mock.cli.grammar import Argument, CliSyntaxError, CommandTable, GrammarNode, commands
from testbed.mock.cli.modes import with_mode_commands
from testbed.mock.cli.session import CliSession, CoreMode
from testbed.mock.features import instances, with_features
from testbed.mock.settings import MockInterface, MockSettings

DialectName = Literal["ios", "nxos", "eos"]
_K = TypeVar("_K")
_V = TypeVar("_V")


@dataclass(frozen=True)
class MockDialect:
    """One vendor's command line, and the factory settings of its switches."""

    title: str
    port_kinds: tuple[str, ...]
    port_layout: str  # of the usual name of port number n
    port_examples: str
    core: FeatureCli  # this vendor's commands that belong to no feature
    prompt: Callable[[CliSession], str]
    syntax_error: Callable[[CliSyntaxError, str, int], str]  # given the line and prompt's length
    log_layout: str  # of a log message, given its date, host and text
    has_user_mode: bool = True
    starts_unprivileged: bool = False  # even with no enable secret
    runs_exec_anywhere: bool = False
    separator: str | None = None  # between commands on one line

    @cached_property
    def features(self) -> Sequence[FeatureCli]:
        """The core's part of this command line, and then each feature's."""
        found, names = instances(FeatureCli), get_args(DialectName)
        for one in found:
            if one.dialect not in names:
                raise InputError(f"a feature of the mock: {unknown('dialect', one.dialect, names)}")
        return [
            EVERY_DIALECT,
            self.core,
            *(one for one in found if one.dialect == self.core.dialect),
        ]

    @cached_property
    def grammars(self) -> Mapping[CliMode, GrammarNode]:
        tables: dict[CliMode, CommandTable] = {}
        for one in self.features:
            usual: dict[CliMode, CommandTable] = {
                CoreMode.EXEC: one.exec_commands,
                CoreMode.GLOBAL: one.global_commands,
                CoreMode.INTERFACE: one.port_commands,
            }
            for mode, table in (*usual.items(), *one.modes.items()):
                tables[mode] = tables.get(mode, {}) | table
        tables = with_mode_commands(tables, has_user_mode=self.has_user_mode)
        return {mode: commands(table) for mode, table in tables.items()}

    @cached_property
    def arguments(self) -> Mapping[str, Argument]:
        return _merged(one.arguments for one in self.features)

    @cached_property
    def prompts(self) -> Mapping[CliMode, str]:
        return _merged(one.prompts for one in self.features)

    @cached_property
    def traits(self) -> Mapping[str, bool]:
        return _merged(one.traits for one in self.features)

    @cached_property
    def factory(self) -> MockSettings:
        kind: type[MockSettings] = with_features(MockSettings, BaseSwitchSettings)
        return kind({}, **_merged(one.factory for one in self.features))

    @cached_property
    def factory_port(self) -> MockInterface:
        kind: type[MockInterface] = with_features(MockInterface, BasePortSettings)
        return kind(**_merged(one.factory_port for one in self.features))


def _merged(mappings: Iterable[Mapping[_K, _V]]) -> dict[_K, _V]:
    return {key: value for mapping in mappings for key, value in mapping.items()}
