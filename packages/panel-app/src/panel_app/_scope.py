"""Which prompts reach the panel, and which of them a card holds back."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from hook_core import calls
from hook_core.config import Config
from hook_core.environment import Environment
from hook_core.hooks import Event

_ENTRYPOINT = "CLAUDE_CODE_ENTRYPOINT"
_ATTENDED = "CLAUDE_CODE_SESSION_ATTENDED"

TOOL_GROUPS = {
    "Shell": (calls.SHELL_TOOL,),
    "Edits": tuple(calls.EDIT_TOOLS),
    "Web": (calls.FETCH_TOOL,),
    "MCP": (f"{calls.MCP_PREFIX}*",),
    "Questions": (calls.QUESTION_TOOL,),
    "Plans": (calls.PLAN_TOOL,),
}
"""The switches that choose what gets a card, each with its entries in `intercept`."""


def in_scope(config: Config, env: Environment, tool: str) -> bool:
    if _listed(tool, config.ignore) or is_ignored_client(config, env):
        return False
    return _listed(tool, config.intercept)


def is_ignored_client(config: Config, env: Environment) -> bool:
    return _listed(env.variables.get(_ENTRYPOINT, ""), config.ignore_entrypoints)


def is_headless(env: Environment) -> bool:
    if attended := env.variables.get(_ATTENDED):
        return attended == "0"
    return env.variables.get(_ENTRYPOINT, "").startswith("sdk")


def shows_own_prompt(event: Event) -> bool:
    """Whether Claude Code's dialog is up while the hook runs, so that a card delays nothing."""
    if event.name != "PermissionRequest" or event.agent_id:
        return False
    client_is_known = _ATTENDED in event.env.variables or _ENTRYPOINT in event.env.variables
    return client_is_known and not is_headless(event.env)


def is_chosen(intercept: Sequence[str], group: str) -> bool:
    return any(_listed(tool, intercept) for tool in TOOL_GROUPS[group])


def toggled(intercept: Sequence[str], group: str) -> list[str]:
    """`intercept` with one group's switch flipped. Entries that have no switch stay as they are."""
    tools = TOOL_GROUPS[group]
    if not is_chosen(intercept, group):
        return [*intercept, *tools]
    kept = [entry for entry in intercept if not any(fnmatchcase(tool, entry) for tool in tools)]
    # A pattern such as `*` stood for other groups too, whose tools are now named one by one.
    for other in TOOL_GROUPS.values():
        if other != tools:
            kept += [tool for tool in other if _listed(tool, intercept) and not _listed(tool, kept)]
    return kept


def _listed(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
