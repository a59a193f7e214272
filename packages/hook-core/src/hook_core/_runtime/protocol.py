"""Claude Code's hook protocol: a payload becomes an `Event`, and replies become its output."""

from collections.abc import Sequence
from typing import Any

from hook_core._claude.json_values import load
from hook_core.environment import Environment
from hook_core.hooks import Event, Reply
from hook_core.ledger import Session

_TOOL_EVENTS = ("PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure")
_STRICTNESS = (None, "allow", "ask", "deny", "block")


def parse_event(data: bytes, env: Environment, name: str) -> Event | None:
    """None when `data` is not a payload of the event `name`."""
    payload = load(data)
    if not isinstance(payload, dict) or payload.get("hook_event_name", name) != name:
        return None
    tool, given = payload.get("tool_name"), payload.get("tool_input")
    if name not in _TOOL_EVENTS:
        tool, given = "", {}
    cwd, session = payload.get("cwd") or "", payload.get("session_id") or "unknown"
    if not (isinstance(tool, str) and isinstance(given, dict) and isinstance(cwd, str)):
        return None
    if "\0" in cwd or not payload:
        return None
    if cwd and "CLAUDE_PROJECT_DIR" not in env.variables:
        env = Environment(env.variables, env.cwd / cwd, env.managed_dir)
    return Event(name, env, Session.of(env, str(session)), env.cwd / cwd, payload, tool, given)


def render(event: str, replies: Sequence[Reply]) -> dict[str, Any] | None:
    """What the hook prints, or None for no opinion."""
    decision = max((r.decision for r in replies), key=_STRICTNESS.index, default=None)
    winners = [r for r in replies if r.decision == decision]
    reason = _join([r.reason for r in winners])
    new_input = next((r.updated_input for r in winners if r.updated_input is not None), None)
    output: dict[str, Any] = {}
    specific: dict[str, Any] = {}
    if decision == "block":
        output = {"decision": "block", "reason": reason}
    elif decision and event == "PreToolUse":
        specific = {"permissionDecision": decision, "permissionDecisionReason": reason}
        specific |= _present(updatedInput=new_input)
    elif decision == "allow" and event == "PermissionRequest":
        grants = [grant for r in winners for grant in r.updated_permissions]
        extras = _present(updatedInput=new_input, updatedPermissions=grants or None)
        specific = {"decision": {"behavior": "allow", **extras}}
    elif decision == "deny" and event == "PermissionRequest":
        specific = {"decision": {"behavior": "deny", **_present(message=reason or None)}}
    specific |= _present(additionalContext=_join([r.context for r in replies]) or None)
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event, **specific}
    return output | _present(systemMessage=_join([r.notice for r in replies]) or None) or None


def _join(texts: list[str]) -> str:
    # A file name that is not UTF-8 must not make the answer unprintable.
    return "\n".join(filter(None, texts)).encode(errors="replace").decode()


def _present(**fields: object) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value is not None}
