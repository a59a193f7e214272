"""Noticing that a receipt's code has been changed from outside its session."""

import time
from dataclasses import dataclass, replace

from hook_core.ledger import Session
from hook_core.overview._summary import State, Summary
from hook_core.overview._words import in_project
from hook_core.records.gate import StoredReceipt
from hook_core.snapshot import first_change, load_snapshot, touched_at

_LEAST_SECONDS_BETWEEN_LOOKS = 2.0
_SHARE_OF_A_CORE = 0.001
"""Looks are spaced so that all of them together cost no more."""
_TELL_OF_A_PASS = ("verified", "partial")


@dataclass(slots=True)
class _Look:
    path: str
    """A file that differed. Empty if none did."""
    touched: float
    at: float
    cost: float


class Lookout:
    """Compares snapshots with the disk, once for all the sessions that ended on the same code."""

    def __init__(self) -> None:
        self._looks: dict[str, _Look] = {}
        self._pause = _LEAST_SECONDS_BETWEEN_LOOKS

    def doubt(self, session: Session, name: str, project: str) -> str:
        """Why the snapshot of this name no longer holds, as of the last look. Empty if it does."""
        look = self._looks.get(name)
        if look is None or time.monotonic() - look.at >= self._pause:
            look = self._look_again(session, name, look)
        if look is None:
            return "may be stale"
        return f"stale since {in_project(look.path, project)} changed" if look.path else ""

    def keep_only(self, names: set[str]) -> None:
        self._looks = {name: look for name, look in self._looks.items() if name in names}

    def _look_again(self, session: Session, name: str, last: _Look | None) -> _Look | None:
        """None if the snapshot is lost."""
        started = time.thread_time()
        if last and last.path and touched_at(last.path) == last.touched:
            path = last.path
        elif snapshot := load_snapshot(session, name):
            suspects = {each.path for each in self._looks.values()}
            path = first_change(snapshot, sorted(suspects))
        else:
            return None
        look = _Look(path, touched_at(path), time.monotonic(), time.thread_time() - started)
        self._looks[name] = look
        cost = sum(each.cost for each in self._looks.values())
        self._pause = max(_LEAST_SECONDS_BETWEEN_LOOKS, cost / _SHARE_OF_A_CORE)
        return look


def outdated(summary: Summary, doubt: str) -> Summary:
    """The summary, given the lookout's doubt. A failure stands until a check passes."""
    receipt = summary.receipt
    if not doubt or receipt is None:
        return summary
    summary = replace(summary, stale=frozenset(summary.probes))
    if receipt.state not in _TELL_OF_A_PASS:
        return summary
    _mark, _, facts = receipt.line.partition(" ")
    is_finished = summary.state in (State.VERIFIED, State.FINISHED)
    return replace(
        summary,
        receipt=StoredReceipt("unchecked", f"○ {doubt} (was: {facts})"),
        state=State.UNVERIFIED if is_finished else summary.state,
    )
