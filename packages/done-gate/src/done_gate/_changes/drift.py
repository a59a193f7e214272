"""How the code at an earlier moment differs from the code now."""

from collections.abc import Sequence
from typing import NamedTuple

from done_gate._events import ABSENT, Change

_SUREST_FIRST = ("edit", "guess", "tool", "git", "other")
_OWN = ("edit", "guess", "tool")


class Difference(NamedTuple):
    """A file whose meaning is not what it was."""

    path: str
    by: str
    """The author, among those of its changes, that is most surely this session."""
    place: int
    """Where it last changed."""
    created: bool
    removed: bool

    @property
    def is_own(self) -> bool:
        return self.by in _OWN


class Drift:
    """Starts at the present, and is taken back through the changes, the latest first.

    A change takes one content away and puts another in its place. A file is as it was when all
    that cancels out, so an edit that was undone, in any order and by any means, leaves no trace.
    """

    def __init__(self) -> None:
        self.files: dict[str, Difference] = {}
        self.touched: set[str] = set()
        """The files with a cosmetic change, which a linter may see and a test cannot."""
        self.steps = 0
        self._balances: dict[str, dict[str, int]] = {}

    def step_back(self, place: int, change: Change) -> None:
        self.steps += 1
        if not self._rebalance(change):
            self.files.pop(change.path, None)
        elif not change.cosmetic:
            self.files[change.path] = self._difference(place, change)
        if change.cosmetic:
            self.touched.add(change.path)

    def _rebalance(self, change: Change) -> bool:
        """Returns whether anything is left over."""
        balance = self._balances.setdefault(change.path, {})
        for content, amount in ((change.after, 1), (change.before, -1)):
            if total := balance.pop(content, 0) + amount:
                balance[content] = total
        return bool(balance)

    def _difference(self, place: int, change: Change) -> Difference:
        created = change.before == ABSENT
        later = self.files.get(change.path)
        if later is None:
            removed = change.after == ABSENT
            return Difference(change.path, change.by, place, created, removed)
        if (later.by, later.created) == (change.by, created):
            return later
        by = min(later.by, change.by, key=_SUREST_FIRST.index)
        return Difference(later.path, by, later.place, created, later.removed)


def differences(changes: Sequence[tuple[int, Change]]) -> list[Difference]:
    """What is left of these changes, the latest first."""
    drift = Drift()
    for place, change in reversed(changes):
        drift.step_back(place, change)
    return list(drift.files.values())
