"""Turning a person's answer into the hook's reply, and saving the rules that it asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from hook_core import calls
from hook_core.files import FileError
from hook_core.hooks import Event, Reply
from hook_core.permissions import parse_rule, save_rules
from panel_app._wire.messages import Answer, Request

_DENIED = "The user denied this in the ClaudeNext panel."
_DENIED_BY_PHONE = "The user denied this from their phone."


@dataclass(frozen=True, slots=True)
class Result:
    """What came of an answer."""

    reply: Reply | None = None
    saved_rules: tuple[str, ...] = ()


def carry_out(event: Event, request: Request, answer: Answer) -> Result:
    """Act on an allow or a deny. A rule that cannot be saved does not cost the answer."""
    allows = answer.decision == "allow"
    reply = _allow(event, request, answer) if allows else _deny(answer)
    rules = request.allow_rules if allows else request.deny_rules
    if not (reply and answer.remember and rules):
        return Result(reply)
    try:
        save_rules(event.env, "allow" if allows else "deny", rules)
    except FileError as error:
        notice = f"ClaudeNext answered this once but could not save the rule. {error}"
        return Result(replace(reply, notice=notice))
    if allows:
        # Claude Code rereads the file only after a second or so, and would ask again meanwhile.
        # Told of rules that the file already holds, it takes them up and writes nothing.
        reply = replace(reply, updated_permissions=[_grant(rules, "localSettings")])
    return Result(reply, rules)


def _deny(answer: Answer) -> Reply:
    if answer.by_phone:
        return Reply("deny", _DENIED_BY_PHONE)
    return Reply("deny", answer.message or _DENIED)


def _allow(event: Event, request: Request, answer: Answer) -> Reply | None:
    match event.call:
        case calls.Questions() if not answer.answers:
            return None
        case calls.Questions():
            return Reply("allow", updated_input={**event.tool_input, "answers": answer.answers})
        case calls.Plan():  # Claude Code accepts a plan only with its input.
            return Reply("allow", updated_input=event.tool_input)
    if answer.for_session and request.allow_rules:
        return Reply("allow", updated_permissions=[_grant(request.allow_rules, "session")])
    return Reply("allow", by_person=True)


def _grant(rules: Sequence[str], destination: str) -> Mapping[str, Any]:
    """Asks Claude Code to hold these allow rules, for the session or as its local settings."""
    granted = []
    for rule in filter(None, map(parse_rule, rules)):
        content = {"ruleContent": rule.specifier} if rule.specifier else {}
        granted.append({"toolName": rule.tool, **content})
    return {"type": "addRules", "rules": granted, "behavior": "allow", "destination": destination}
