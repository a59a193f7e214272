"""What a hook does for notifications. It never touches the network, and waits for nothing."""

import contextlib
import time

from hook_core.config import load_config
from hook_core.files import make_private_dir
from hook_core.hooks import Event, Reply
from panel_app._notify.settings import load_settings, notify_dir
from panel_app._scope import is_headless, is_ignored_client
from panel_app._wire.presence import running_panel

_SECONDS_OF_A_BURST = 3
_SECONDS_OF_THIS_EVENT = 5
"""Older news came from an earlier event, which has told of it."""
_BELL = "\a"


def start_notifier(event: Event) -> None:
    if load_settings(event.env).urls:
        from panel_app._notify.notifier import ensure_running

        ensure_running(event.env)


def tell_terminal(event: Event) -> Reply | None:
    """With no panel, have the session's terminal show what this event has left for the person."""
    env = event.env
    if is_headless(env) or running_panel(env):
        return None
    settings, config = load_settings(env), load_config(env)
    if not settings.desk or is_ignored_client(config, env):
        return None
    from hook_core.overview import Follower
    from panel_app._notify.news import news_of
    from panel_app._notify.wording import compose

    news = news_of([Follower(event.session).read()], settings)
    fresh = [piece for piece in news if time.time() - piece.since < _SECONDS_OF_THIS_EVENT]
    if not fresh or not _opens_a_burst(event):
        return None
    message = compose(fresh, env.home, details=True)
    sequence = message.for_terminal()
    return Reply(terminal_sequence=sequence + _BELL if config.sound else sequence)


def _opens_a_burst(event: Event) -> bool:
    """Whether no terminal has been told in the last moments, by this hook or any other."""
    from filelock import FileLock

    with contextlib.suppress(OSError):
        stamp = make_private_dir(notify_dir(event.env)) / "terminal.stamp"
        with FileLock(stamp.with_suffix(".lock"), timeout=0.1, mode=0o600):
            if stamp.exists() and 0 <= time.time() - stamp.stat().st_mtime < _SECONDS_OF_A_BURST:
                return False
            stamp.touch(0o600)
    return True
