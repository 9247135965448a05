"""Types the lines of each `Cli` and undoes them, by way of the journal."""

from collections.abc import Collection, Sequence

from testbed.cli_setting import Cli
from testbed.errors import BenchError, Lacking, Rejected, abridged
from testbed.platforms.base import Platform, SendCommands
from testbed.safety.comparison import ConfigComparison, section_of
from testbed.safety.config_lines import (
    Line,
    SecretLines,
    Sections,
    differing,
    lines_of,
    only,
    plain,
    without_checksum,
)
from testbed.safety.guards import Scope, require_allowed
from testbed.safety.journal import CliRecord, Journal
from testbed.safety.lock import SwitchLock
from testbed.safety.masking import masked, masked_line
from testbed.vocabulary import Port

UNDO_ROUNDS = 3
"""One line may be refused until another is gone, so a worked-out undo has a few tries."""


class CliTransaction:
    """The `Cli` settings in force on one switch. The newest is undone first.

    What one has touched is whatever differs just after it. `platform` keeps no transcript.
    """

    def __init__(
        self,
        platform: Platform,
        send: SendCommands,
        scope: Scope,
        journal: Journal,
        comparison: ConfigComparison,
        lock: SwitchLock,
    ) -> None:
        self.in_force: list[Cli] = []
        self.touched: set[str] = set()
        """The sections that have been put back, which the final comparison must find unchanged."""
        self._platform = platform
        self._name = platform.ports[0].switch
        self._send = send
        self._scope = scope
        self._journal = journal
        self._comparison = comparison
        self._lock = lock
        self._secrets = SecretLines()
        self._wrong_undo = ""

    @property
    def touched_ports(self) -> list[Port]:
        sections = {s for one in self._records for s in (*one.before, *(one.after or ()))}
        return [port for port in self._platform.ports if section_of(port) in sections]

    def lines_in_force(self) -> list[str]:
        """Return the lines that were typed and are not yet undone, with secrets masked."""
        batches = (batch for one in self.in_force for batch in self._batches(one.commands))
        return [masked_line(line) for batch in batches for line in batch]

    def require(self, setting: Cli) -> None:
        """Raise for a forbidden line, and `Lacking` if there would be no way back."""
        for command in self._all_commands(setting):
            require_allowed(command, self._platform.forbids)
        if setting.undo is None and not self._platform.command_line.work_out_undo:
            raise BenchError(
                f"the platform of {self._name} cannot work out the undo of a Cli; "
                "give it, as in Cli(commands, undo=...)"
            )

    def require_scope(self, setting: Cli, vlans: Collection[int]) -> None:
        """Raise `Lacking` on a shared switch, unless the lines stay inside the lab's ports."""
        if self._scope.dedicated:
            return
        ports = [port.name for port in self._scope.ports - self._scope.links]
        rules = self._platform.command_line
        for lines in setting.commands, setting.undo or ():
            if outside := rules.first_outside(rules.commands_in(lines), ports, vlans):
                self._scope.require_dedicated(
                    f"type `{abridged(masked_line(outside))}`, which may affect other ports"
                )

    def apply(self, setting: Cli) -> list[str]:
        """Type the lines, and return them. If one is refused, undo the others and raise."""
        batches = self._batches(setting.commands)
        undo = None if setting.undo is None else self._batches(setting.undo)
        record = CliRecord(undo=undo, before=self._read(), unmarked=self._marked())
        self._records.append(record)
        self._journal.save()
        sent: list[str] = []
        try:
            for batch in batches:
                self._send(batch)
                sent += batch
        except Rejected as refusal:
            self._find_touched(record)
            if self._platform.command_line.work_out_undo:
                record.undo = None  # The given one is for all the lines.
            elif not (sent or record.before or record.after):
                record.undo = []
            self.undo(keep=self.in_force)
            raise BenchError(f"{refusal}\nthe Cli is undone") from None
        record.is_whole = True
        if record.unmarked and not self._marked():  # The lock needs one port at least.
            self._lock.mend(record.unmarked[-1:])
        record.unmarked = sorted(set(record.unmarked) - set(self._marked()))
        self._find_touched(record)
        self.in_force.append(setting)
        return list(map(masked_line, sent))

    def undo(self, keep: Sequence[Cli]) -> list[str]:
        """Undo all but those with which `keep` begins. After a wrong undo, always raise."""
        while self.in_force != list(keep[: len(self.in_force)]):
            self.in_force.pop()
        sent = []
        while len(self._records) > len(self.in_force):
            sent += self._undo_newest()
        if self._wrong_undo:
            raise BenchError(self._wrong_undo)
        return list(map(masked_line, sent))

    def restore(self, force: bool) -> None:
        """Undo all. What a wrong undo leaves behind is for the final comparison to report."""
        self.in_force.clear()
        while self._records:
            try:
                self._undo_newest()
            except Rejected:
                if not force:
                    raise
                self._records.pop()

    def forget_lost(self) -> None:
        """Take as no longer in force the newest ones, if a restart has wiped them out."""
        shown = self._read() if self._records else {}
        while self._records and self._is_gone(self._records[-1], shown):
            self._records.pop()
            del self.in_force[len(self._records) :]
            self._journal.save()

    def review(self) -> tuple[list[str], list[str]]:
        """Read the commands that a restore would send, and the sections changed by others."""
        shown = self._read() if self._records else {}
        known = {
            x for one in self._records for s in (one.before, one.after) for x in lines_of(s or {})
        }
        commands, changed = [], []
        for record in reversed(self._records):
            if not self._is_gone(record, shown):
                commands += [line for batch in self._way_back(record, shown) for line in batch]
            if record.undo is None and record.after is not None:
                # A port's section is the lock's to guard, and may have changed by a later setting.
                ours = {*record.before, *record.after} - set(map(section_of, self._platform.ports))
                changed += sorted({s for s, _ in lines_of(only(ours, shown)) - known})
        return list(map(masked_line, commands)), changed

    @property
    def _records(self) -> list[CliRecord]:
        return self._journal.record.cli

    def _marked(self) -> list[str]:
        return [port.name for port in self._lock.marked_ports()] if self._journal.is_open else []

    def _all_commands(self, setting: Cli) -> list[str]:
        commands_in = self._platform.command_line.commands_in
        return [*commands_in(setting.commands), *commands_in(setting.undo or ())]

    def _batches(self, lines: Sequence[str]) -> list[list[str]]:
        rules = self._platform.command_line
        return rules.batches(rules.commands_in(lines))

    def _read(self) -> Sections:
        """Read the configuration. On a shared switch, all but the lab's ports is others' work."""
        if (whole := self._platform.read_configuration()) is None:
            raise Lacking(f"needs the whole configuration of {self._name}, to check a Cli's undo")
        if not self._scope.dedicated:
            whole = only([section_of(port) for port in self._platform.ports], whole)
        return self._secrets.hide(whole)

    def _find_touched(self, record: CliRecord) -> None:
        shown = self._read()
        touched = differing(record.before, shown)
        record.before, record.after = only(touched, record.before), only(touched, shown)
        self._watch(touched, record.before)
        self._journal.save()

    def _watch(self, sections: Collection[str], before: Sections) -> None:
        self._comparison.watch(list(map(without_checksum, sections)), masked(before))

    def _is_gone(self, record: CliRecord, shown: Sections) -> bool:
        """Whether it made a change that can be seen, and none of it is left."""
        is_seen = record.after is not None and lines_of(record.before) != lines_of(record.after)
        return is_seen and not self._left_wrong(record, shown, shown)

    def _way_back(self, record: CliRecord, shown: Sections) -> list[list[str]]:
        if record.undo is not None:
            return record.undo
        if not (work_out := self._platform.command_line.work_out_undo):
            raise BenchError(f"the platform of {self._name} cannot work out the undo of a Cli")
        if record.after is not None:
            shown = only({*record.before, *record.after}, shown)
        return work_out(self._secrets.reveal(shown), self._secrets.reveal(record.before))

    def _undo_newest(self) -> list[str]:
        record = self._records[-1]
        if record.after is None:
            self._find_touched(record)
        shown = first = self._read()
        typed = record.model_copy()
        record.is_whole, record.unmarked = False, sorted({*record.unmarked, *self._marked()})
        if record.undo is None:  # From now on any difference is ours: an undo has side effects too.
            others = only(first.keys() - {*record.before, *(record.after or ())}, first)
            record.before, record.after = others | record.before, None
        self._journal.save()
        sent: list[str] = []
        refusals: list[Rejected] = []
        for _ in range(UNDO_ROUNDS if record.undo is None else 1):
            if not (batches := self._way_back(record, shown)):
                break
            for batch in batches:
                # An undo that was worked out may hold a secret, which no transcript may.
                is_secret = record.undo is None and batch != list(map(masked_line, batch))
                try:
                    (self._platform.apply if is_secret else self._send)(batch)
                    sent += batch
                except Rejected as refusal:  # What the switch shows decides whether it matters.
                    refusals.append(refusal)
            shown = self._read()
        if refusals and typed.is_whole and not (typed.before or typed.after):
            record.is_whole = True  # Nothing that the switch shows could tell that it is undone.
            self._journal.save()
            raise refusals[0]
        self._judge(typed, first, shown, refusals)
        self._lock.mend(record.unmarked)
        self._records.pop()
        self._journal.save()
        return sent

    def _judge(
        self, record: CliRecord, first: Sections, last: Sections, refusals: Sequence[Rejected]
    ) -> None:
        """Hand the final comparison what the undo has left or broken, if anything."""
        touched = {*record.before, *(record.after or ())}
        self._watch(by_undo := set(differing(first, last)) - touched, first)
        self.touched |= set(map(without_checksum, touched | by_undo))
        if wrong := self._left_wrong(record, first, last):
            different = self._journal.record.different
            different[:] = sorted({*different, *(section for section, _ in wrong)})
            lines = [f"{section}: {text}" for section, text in wrong]
            lines += [masked_line(str(refusal)) for refusal in refusals[:1]]
            heading = f"the undo of a Cli does not restore {self._name}:"
            self._wrong_undo = abridged("\n  ".join([heading, *lines]))

    def _left_wrong(self, record: CliRecord, first: Sections, last: Sections) -> list[Line]:
        """Say by section what is wrong after an undo that turned `first` into `last`.

        A line may be as it was before the Cli, or as the run found it: the drivers do the rest.
        """
        before, after, then, now = map(lines_of, (record.before, record.after or {}, first, last))
        journalled = self._journal.record.configuration
        found = lines_of({s: lines for s, lines in journalled.items() if lines is not None})
        left = plain(((after | (now - then)) & now) - before)
        lost = plain(((before - after) | (then - now)) - now - (after - before))
        wrong = {"left": left - found, "lost": lost & found}
        return [
            (section, f"{word} `{line or section}`")
            for word, lines in wrong.items()
            for section, line in sorted(lines)
        ]


class DryRunCliTransaction(CliTransaction):
    """Prints the lines and their undo, and reads nothing."""

    def apply(self, setting: Cli) -> list[str]:
        self.in_force.append(setting)
        return self._print(setting.commands)

    def undo(self, keep: Sequence[Cli]) -> list[str]:
        sent = []
        while self.in_force != list(keep[: len(self.in_force)]):
            if (undo := self.in_force.pop().undo) is None:
                self._send(["! the undo of the Cli, worked out from what it has changed"])
            sent += self._print(undo or ())
        return sent

    def restore(self, force: bool) -> None:
        self.undo(keep=())

    def _print(self, lines: Sequence[str]) -> list[str]:
        self._send(commands := [line for batch in self._batches(lines) for line in batch])
        return commands
