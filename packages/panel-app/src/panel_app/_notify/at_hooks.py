"""What a hook does for notifications. It never touches the network, and waits for nothing."""

from hook_core.config import load_config
from hook_core.hooks import Event, Reply
from panel_app._notify.settings import load_settings
from panel_app._scope import is_headless, is_ignored_client
from panel_app._wire.presence import running_panel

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
    from panel_app._notify.terminal import terminal_news

    sequence = terminal_news(event, settings)
    if not sequence:
        return None
    return Reply(terminal_sequence=sequence + _BELL if config.sound else sequence)
