"""Bringing a session's facts up to date at an ending, and reading them."""

import contextlib
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from done_gate._events import Fact
from done_gate._live.calls import settle_background
from done_gate._live.tracker import Tracker
from done_gate._rows import KINDS_STORED, facts_of, in_order
from hook_core.calls import EndedTask
from hook_core.hooks import Event
from hook_core.ledger import Session

_LONG_LEDGER_BYTES = 200_000
_SECONDS_IN_LINE = 4
"""One session's slow git must not cost another its verdict."""
_LONG_LEDGER = threading.Lock()


@contextlib.contextmanager
def caught_up(event: Event, tracker: Tracker) -> Iterator[list[Fact]]:
    """Every fact, after a last fingerprint. The ledger is read while git looks at the tree."""
    with ThreadPoolExecutor(1) as pool:
        looking = pool.submit(_look_for_the_last_time, event, tracker)
        with _in_turn(tracker.ledger_length()):
            earlier, offset = _facts_since(event.session, 0)
            looking.result()
            later, _ = _facts_since(event.session, offset)
            yield in_order(earlier + later)


@contextlib.contextmanager
def _in_turn(ledger_bytes: int) -> Iterator[None]:
    """Long ledgers judged side by side would finish no sooner, and swell the resident for good."""
    is_long = ledger_bytes > _LONG_LEDGER_BYTES
    is_held = is_long and _LONG_LEDGER.acquire(timeout=_SECONDS_IN_LINE)
    try:
        yield
    finally:
        if is_held:
            _LONG_LEDGER.release()


def _facts_since(session: Session, offset: int) -> tuple[list[Fact], int]:
    rows, end = session.rows_since(offset, *KINDS_STORED)
    return facts_of(rows), end


def _look_for_the_last_time(event: Event, tracker: Tracker) -> None:
    tracker.record(each.change for each in tracker.changes([event.cwd]))
    _settle_unannounced(event, tracker)


def _settle_unannounced(event: Event, tracker: Tracker) -> None:
    """An agent that waits for a background command itself gets no notice of its end."""
    if event.running_tasks is None:
        return
    for line in list(tracker.state.open.values()):
        if line.task and line.task not in event.running_tasks:
            settle_background(tracker, EndedTask(line.task, "", None))
