"""Claude Code's hook protocol: a payload becomes an `Event`, and replies become its output."""

from collections.abc import Mapping, Sequence
from typing import Any

from hook_core._claude.payload import read_payload
from hook_core.environment import Environment
from hook_core.hooks import Event, Reply
from hook_core.ledger import Session

_STRICTNESS = (None, "allow", "ask", "deny", "block")


def parse_event(data: bytes, env: Environment, name: str) -> Event | None:
    """None when `data` is not a payload of the event `name`."""
    sent = read_payload(data, name)
    if sent is None:
        return None
    cwd = env.cwd / sent.cwd
    if sent.cwd and "CLAUDE_PROJECT_DIR" not in env.variables:
        env = Environment(env.variables, cwd, env.managed_dir)
    session = Session.of(env, sent.session_id)
    return Event(name, env, session, cwd, sent.whole, sent.tool, sent.tool_input)


def render(event: str, replies: Sequence[Reply]) -> dict[str, Any] | None:
    """What the hook prints, or None for no opinion."""
    winners = _strictest(replies)
    decision = winners[0].decision if winners else None
    output: dict[str, Any] = {}
    specific: dict[str, Any] = {}
    if decision == "block":
        output = {"decision": "block", "reason": _reason(winners)}
    elif decision and event == "PreToolUse":
        specific = _before_call(winners)
    elif decision in ("allow", "deny") and event == "PermissionRequest":
        specific = {"decision": _prompt_answer(winners)}
    if context := _join([reply.context for reply in replies]):
        specific["additionalContext"] = context
    if specific:
        output["hookSpecificOutput"] = {"hookEventName": event, **specific}
    if notice := _join([reply.notice for reply in replies]):
        output["systemMessage"] = notice
    if sequence := "".join(reply.terminal_sequence for reply in replies):
        output["terminalSequence"] = sequence
    return output or None


def _strictest(replies: Sequence[Reply]) -> list[Reply]:
    """The replies that share the decision which wins."""
    if any(reply.by_person and reply.decision == "allow" for reply in replies):
        replies = [reply for reply in replies if not reply.until_person_allows]
    decision = max((reply.decision for reply in replies), key=_STRICTNESS.index, default=None)
    return [reply for reply in replies if reply.decision == decision]


def _before_call(winners: list[Reply]) -> dict[str, object]:
    return _present(
        permissionDecision=winners[0].decision,
        permissionDecisionReason=_reason(winners),
        updatedInput=_new_input(winners),
    )


def _prompt_answer(winners: list[Reply]) -> dict[str, object]:
    if winners[0].decision == "deny":
        return _present(behavior="deny", message=_reason(winners) or None)
    grants = [grant for reply in winners for grant in reply.updated_permissions]
    return _present(
        behavior="allow", updatedInput=_new_input(winners), updatedPermissions=grants or None
    )


def _reason(winners: list[Reply]) -> str:
    return _join([reply.reason for reply in winners])


def _new_input(winners: list[Reply]) -> Mapping[str, Any] | None:
    inputs = (reply.updated_input for reply in winners)
    return next((given for given in inputs if given is not None), None)


def _join(texts: list[str]) -> str:
    # A file name that is not UTF-8 must not make the answer unprintable.
    return "\n".join(filter(None, texts)).encode(errors="replace").decode()


def _present(**fields: object) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value is not None}
