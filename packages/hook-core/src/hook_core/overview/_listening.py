"""What no hook tells us, and the session's transcript does."""

import os

from hook_core._claude.calls import call_key
from hook_core._claude.transcript_files import CALL_PAST_ITS_PROMPT, INTERRUPTION, items_since
from hook_core.overview._fold import SessionFold
from hook_core.records.panel import AskRow
from hook_core.transcript import Item, ToolResult, ToolStart, UserText

_LOOK_BACK = 1 << 18
"""Bytes of a transcript that are read from before the place where we begin to listen."""


class Listener:
    """Tells a fold of answers in the terminal, and of interruptions."""

    def __init__(self, fold: SessionFold) -> None:
        self._fold = fold
        self._offset_of_prompt: dict[str, int] = {}
        self._offset_of_turn: int | None = None

    def hear_answers(self) -> None:
        """No hook hears a "Yes" in the terminal until the call is over."""
        earlier, self._offset_of_prompt = self._offset_of_prompt, {}
        for attempt in self._fold.pairing.prompted():
            ask = attempt.ask
            if ask is None or ask.offset is None or not ask.transcript:
                continue
            # It may have been answered before our hook had started.
            start = earlier.get(ask.request, max(0, ask.offset - _LOOK_BACK))
            items, end = items_since(ask.transcript, start, CALL_PAST_ITS_PROMPT)
            self._offset_of_prompt[ask.request] = end
            for offset, item in items:
                self._release(item, ask, is_after_ask=offset >= ask.offset)

    def hear_interruption(self) -> bool:
        """Whether there was one. Older clients have no event for it, so the plugin hooks none."""
        transcript = self._fold.transcript
        if not (transcript and self._fold.seems_mid_turn):
            self._offset_of_turn = None
            return False
        if self._offset_of_turn is None:
            self._offset_of_turn = max(0, _size(transcript) - _LOOK_BACK)
        items, self._offset_of_turn = items_since(transcript, self._offset_of_turn, INTERRUPTION)
        times = [item.origin.at for _, item in items if _is_interruption(item)]
        if times:
            self._fold.interrupted(times[-1])
        return bool(times)

    def _release(self, item: Item, ask: AskRow, *, is_after_ask: bool) -> None:
        pairing = self._fold.pairing
        if isinstance(item, ToolStart):
            # Before the ask, the same input is an earlier call's.
            key = call_key(item.tool, item.input) if is_after_ask else ""
            pairing.release(item.id, key, ask.agent, ran=True)
        elif isinstance(item, ToolResult):
            pairing.release(item.id, "", ask.agent, ran=not item.is_error)


def _is_interruption(item: Item) -> bool:
    is_main = not item.origin.by_subagent
    return isinstance(item, UserText) and item.speaker == "interrupt" and is_main


def _size(path: str) -> int:
    try:
        return os.stat(path).st_size
    except (OSError, ValueError):
        return 0
