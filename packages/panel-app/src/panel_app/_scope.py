"""Which prompts reach the panel, and which of them a card holds back."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from hook_core.config import Config
from hook_core.environment import Environment

CHOICES = {
    "Shell": ("Bash",),
    "Edits": ("Write", "Edit", "MultiEdit", "NotebookEdit"),
    "Web": ("WebFetch",),
    "MCP": ("mcp__*",),
    "Questions": ("AskUserQuestion",),
    "Plans": ("ExitPlanMode",),
}
"""The switches of the "Ask about" row, each with its entries in `intercept`."""


def in_scope(config: Config, env: Environment, tool: str) -> bool:
    entrypoint = env.variables.get("CLAUDE_CODE_ENTRYPOINT", "")
    if _listed(tool, config.ignore) or _listed(entrypoint, config.ignore_entrypoints):
        return False
    return _listed(tool, config.intercept)


def is_headless(env: Environment) -> bool:
    attended = env.variables.get("CLAUDE_CODE_SESSION_ATTENDED")
    entrypoint = env.variables.get("CLAUDE_CODE_ENTRYPOINT", "")
    return attended == "0" if attended else entrypoint.startswith("sdk")


def shows_own_prompt(env: Environment, agent: str) -> bool:
    """Whether Claude Code's dialog is up while the hook runs, so that a card delays nothing."""
    known = env.variables.keys() & {"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT"}
    return bool(known) and not is_headless(env) and not agent


def is_chosen(intercept: Sequence[str], choice: str) -> bool:
    return any(_listed(tool, intercept) for tool in CHOICES[choice])


def toggled(intercept: Sequence[str], choice: str) -> list[str]:
    """`intercept` with one switch flipped. Entries that have no switch stay as they are."""
    tools = CHOICES[choice]
    if not is_chosen(intercept, choice):
        return [*intercept, *tools]
    kept = [entry for entry in intercept if not any(fnmatchcase(tool, entry) for tool in tools)]
    # A pattern such as `*` stood for other switches too.
    others = (tool for group in CHOICES.values() if group != tools for tool in group)
    return kept + [tool for tool in others if _listed(tool, intercept) and not _listed(tool, kept)]


def _listed(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
