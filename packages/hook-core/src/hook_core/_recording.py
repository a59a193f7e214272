"""The handlers that only record: turns, permission prompts and results."""

import contextlib
import os

from hook_core.hooks import Event
from hook_core.masking import without_heredocs
from hook_core.records import write
from hook_core.records.core import ResultRow, TurnRow
from hook_core.records.panel import AskRow

TURN_STATES = {"UserPromptSubmit": "start", "Stop": "end", "Interrupt": "interrupted"}


def record_turn(event: Event) -> None:
    write(event.session, TurnRow(state=TURN_STATES[event.name]))


def record_ask(event: Event) -> None:
    """With no panel, every prompt waits in the terminal."""
    offset = 0
    with contextlib.suppress(OSError, ValueError):
        offset = os.stat(event.agent_transcript).st_size
    ask = AskRow(
        request=os.urandom(8).hex(),
        tool=event.tool_name,
        subject=without_heredocs(event.subject),
        agent=event.agent_id,
        key=event.call_key,
        transcript=event.agent_transcript,
        offset=offset,
    )
    write(event.session, ask)


def record_result(event: Event) -> None:
    result = ResultRow(
        id=event.call_id,
        tool=event.tool_name,
        key=event.call_key,
        ok=event.name == "PostToolUse",
        ms=event.duration_ms,
        agent=event.agent_id,
    )
    write(event.session, result)
