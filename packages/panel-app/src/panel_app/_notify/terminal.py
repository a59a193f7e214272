"""News for a session's own terminal, which a hook hands to Claude Code when no panel runs."""

import contextlib
import functools
import threading
import time

from filelock import FileLock

from hook_core.environment import Environment
from hook_core.files import make_private_dir
from hook_core.hooks import Event
from hook_core.overview import Follower
from panel_app._notify.news import news_of
from panel_app._notify.settings import Settings, notify_dir
from panel_app._notify.wording import compose

_SECONDS_OF_A_BURST = 3
_SECONDS_OF_THIS_EVENT = 5
"""Older news came from an earlier event, which has told of it."""
_READING = threading.Lock()
_follower = functools.lru_cache(maxsize=8)(Follower)
"""The resident then reads only what a ledger has gained since the session's last ending."""


def terminal_news(event: Event, settings: Settings) -> str:
    """The escape code that tells of what this event has left for the person, if anything."""
    with _READING:
        session = _follower(event.session).read()
    news = news_of([session], settings)
    fresh = [piece for piece in news if time.time() - piece.since < _SECONDS_OF_THIS_EVENT]
    if not fresh or not _opens_a_burst(event.env):
        return ""
    return compose(fresh, event.env.home, details=True).for_terminal()


def _opens_a_burst(env: Environment) -> bool:
    """Whether no terminal has been told in the last moments, by this hook or any other."""
    with contextlib.suppress(OSError):
        stamp = make_private_dir(notify_dir(env)) / "terminal.stamp"
        with FileLock(stamp.with_suffix(".lock"), timeout=0.1, mode=0o600):
            if stamp.exists() and 0 <= time.time() - stamp.stat().st_mtime < _SECONDS_OF_A_BURST:
                return False
            stamp.touch(0o600)
    return True
