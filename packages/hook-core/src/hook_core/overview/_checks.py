"""The last probe of each kind of check, and whether it still speaks for the code."""

from dataclasses import dataclass

from hook_core.ledger import Row
from hook_core.records.gate import ChangeRow, ProbeRow, StoredReceipt, VerdictRow

_NOTHING_LEFT_TO_CHECK = ("verified", "unchanged")
_UNJUDGED_CHANGES = StoredReceipt("unchecked", "○ no receipt for the latest changes")
_UNJUDGED_COMMANDS = StoredReceipt("unchecked", "○ no receipt for the latest commands")


@dataclass(slots=True)
class _Last:
    raw: Row
    probe: ProbeRow
    ran_at: float
    is_stale: bool
    was_edited_since: bool = False
    """The agent has edited a file, which the gate has yet to weigh."""


class LastChecks:
    """The gate says at each ending which are stale. Until then, any later change makes one so."""

    def __init__(self) -> None:
        self.has_gate = False
        """Without one, no receipt would ever settle a doubt."""
        self._last: dict[str, _Last] = {}
        self._changed_at = 0.0
        self._is_in_doubt = False
        """Code has changed or a check has failed, and no receipt has vouched for it since."""
        self._if_cut_short: StoredReceipt | None = None
        """For the turn's work so far, of which the gate tells only at a check or an ending."""

    @property
    def rows(self) -> dict[str, Row]:
        return {check: last.raw for check, last in self._last.items()}

    @property
    def stale(self) -> frozenset[str]:
        checks = self._last.items()
        return frozenset(check for check, last in checks if last.is_stale or last.was_edited_since)

    def stand_in_receipt(self) -> StoredReceipt | None:
        """For work that stopped with no ending for the gate to judge. It is never `verified`."""
        if not self._is_in_doubt:
            return self._if_cut_short if self.has_gate else None
        for last in self._last.values():
            if _is_a_failed_check(last.probe) and not last.is_stale:
                return StoredReceipt("failing", f"✗ the last {last.probe.check} run failed")
        return _UNJUDGED_CHANGES

    def probed(self, probe: ProbeRow, raw: Row) -> None:
        earlier = self._last.get(probe.check)
        ran_at = probe.happened
        if earlier and probe.id and earlier.probe.id == probe.id:  # A background run has ended.
            ran_at = earlier.ran_at
        self._last[probe.check] = _Last(raw, probe, ran_at, ran_at < self._changed_at)
        if _is_a_failed_check(probe):
            self._is_in_doubt = True

    def edited(self) -> None:
        self._if_cut_short = _UNJUDGED_CHANGES
        for last in self._last.values():
            last.was_edited_since = True

    def ran_a_command(self) -> None:
        self._if_cut_short = self._if_cut_short or _UNJUDGED_COMMANDS

    def stopped(self) -> None:
        """The turn has had its ending, which a gate judges unless it is switched off."""
        self._if_cut_short = None

    def changed(self, change: ChangeRow) -> None:
        self._changed_at = max(self._changed_at, change.happened)
        self._is_in_doubt = True
        for last in self._last.values():
            last.is_stale = last.is_stale or last.ran_at < change.happened

    def judged(self, verdict: VerdictRow) -> None:
        if verdict.receipt is None:  # Such a gate does not say which are stale.
            self._is_in_doubt = not verdict.verified
            return
        self._is_in_doubt = verdict.receipt.state not in _NOTHING_LEFT_TO_CHECK
        for last in self._last.values():
            last.is_stale = last.probe.id in verdict.stale
            last.was_edited_since = False


def _is_a_failed_check(probe: ProbeRow) -> bool:
    """A `run` is any program, which may be meant to fail."""
    return probe.outcome == "fail" and probe.check != "run"
