"""What the calls have cost, and when to stop making them."""

import threading
import time
from collections import Counter, defaultdict

from agents.model.server import Completion, Unavailable
from agents.options import ModelOptions
from testbed.errors import BenchError

OUTAGES = 3
_RESUME = "the same command goes on from here"


class Meter:
    """Budgets are checked before a request, so those in flight can pass the token budget."""

    def __init__(self, options: ModelOptions) -> None:
        self.by_role: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._options = options
        self._started = time.monotonic()
        self._outages = 0
        self._lock = threading.Lock()

    @property
    def total(self) -> Counter[str]:
        with self._lock:
            return sum(self.by_role.values(), Counter())

    def admit(self) -> float:
        """Return how many seconds the next request may take, if there may be one."""
        tokens, minutes = self._options.max_tokens, self._options.max_minutes
        if self._outages >= OUTAGES:
            raise BenchError(f"the model server failed {OUTAGES} times in a row; {_RESUME}")
        if tokens is not None and self.total["prompt"] + self.total["reply"] >= tokens:
            raise BenchError(f"the budget of {tokens:,} tokens is spent; {_RESUME}")
        if minutes is None:
            return self._options.timeout
        if (left := minutes * 60 - (time.monotonic() - self._started)) <= 0:
            raise BenchError(f"the budget of {minutes:g} minutes is spent; {_RESUME}")
        return min(left, self._options.timeout)

    def count(self, role: str, outcome: Completion | Unavailable) -> None:
        with self._lock:
            if isinstance(outcome, Unavailable):
                self._outages += 1
                return
            self._outages = 0
            tokens = {"prompt": outcome.prompt_tokens, "reply": outcome.reply_tokens}
            self.by_role[role].update(tokens, calls=1)

    def count_reuse(self, role: str) -> None:
        with self._lock:
            self.by_role[role]["reused"] += 1

    def summary(self) -> str:
        rows = [*self.by_role.items(), ("all", self.total)]
        width = max(len(role) for role, _ in [*rows, ("role", None)])
        lines = [f"{'role':{width}}  calls  reused  tokens in  tokens out"]
        lines += [
            f"{role:{width}}  {n['calls']:5}  {n['reused']:6}  {n['prompt']:9,}  {n['reply']:10,}"
            for role, n in rows
        ]
        return "\n".join(lines)
