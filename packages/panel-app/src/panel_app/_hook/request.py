"""Everything that the hook knows of a call and the card should show."""

import contextlib
import os
from pathlib import Path

from hook_core.calls import FileEdit
from hook_core.display import one_line, short_path
from hook_core.hooks import Event
from hook_core.permissions import ToolCall, Verdict, suggest_rules
from panel_app._hook.notes import offline_note
from panel_app._wire.messages import Request, sendable

_LARGEST_TO_COMPARE = 1 << 20


def build_request(event: Event, call: ToolCall, verdict: Verdict) -> Request:
    note = offline_note(call, event.env)
    is_high_risk = note is not None and note.risk_level == "HIGH"
    takes_no_rule = is_high_risk or verdict.needs_person
    written = _file_written_whole(event)
    return Request(
        event.tool_name,
        event.tool_input,
        cwd=str(event.cwd),
        session_id=event.session_id,
        transcript_path=event.transcript,
        allow_rules=() if takes_no_rule else suggest_rules(call, event.env),
        deny_rules=suggest_rules(call, event.env, kind="deny"),
        project=sendable(str(event.env.project_dir)),
        agent_type=event.agent_type,
        reason=sendable(_reason(verdict, event.env.home)),
        uncovered=tuple(part.span for part in verdict.parts if part.span and not part.settled),
        previous=_present_text(written) if written else None,
        is_new=written is not None and not os.path.lexists(written),
        note=note,
        has_no_prompt=verdict.needs_person,
    )


def _reason(verdict: Verdict, home: Path) -> str:
    """Why the person is asked. The card marks the part, so it is named only among several."""
    part = verdict.part
    if part.settled:
        return "No rule in your settings files asks for this: Claude Code or a hook does."
    unsettled = [other for other in verdict.parts if not other.settled]
    if len(unsettled) > 1:
        reason = f"“{one_line(part.text, 60)}”: {part.reason}"
    else:
        reason = part.reason[:1].upper() + part.reason[1:]
    if part.rule:
        return f"{reason} (from {short_path(part.rule.file, home)})."
    return f"{reason}."


def _file_written_whole(event: Event) -> Path | None:
    call = event.call
    if isinstance(call, FileEdit) and call.content is not None:
        return event.cwd / call.path
    return None


def _present_text(path: Path) -> str | None:
    with contextlib.suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size <= _LARGEST_TO_COMPARE:
            return path.read_bytes().decode(errors="replace")
    return None
