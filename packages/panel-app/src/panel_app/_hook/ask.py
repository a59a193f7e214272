"""Putting one prompt to the panel, waiting for its end, and recording that."""

import contextlib
import math
import os
import signal
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from hook_core.config import load_config
from hook_core.hooks import Event, Reply
from hook_core.overview import Follower
from hook_core.permissions import Ground, ToolCall, Verdict, judge
from hook_core.records import write
from hook_core.records.panel import AskRow, DecisionRow, ask_row
from panel_app._hook.notes import start_model_note
from panel_app._hook.reply import Result, carry_out
from panel_app._hook.request import build_request
from panel_app._scope import shows_own_prompt
from panel_app._subagents import note_card
from panel_app._wire.link import Link
from panel_app._wire.messages import PASS, Answer, Request, WireError

_SECONDS_BETWEEN_LOOKS = 0.15
_SECONDS_TO_ADOPT = 3
"""How long a card that was announced waits for its hook."""


class _HookEnded(BaseException):
    """Claude Code has ended the hook: the prompt was answered elsewhere."""


@dataclass(frozen=True, slots=True)
class _Closing:
    """How a card came to an end."""

    by: str
    """As in `DecisionRow`."""
    answer: Answer = PASS
    closed: bool = False
    """The prompt is over although we do not know its answer."""
    result: Result = field(default_factory=Result)


def announce_card(event: Event) -> None:
    """From the resident, have the card drawn while the hook's own process is still starting.

    The card cannot be answered until that process has adopted it with a request of its own.
    """
    call = ToolCall.of(event)
    verdict = judge(call, event.env)
    if _is_denied_by_rule(verdict):
        return
    with contextlib.suppress(OSError, WireError), Link(event.env) as link:
        link.send(build_request(event, call, verdict), "/announce")
        link.receive(_SECONDS_TO_ADOPT)


def ask_person(event: Event) -> Reply | None:
    """Show a card, and return the person's answer. None leaves the call as it was."""
    in_resident = threading.current_thread() is not threading.main_thread()
    if in_resident:  # The panel came up just after the resident took the event. It cannot wait.
        if event.name == "PermissionRequest":
            write(event.session, ask_row(event))
        return None
    ask = ask_row(event, card=True)
    is_recorded = write(event.session, ask)
    note_card(event)
    closing = _Closing("failure")
    try:
        with _until_ended():
            closing = _settle(event, ask.request if is_recorded else "")
    except _HookEnded:
        closing = _ended_from_outside(event)
    finally:
        write(event.session, _decision_row(event, ask, closing))
    return closing.result.reply


def _settle(event: Event, name: str) -> _Closing:
    """`name` is the prompt's in the ledger, and is empty if the disk refused its row."""
    call = ToolCall.of(event)
    verdict = judge(call, event.env)
    if _is_denied_by_rule(verdict):
        return _denied_by_rule(verdict)
    request = build_request(event, call, verdict)
    closing = _wait(event, call, request, name)
    answer = closing.answer
    if closing.by != "panel" or answer.decision == "pass":
        return closing
    verdict = judge(call, event.env)  # A deny rule may have been added while the card was up.
    if answer.decision == "allow" and _is_denied_by_rule(verdict):
        return _denied_by_rule(verdict)
    by = "phone" if answer.by_phone else "panel"
    return _Closing(by, answer, result=carry_out(event, request, answer))


def _wait(event: Event, call: ToolCall, request: Request, name: str) -> _Closing:
    deadline = math.inf
    if not shows_own_prompt(event):
        deadline = time.monotonic() + load_config(event.env).timeout
    follower = Follower(event.session)
    client = os.getppid()
    try:
        with Link(event.env) as link:
            link.send(request)
            start_model_note(call, event.env, event.agent_transcript, link.add_note)
            while time.monotonic() < deadline:
                answer = link.receive(_SECONDS_BETWEEN_LOOKS)
                # The first answer wins, so a click that came second must not save a rule.
                if name and (closing := _answered_in_terminal(follower, name)):
                    return closing
                if answer:
                    return _Closing("panel", answer)
                if os.getppid() != client:
                    return _Closing("host", closed=True)
    except (OSError, WireError):
        return _Closing("failure")
    return _Closing("timeout")


def _answered_in_terminal(follower: Follower, name: str) -> _Closing | None:
    if any(wait.request == name for wait in follower.read().waiting):
        return None
    if follower.has_run(name):
        return _Closing("terminal", Answer("allow"))
    return _Closing("terminal", closed=True)


def _ended_from_outside(event: Event) -> _Closing:
    """Beside a visible prompt only "No" ends the hook. Elsewhere another hook may have answered."""
    if shows_own_prompt(event):
        return _Closing("terminal", Answer("deny"))
    return _Closing("host", closed=True)


def _is_denied_by_rule(verdict: Verdict) -> bool:
    return verdict.part.ground == Ground.DENY_RULE


def _denied_by_rule(verdict: Verdict) -> _Closing:
    return _Closing("rule", Answer("deny"), result=Result(Reply("deny", verdict.reason)))


def _decision_row(event: Event, ask: AskRow, closing: _Closing) -> DecisionRow:
    no_prompt_follows = event.name == "PreToolUse"
    return DecisionRow(
        request=ask.request,
        tool=ask.tool,
        subject=ask.subject,
        decision=closing.answer.decision,
        by=closing.by,
        rules=closing.result.saved_rules,
        message=closing.answer.message,
        closed=closing.closed or no_prompt_follows,
    )


@contextlib.contextmanager
def _until_ended() -> Iterator[None]:
    def end(*_: object) -> None:
        raise _HookEnded

    before = signal.signal(signal.SIGTERM, end)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
