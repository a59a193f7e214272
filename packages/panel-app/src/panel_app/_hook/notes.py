"""The explainer's words for a card. Its failure or its slowness must not cost the card."""

import threading
from collections.abc import Callable
from pathlib import Path

from hook_core.environment import Environment
from hook_core.explain import Explanation, explain, explain_with_model
from hook_core.log import log_error
from hook_core.permissions import ToolCall
from panel_app._wire.messages import Note, sendable


def offline_note(call: ToolCall, env: Environment) -> Note | None:
    return _attempt(env, lambda: explain(call, env))


def start_model_note(
    call: ToolCall, env: Environment, transcript: str, deliver: Callable[[Note], None]
) -> None:
    """Ask the model in a thread. Nothing waits for it: it ends with the hook."""

    def work() -> None:
        path = Path(transcript) if transcript else None
        if note := _attempt(env, lambda: explain_with_model(call, env, path)):
            deliver(note)

    threading.Thread(target=work, daemon=True).start()


def _attempt(env: Environment, explainer: Callable[[], Explanation | None]) -> Note | None:
    try:
        said = explainer()
    except Exception as error:
        log_error(env, "the explainer failed", error)
        return None
    if said is None:
        return None
    return Note(
        sendable(said.explanation),
        sendable(said.reasoning),
        sendable(said.risk),
        said.risk_level,
        said.by_model,
    )
