"""Saying in plain words what a call would do. An explanation never decides anything."""

from pathlib import Path

from hook_core._models.settings import model_settings
from hook_core._models.side_call import ModelError
from hook_core.environment import Environment
from hook_core.explain._by_model import ask_model as ask_model
from hook_core.explain._offline import explain_offline as explain_offline
from hook_core.explain._risks import RiskLevel
from hook_core.explain._steps import Explanation
from hook_core.log import log_error
from hook_core.permissions import ToolCall
from hook_core.permissions.store import load_policy, load_scene

__all__ = ["Explanation", "RiskLevel", "explain", "explain_with_model"]


def explain(call: ToolCall, env: Environment) -> Explanation:
    """From the call alone, at once, for any tool. Runs nothing and sends nothing."""
    return explain_offline(call, load_scene(env, call.cwd, load_policy(env)))


def explain_with_model(
    call: ToolCall, env: Environment, transcript: Path | None = None
) -> Explanation | None:
    """A model's account, or None when that is switched off or fails. Blocks for seconds."""
    settings = model_settings(env, "explainer")
    if not settings.enabled:
        return None
    try:
        return ask_model(call, explain(call, env), transcript, settings)
    except ModelError as error:
        log_error(env, f"the explainer's model call failed: {error}")
        return None
