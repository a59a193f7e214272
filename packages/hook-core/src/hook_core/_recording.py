"""The handlers that only record: turns, permission prompts and results."""

from hook_core._claude.prompts import speaker_of, without_context
from hook_core._claude.tools import EDIT_TOOLS
from hook_core._excerpts import excerpt
from hook_core._lifecycle import ensure_open
from hook_core.hooks import Event
from hook_core.records import write
from hook_core.records.core import ResultRow, TurnRow
from hook_core.records.panel import ask_row


def record_prompt(event: Event) -> None:
    ensure_open(event)
    prompt = without_context(event.prompt)
    by_machine = speaker_of(prompt) != "person"
    turn = TurnRow(
        state="start",
        title=event.session_title,
        by_machine=by_machine,
        excerpt="" if by_machine else excerpt(event.env, prompt),
    )
    write(event.session, turn)


def record_stop(event: Event) -> None:
    from hook_core.closing import read_closing, tells_of_denial  # Its patterns take time to build.

    message = event.last_message
    closing = read_closing(message)
    turn = TurnRow(
        state="end",
        excerpt=excerpt(event.env, message),
        closing=closing.kind,
        question=excerpt(event.env, closing.sentence),
        tells_of_denial=tells_of_denial(message),
        background=len(event.running_tasks or ()),
        subagents=event.running_subagents,
    )
    write(event.session, turn)


def record_failure(event: Event) -> None:
    if not event.agent_id:  # The main agent hears of a subagent's failure, and goes on.
        words = excerpt(event.env, event.last_message)
        write(event.session, TurnRow(state="failed", error=event.cause, excerpt=words))


def record_interrupt(event: Event) -> None:
    write(event.session, TurnRow(state="interrupted"))


def record_ask(event: Event) -> None:
    """With no panel, every prompt waits in the terminal."""
    write(event.session, ask_row(event))


def record_result(event: Event) -> None:
    counts = event.result.line_counts if event.tool_name in EDIT_TOOLS else None
    added, removed = counts or (None, None)
    result = ResultRow(
        id=event.call_id,
        tool=event.tool_name,
        key=event.call_key,
        ok=event.name == "PostToolUse",
        ms=event.duration_ms,
        agent=event.agent_id,
        added=added,
        removed=removed,
    )
    write(event.session, result)
