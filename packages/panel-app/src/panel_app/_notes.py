"""The explainer, for a card. Its failure must not cost the card."""

from hook_core.environment import Environment
from hook_core.permissions import ToolCall
from panel_app._wire import Note


def offline_note(call: ToolCall, env: Environment) -> Note | None:
    return None
