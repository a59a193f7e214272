"""The rows that panel-app writes. The auto-mode check writes decisions too."""

import contextlib
import os

from hook_core._claude.calls import Questions, read_call
from hook_core.hooks import Event
from hook_core.masking import without_heredocs
from hook_core.records._codec import Record, omitted, row

__all__ = ["AskRow", "DecisionRow", "ask_row"]


@row("ask")
class AskRow(Record):
    """Claude Code has put a permission prompt to the person."""

    request: str = ""
    """Our name for the prompt, which comes without its call's id."""
    id: str = omitted("")
    """The call's id, if the card was shown before the call and not for a prompt of the client's."""
    tool: str = ""
    subject: str = ""
    agent: str = omitted("")
    key: str = ""
    """As in the call's row."""
    card: bool = False
    """The panel shows it. Otherwise it waits in the terminal alone."""
    transcript: str = omitted("")
    """The file in which this agent's calls are written."""
    offset: int | None = None
    """That file's size at the time."""
    question: str = omitted("")
    """An excerpt of the first question, where the call puts some to the person."""

    @property
    def about(self) -> str:
        return self.subject or self.question


@row("decision")
class DecisionRow(Record):
    """A card has closed, or the auto-mode check has refused a call."""

    request: str = omitted("")
    """The prompt that it answers."""
    id: str = omitted("")
    """The call that it answers, when there was no prompt."""
    tool: str = ""
    subject: str = ""
    agent: str = omitted("")
    decision: str = ""
    """`allow`, `ask` or `deny`; `pass` leaves the prompt to the terminal."""
    by: str = ""
    """`panel`, `phone`, `terminal`, `rule`, `auto-check`, `host`, `timeout` or `failure`."""
    rules: tuple[str, ...] = omitted(())
    """The rules that the answer saved."""
    message: str = omitted("")
    closed: bool = omitted(False)
    """The prompt is over, even if we do not know its answer."""


def ask_row(event: Event, *, card: bool = False) -> AskRow:
    """The row for this event's prompt, under a new name."""
    offset = 0
    with contextlib.suppress(OSError, ValueError):
        offset = os.stat(event.agent_transcript).st_size
    return AskRow(
        request=os.urandom(8).hex(),
        id=event.call_id,
        tool=event.tool_name,
        subject=without_heredocs(event.subject),
        agent=event.agent_id,
        key=event.call_key,
        card=card,
        transcript=event.agent_transcript,
        offset=offset,
        question=_first_question(event),
    )


def _first_question(event: Event) -> str:
    call = read_call(event.tool_name, event.tool_input)
    if not (isinstance(call, Questions) and call.questions):
        return ""
    from hook_core._excerpts import excerpt  # Readers of rows need no settings.

    return excerpt(event.env, call.questions[0].text)
