"""Deciding a tool call from the user's own Claude Code rules, and saving new ones.

`_decide` and all that it imports are pure. Settings come in through `_sources` and the file
system through `_disk`.
"""

from hook_core.environment import Environment
from hook_core.permissions._verdict import (
    Ground,
    Kind,
    Mode,
    Outcome,
    Part,
    Rule,
    ToolCall,
    Verdict,
)
from hook_core.permissions.judging import decide, suggest
from hook_core.permissions.rules import parse_rule
from hook_core.permissions.store import load_policy, load_scene, save_rules

__all__ = [
    "Ground",
    "Kind",
    "Mode",
    "Outcome",
    "Part",
    "Rule",
    "ToolCall",
    "Verdict",
    "judge",
    "parse_rule",
    "save_rules",
    "suggest_rules",
]


def judge(call: ToolCall, env: Environment) -> Verdict:
    """What the settings, as they are on disk now, make of `call`. Runs nothing."""
    policy = load_policy(env)
    return decide(call, policy, load_scene(env, call.cwd, policy))


def suggest_rules(call: ToolCall, env: Environment, kind: Kind = "allow") -> tuple[str, ...]:
    """The narrowest rules that would settle `call`. Empty when no honest ones exist."""
    policy = load_policy(env)
    return suggest(call, policy, load_scene(env, call.cwd, policy), kind)
