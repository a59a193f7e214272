"""The last probe of each kind of check, and whether it still speaks for the code."""

from dataclasses import dataclass

from hook_core.ledger import Row
from hook_core.records.gate import ChangeRow, ProbeRow, VerdictRow


@dataclass(slots=True)
class _Last:
    raw: Row
    id: str
    ran_at: float
    is_stale: bool


class LastChecks:
    """The gate says at each ending which are stale. Until then, any later change makes one so."""

    def __init__(self) -> None:
        self._last: dict[str, _Last] = {}
        self._changed_at = 0.0

    @property
    def rows(self) -> dict[str, Row]:
        return {check: last.raw for check, last in self._last.items()}

    @property
    def stale(self) -> frozenset[str]:
        return frozenset(check for check, last in self._last.items() if last.is_stale)

    def probed(self, probe: ProbeRow, raw: Row) -> None:
        earlier = self._last.get(probe.check)
        ran_at = probe.happened
        if earlier and probe.id and earlier.id == probe.id:  # The outcome of a background run.
            ran_at = earlier.ran_at
        self._last[probe.check] = _Last(raw, probe.id, ran_at, ran_at < self._changed_at)

    def changed(self, change: ChangeRow) -> None:
        self._changed_at = max(self._changed_at, change.happened)
        for last in self._last.values():
            last.is_stale = last.is_stale or last.ran_at < change.happened

    def judged(self, verdict: VerdictRow) -> None:
        if verdict.receipt:  # A gate that writes no receipt does not say.
            for last in self._last.values():
                last.is_stale = last.id in verdict.stale
