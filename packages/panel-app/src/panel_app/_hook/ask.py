"""Putting one prompt to the panel, and turning the person's answer into Claude Code's terms."""

import contextlib
import math
import os
import re
import signal
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hook_core.config import load_config
from hook_core.files import FileError
from hook_core.hooks import Event, Reply
from hook_core.masking import without_heredocs
from hook_core.overview import Follower, call_key
from hook_core.permissions import Ground, ToolCall, judge, save_rules
from panel_app._hook.notes import start_model_note
from panel_app._hook.request import build_request
from panel_app._scope import shows_own_prompt
from panel_app._wire.link import Link
from panel_app._wire.messages import PASS, Answer, Request, WireError

_SECONDS_BETWEEN_LOOKS = 0.15
_DENIED = "The user denied this in the ClaudeNext panel."
_RULE = re.compile(r"([^(]+)(?:\((.*)\))?", re.DOTALL)
_ESCAPE = re.compile(r"\\([()\\])")


class _Ended(BaseException):
    """Claude Code has ended the hook: the prompt was answered elsewhere."""


@dataclass(frozen=True, slots=True)
class _Ending:
    by: str
    answer: Answer = PASS
    closed: bool = False
    """The prompt is over although we do not know its answer."""


def record_ask(event: Event, *, card: bool) -> str:
    """The request's name in the ledger; empty when the disk refused the row."""
    name, transcript = os.urandom(8).hex(), _transcript(event)
    offset = 0
    with contextlib.suppress(OSError, ValueError):
        offset = os.stat(transcript).st_size
    written = event.session.append(
        "ask",
        request=name,
        tool=event.tool_name,
        subject=_subject(event),
        agent=event.text("agent_id") or None,
        key=call_key(event.tool_name, event.tool_input),
        card=card,
        transcript=transcript or None,
        offset=offset,
    )
    return name if written else ""


def ask_person(event: Event) -> Reply | None:
    if threading.current_thread() is not threading.main_thread():
        # The panel came up just after the resident had taken the event, and a resident cannot wait.
        record_ask(event, card=False)
        return None
    name, call = record_ask(event, card=True), ToolCall.of(event)
    ending, reply = _Ending("failure"), None
    rules: tuple[str, ...] = ()
    try:
        with _until_ended():
            ending, reply, rules = _settle(event, call, name)
    except _Ended:
        # Beside a visible prompt only "No" ends the hook. Elsewhere another hook may have answered.
        visible = shows_own_prompt(event.env, event.text("agent_id"))
        ending = _Ending("terminal", Answer("deny")) if visible else _Ending("host", closed=True)
    finally:
        event.session.append(
            "decision",
            request=name,
            tool=event.tool_name,
            subject=_subject(event),
            decision=ending.answer.decision,
            by=ending.by,
            rules=rules or None,
            message=ending.answer.message or None,
            closed=ending.closed or event.name == "PreToolUse" or None,
        )
    return reply


def _settle(
    event: Event, call: ToolCall, name: str
) -> tuple[_Ending, Reply | None, tuple[str, ...]]:
    """How the prompt ended, what the hook says, and the rules that were saved."""
    verdict = judge(call, event.env)
    if verdict.part.ground != Ground.DENY_RULE:
        request = build_request(event, call, verdict)
        ending = _wait(event, call, request, name)
        if ending.by != "panel" or ending.answer.decision == "pass":
            return ending, None, ()
        # A deny rule may have been added while the card was up.
        verdict = judge(call, event.env)
        if ending.answer.decision == "deny" or verdict.part.ground != Ground.DENY_RULE:
            rules, notice = _remember(event, request, ending.answer)
            return ending, _reply(request, ending.answer, notice), rules
    return _Ending("rule", Answer("deny")), Reply("deny", verdict.reason), ()


def _wait(event: Event, call: ToolCall, request: Request, name: str) -> _Ending:
    visible = shows_own_prompt(event.env, event.text("agent_id"))
    deadline = math.inf if visible else time.monotonic() + load_config(event.env).timeout
    follower, client = Follower(event.session), os.getppid()
    try:
        with Link(event.env) as link:
            link.send(request)
            start_model_note(call, event.env, _transcript(event), link.add_note)
            while time.monotonic() < deadline:
                answer = link.receive(_SECONDS_BETWEEN_LOOKS)
                # The first answer wins, so a click that came second must not save a rule.
                if name and all(wait.request != name for wait in follower.read().waiting):
                    ran = follower.has_run(name)
                    return _Ending("terminal", Answer("allow") if ran else PASS, closed=not ran)
                if answer:
                    return _Ending("panel", answer)
                if os.getppid() != client:
                    return _Ending("host", closed=True)
    except (OSError, WireError):
        return _Ending("failure")
    return _Ending("timeout")


def _remember(event: Event, request: Request, answer: Answer) -> tuple[tuple[str, ...], str]:
    """The rules that were saved, and a word for the user if they could not be."""
    allows = answer.decision == "allow"
    rules = request.allow_rules if allows else request.deny_rules
    if not (answer.remember and rules):
        return (), ""
    try:
        save_rules(event.env, "allow" if allows else "deny", rules)
    except FileError as error:
        return (), f"ClaudeNext answered this once but could not save the rule. {error}"
    return rules, ""


def _reply(request: Request, answer: Answer, notice: str) -> Reply | None:
    if answer.decision == "deny":
        return Reply("deny", answer.message or _DENIED, notice=notice)
    updated: dict[str, Any] | None = None
    if request.tool_name == "AskUserQuestion":
        if not answer.answers:
            return None
        updated = {**request.tool_input, "answers": answer.answers}
    elif request.tool_name == "ExitPlanMode":  # Claude Code accepts a plan only with its input.
        updated = dict(request.tool_input)
    grants = [_session_grant(request)] if answer.for_session and request.allow_rules else []
    return Reply("allow", notice=notice, updated_input=updated, updated_permissions=grants)


def _session_grant(request: Request) -> dict[str, Any]:
    parsed = (match.groups() for rule in request.allow_rules if (match := _RULE.fullmatch(rule)))
    rules = [
        {"toolName": tool} | ({"ruleContent": _ESCAPE.sub(r"\1", text)} if text else {})
        for tool, text in parsed
    ]
    return {"type": "addRules", "rules": rules, "behavior": "allow", "destination": "session"}


@contextlib.contextmanager
def _until_ended() -> Iterator[None]:
    def end(*_: object) -> None:
        raise _Ended

    before = signal.signal(signal.SIGTERM, end)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _subject(event: Event) -> str:
    return without_heredocs(ToolCall.of(event).subject)


def _transcript(event: Event) -> str:
    """Where this agent's calls are written."""
    main, agent = event.text("transcript_path"), event.text("agent_id")
    if main and agent:
        return str(Path(main.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl"))
    return main
