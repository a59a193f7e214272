"""Telling a session's terminal where its subagents' prompts are.

Claude Code shows no prompt for a background subagent while a card is up, and nothing that the
subagent's hooks print. So the main agent's events say it.
"""

import contextlib
import os
from pathlib import Path

from hook_core.config import load_config
from hook_core.hooks import Event, Reply
from panel_app._scope import is_headless, is_ignored_client
from panel_app._wire.presence import running_panel

_HOW_TO_GET_IT = "Skip the card there to answer it here."
_ONE_WAITS = f"A subagent's prompt waits in the ClaudeNext panel. {_HOW_TO_GET_IT}"
_ONE_MAY_WAIT = (
    f"If a subagent asks for permission, its prompt waits in the ClaudeNext panel. {_HOW_TO_GET_IT}"
)


def note_card(event: Event) -> None:
    """Leave word of a subagent's card, so that the main agent's calls need not read the ledger."""
    if event.agent_id and not is_headless(event.env):
        with contextlib.suppress(OSError):
            Path(_word_of_a_card(event)).touch(0o600)


def tell_of_card(event: Event) -> Reply | None:
    """At a call of the main agent's: once for the cards that have come since its last."""
    if event.agent_id:
        return None
    try:
        os.unlink(_word_of_a_card(event))
    except OSError:
        return None
    from hook_core.overview import Follower

    return Reply(notice=_ONE_WAITS) if Follower(event.session).read().holds_a_subagent else None


def tell_ahead(event: Event) -> Reply | None:
    """When the main agent stops to wait, after which it has no event to say it in."""
    if not event.running_subagents or is_headless(event.env) or running_panel(event.env) is None:
        return None
    if is_ignored_client(load_config(event.env), event.env):
        return None
    return Reply(notice=_ONE_MAY_WAIT)


def _word_of_a_card(event: Event) -> str:
    return f"{event.session.folder}/subagent-card.untold"
