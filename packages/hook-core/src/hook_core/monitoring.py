"""How another package gets fresh facts from gh-monitor, which it cannot import.

The monitor answers every Stop with a `PullRow` for each target, but spares GitHub's rate limit by
using an earlier read. Whoever must rely on those rows asks with a `PullWantedRow`, and waits.
"""

import time

from hook_core.ledger import Session
from hook_core.records import read, read_since, write
from hook_core.records.core import ResultRow, TurnRow
from hook_core.records.monitor import PullNoticedRow, PullRow, PullWantedRow

__all__ = ["await_fresh_pulls"]

FRESH_FOR = 10
"""Seconds for which a read will do, if the agent has learnt nothing since that it could lack."""
_HEAD_START = 1
"""The monitor's Stop hook starts beside the caller's, and may be this many seconds quicker."""
_TICK = 0.05


def await_fresh_pulls(session: Session, seconds: float = 5) -> bool:
    """From a Stop handler: wait until the ledger says what GitHub does now. False on a timeout."""
    asked_at = time.time()
    since = ask_for_fresh_pulls(session)
    answers = _Answers(since, written_after=max(asked_at - _HEAD_START, since))
    offset = 0
    while True:
        rows, offset = read_since(session, offset, PullRow, PullNoticedRow)
        for row in rows:
            answers.take(row)
        if answers.are_complete():
            return True
        if time.time() + 2 * _TICK >= asked_at + seconds:
            return False
        time.sleep(_TICK)


def ask_for_fresh_pulls(session: Session) -> float:
    """Ask without waiting. Returns the time from which a read will do."""
    since = round(max(time.time() - FRESH_FOR, _last_learnt(session)), 3)
    write(session, PullWantedRow(since=since))
    return since


def _last_learnt(session: Session) -> float:
    """When the agent last got a prompt or a tool's result."""
    results = read(session, ResultRow, PullNoticedRow)
    prompts = [row for row in read(session, TurnRow) if row.state == "start"]
    return max((row.at for row in (*results, *prompts)), default=0)


class _Answers:
    """The latest row of each target, and the pull requests that were touched after theirs."""

    def __init__(self, read_after: float, written_after: float) -> None:
        self._read_after = read_after
        self._written_after = written_after
        self._latest: dict[tuple[str, str], PullRow] = {}
        self._unread: set[str] = set()

    def take(self, row: object) -> None:
        if isinstance(row, PullRow):
            self._latest[row.repo, row.branch] = row
            self._unread.discard(row.url.lower())
        elif isinstance(row, PullNoticedRow) and row.url:
            self._unread.add(row.url.lower())

    def are_complete(self) -> bool:
        rows = self._latest.values()
        if self._unread or not any(row.at > self._written_after for row in rows):
            return False
        return all(self._is_fresh(row) or row.is_finished for row in rows)

    def _is_fresh(self, row: PullRow) -> bool:
        return row.at > self._written_after and (row.read_at or row.at) >= self._read_after
