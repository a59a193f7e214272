"""Everything that the hook knows of a call and the card should show."""

import contextlib
import os
from pathlib import Path

from hook_core.display import one_line, short_path
from hook_core.hooks import Event
from hook_core.permissions import ToolCall, Verdict, suggest_rules
from panel_app._hook.notes import offline_note
from panel_app._wire.messages import Request

_LARGEST_TO_COMPARE = 1 << 20


def build_request(event: Event, call: ToolCall, verdict: Verdict) -> Request:
    target = event.cwd / call.subject if call.tool == "Write" else None
    return Request(
        call.tool,
        call.input,
        cwd=str(event.cwd),
        session_id=event.text("session_id"),
        transcript_path=event.text("transcript_path"),
        allow_rules=suggest_rules(call, event.env),
        deny_rules=suggest_rules(call, event.env, kind="deny"),
        project=os.fsencode(event.env.project_dir).decode(errors="replace"),
        agent_type=event.text("agent_type") if event.text("agent_id") else "",
        reason=_reason(verdict, event.env.home),
        uncovered=tuple(part.span for part in verdict.parts if part.span and not part.settled),
        previous=_present_text(target) if target else None,
        is_new=target is not None and not os.path.lexists(target),
        note=offline_note(call, event.env),
    )


def _reason(verdict: Verdict, home: Path) -> str:
    """The card marks the part, so it is named only where several are marked."""
    part = verdict.part
    if part.settled:
        return "No rule in your settings files asks for this: Claude Code or a hook does."
    reason = part.reason[:1].upper() + part.reason[1:]
    if sum(not other.settled for other in verdict.parts) > 1:
        reason = f"“{one_line(part.text, 60)}”: {part.reason}"
    source = f" (from {short_path(part.rule.file, home)})" if part.rule else ""
    return f"{reason}{source}.".encode(errors="replace").decode()


def _present_text(path: Path) -> str | None:
    with contextlib.suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= _LARGEST_TO_COMPARE:
            return path.read_bytes().decode(errors="replace")
    return None
