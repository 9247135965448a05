"""A case whose switch gets another configuration than the test asks for."""

from typing import Any

from hil.bench.case import Case
from hil.bench.probe import Failure
from hil.mutation.config_mutants import ConfigMutant
from testbed.config import Config
from testbed.errors import BenchError


class MutatedCase(Case):
    """Applies a mutated configuration, while expectations derive from what the test asked for.

    The change goes through the guards and the journal, and is read back as it was really made.
    """

    def __init__(self, mutation: ConfigMutant | None, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.configs: list[Config] = []
        """Those that the test has asked for, and the switch has taken."""
        self._mutation = mutation
        self._real = self.session.config
        self._test_is_over = False

    def as_asked(self, config: Config) -> Config:
        return super().complete(config)

    def complete(self, config: Config) -> Config:
        if self._mutation and len(self.configs) in self._mutation.span:
            config = self._mutation.applied(config)
        return super().complete(config)

    def apply(self, config: Config) -> None:
        __tracebackhide__ = True
        self.settle()
        # The links are changed in a safe order only if the session knows where they really stand.
        believed, self.session.config = self.session.config, self._real
        try:
            super().apply(config)
            believed = self.as_asked(config)
        except Failure as failure:
            if not self._mutation:
                raise
            self.findings.failures.clear()
            raise BenchError(f"the read-back, not the test, noticed: {failure}") from None
        finally:
            self._real, self.session.config = self.session.config, believed
        if not self._test_is_over:
            self.configs.append(config)

    def finish(self) -> None:
        __tracebackhide__ = True
        self._test_is_over = True
        super().finish()
