"""The watcher's process: one for a session, told of each Stop, and gone when the session is."""

import contextlib
import math
import os
import signal
import time
from collections.abc import Mapping
from pathlib import Path

from filelock import BaseFileLock, Timeout

from gh_monitor._notes import leave_note_once
from gh_monitor._settings import SECTION, load_settings
from gh_monitor._watching import WATCHER_TIMEOUT
from gh_monitor._watching.client import Client
from gh_monitor._watching.feed import Feed
from gh_monitor._watching.watcher import Watcher
from hook_core.hooks import Event
from hook_core.ledger import Session

_LOCK = "monitor"
_KNOCK = "monitor.knock"
"""The file with which a later Stop asks the running watcher for fresh rows."""
_TICK = 0.25
_SECONDS_TO_BE_HEARD = 60
_LIFETIME = WATCHER_TIMEOUT - 120


class _TerminatedError(BaseException):
    """SIGTERM. Unwinding, unlike the default, also ends a `gh` that is running."""


def watch(event: Event, variables: Mapping[str, str]) -> str:
    """Follow the session's targets. Returns the text to wake it with, or nothing."""
    signal.signal(signal.SIGTERM, _terminate)
    lock = event.session.lock(_LOCK)
    knock = event.session.folder / _KNOCK
    try:
        return _follow(event, variables, knock) if _take_over(lock, knock) else ""
    except _TerminatedError:
        return ""
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        lock.release()


def is_watching(session: Session) -> bool:
    lock = session.lock(_LOCK)
    if not os.path.exists(lock.lock_file):  # Trying it would make the file.
        return False
    with contextlib.suppress(Timeout), lock.acquire(0):
        return False
    return True


def _terminate(*_: object) -> None:
    raise _TerminatedError


def _take_over(lock: BaseFileLock, knock: Path) -> bool:
    """Ask the running watcher for fresh rows, or become the watcher.

    The knock is removed only by the one who will answer it, so it is not lost on one that is
    just leaving.
    """
    knock.touch(0o600)
    deadline = time.monotonic() + _SECONDS_TO_BE_HEARD
    while knock.exists() and time.monotonic() < deadline:
        with contextlib.suppress(Timeout):
            lock.acquire(0.05)
            return True
    return False


def _follow(event: Event, variables: Mapping[str, str], knock: Path) -> str:
    env, started = event.env, time.time()
    client = Client(variables)
    feed = Feed(env, variables)
    feed.prune()
    watcher = Watcher(event.session, feed, load_settings(env, env.project_dir))
    # At SessionStart the ledger may still end with the last run's end.
    ends_after = started if event.name == "SessionStart" else 0
    while time.time() - started < _LIFETIME and client.is_running():
        stopped = _take(knock)
        if stopped:
            _reload_settings(watcher, event)
        watcher.history.catch_up()
        has_ended = watcher.history.ended_at > ends_after or not event.session.ledger.exists()
        if has_ended or not watcher.settings.enabled:
            break
        is_last_look = client.is_leaving()
        if stopped or watcher.due <= time.time():
            watcher.look(stopped=stopped, is_last=is_last_look)
            if text := watcher.wake():
                return text
        if is_last_look or watcher.due == math.inf:
            break
        time.sleep(_TICK)
    return ""


def _reload_settings(watcher: Watcher, event: Event) -> None:
    loaded = SECTION.load(event.env, event.env.project_dir)
    watcher.settings = loaded.values
    for problem in (*loaded.unknown, *loaded.refused):
        leave_note_once(event.session, problem)


def _take(marker: Path) -> bool:
    with contextlib.suppress(FileNotFoundError):
        marker.unlink()
        return True
    return False
