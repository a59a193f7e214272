"""The watcher's process: one for a session, told of each Stop, and gone when the session is."""

import contextlib
import math
import os
import signal
import time
from collections.abc import Mapping
from pathlib import Path

from filelock import BaseFileLock, Timeout

from gh_monitor._handlers import WATCHER_TIMEOUT
from gh_monitor._settings import load_settings
from gh_monitor._watching.feed import Feed
from gh_monitor._watching.pace import may_claim
from gh_monitor._watching.watcher import Watcher
from hook_core.hooks import Event
from hook_core.ledger import Session

_LOCK = "monitor"
_CLAIM = "monitor.claim"
"""Left before a knock, when the turn's ending may claim something about GitHub."""
_TICK = 0.25
_SECONDS_TO_BE_HEARD = 60


class _TerminatedError(BaseException):
    """Unwinding, unlike the default for SIGTERM, also ends a `gh` that is running."""


def watch(event: Event, variables: Mapping[str, str]) -> str:
    """Follow the session's targets. Returns the text to wake it with, or nothing."""
    signal.signal(signal.SIGTERM, _terminate)
    lock, knock = event.session.lock(_LOCK), event.session.folder / "monitor.knock"
    if may_claim(event.text("last_assistant_message")):
        knock.with_name(_CLAIM).touch(0o600)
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
    env, started, parent = event.env, time.time(), os.getppid()
    feed = Feed(env, variables)
    feed.prune()
    watcher = Watcher(event.session, feed, load_settings(env, env.project_dir))
    while time.time() - started < WATCHER_TIMEOUT - 120 and _client_runs(variables, parent):
        stopped = _take(knock)
        claimed = stopped and _take(knock.with_name(_CLAIM))
        if stopped:
            watcher.settings = load_settings(env, env.project_dir)
            for problem in watcher.settings.problems:
                if '"monitor' in problem:
                    watcher.note(problem)
        watcher.history.catch_up()
        # At SessionStart the ledger may still end with the last run's end.
        ended = watcher.history.ended_at > (started if event.name == "SessionStart" else 0)
        if ended or not watcher.settings.enabled or not event.session.ledger.exists():
            break
        if stopped or watcher.due <= time.time():
            watcher.look(stopped=stopped, claimed=claimed)
            if text := watcher.wake():
                return text
        if watcher.due == math.inf:
            break
        time.sleep(_TICK)
    return ""


def _take(marker: Path) -> bool:
    with contextlib.suppress(FileNotFoundError):
        marker.unlink()
        return True
    return False


def _client_runs(variables: Mapping[str, str], parent: int) -> bool:
    """A client that was killed sends no signal and no SessionEnd."""
    try:
        os.kill(int(variables["CLAUDE_PID"]), 0)
    except ProcessLookupError:
        return False
    except (KeyError, ValueError, OverflowError, PermissionError):
        return os.getppid() == parent
    return True
