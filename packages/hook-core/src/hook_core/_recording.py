"""The handlers that only record: turns, permission prompts and results."""

from hook_core._claude.tools import EDIT_TOOLS
from hook_core._lifecycle import ensure_open
from hook_core.calls import speaker_of
from hook_core.config import load_config
from hook_core.display import shorten
from hook_core.hooks import Event
from hook_core.masking import mask
from hook_core.records import write
from hook_core.records.core import ResultRow, TurnRow
from hook_core.records.panel import ask_row

_LONGEST_EXCERPT = 300
_MOST_MASKED = 8000


def record_prompt(event: Event) -> None:
    ensure_open(event)
    by_machine = speaker_of(event.prompt) != "person"
    turn = TurnRow(
        state="start",
        title=event.session_title,
        by_machine=by_machine,
        excerpt="" if by_machine else _excerpt(event, event.prompt),
    )
    write(event.session, turn)


def record_stop(event: Event) -> None:
    from hook_core.closing import read_closing, tells_of_denial  # Its patterns take time to build.

    message = event.last_message
    closing = read_closing(message)
    turn = TurnRow(
        state="end",
        excerpt=_excerpt(event, message),
        closing=closing.kind,
        question=_excerpt(event, closing.sentence),
        tells_of_denial=tells_of_denial(message),
        background=len(event.running_tasks or ()),
    )
    write(event.session, turn)


def record_failure(event: Event) -> None:
    if not event.agent_id:  # The main agent hears of a subagent's failure, and goes on.
        excerpt = _excerpt(event, event.last_message)
        write(event.session, TurnRow(state="failed", error=event.cause, excerpt=excerpt))


def record_interrupt(event: Event) -> None:
    write(event.session, TurnRow(state="interrupted"))


def _excerpt(event: Event, text: str) -> str:
    """The start of the text on one line. It is masked first: a cut could hide a secret's form."""
    if not text or not load_config(event.env).keep_excerpts:
        return ""
    return shorten(" ".join(mask(text[:_MOST_MASKED]).split()), _LONGEST_EXCERPT)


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
