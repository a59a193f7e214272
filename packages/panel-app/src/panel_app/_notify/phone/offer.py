"""One card on the phone, from its buttons to the outcome that replaces them."""

import hmac
import secrets
import time
from collections.abc import Sequence

from panel_app._model.entry import Entry
from panel_app._model.panel import Panel
from panel_app._notify.phone.exposure import deny_alone, exposure, hide_memory
from panel_app._notify.phone.ntfy import Button, Ntfy
from panel_app._notify.phone.outcome import GONE, outcome_words, recorded_outcome
from panel_app._notify.phone.preview import preview
from panel_app._notify.stored import note_trouble

_TOKEN_BYTES = 16
_SECONDS_FOR_THE_LEDGER = 3


class Offer:
    """A card's notification. Its tokens are kept nowhere else, and are forgotten with it."""

    def __init__(self, panel: Panel, entry: Entry, ntfy: Ntfy) -> None:
        self.entry = entry
        self.ntfy = ntfy
        self._panel = panel
        self._name = secrets.token_hex(8)
        self._made = time.time()
        self._allow: Button | None = Button("Allow", secrets.token_hex(_TOKEN_BYTES))
        self._deny = Button("Deny", secrets.token_hex(_TOKEN_BYTES))
        self._objection = ""
        self._shown: list[Button] = []
        self._is_out_of_date = True
        self._pressed: Button | None = None
        self._ended: float | None = None
        self.was_sent = False
        """A request to publish it was made, so the phone may have it even if that failed."""

    def hear(self, reply: str) -> None:
        """Take a message from the topic for replies. The first that is one of our tokens counts."""
        for button in self._shown:
            if hmac.compare_digest(reply.encode(errors="replace"), button.token.encode()):
                self._pressed = self._pressed or button

    def keep_up(self, urls: Sequence[str]) -> None:
        """Show the card or act on its answer, while it waits. Raises `NtfyError`."""
        pressed = self._pressed  # The listener's thread may set it at any moment.
        if self._allow and self.entry.high_risk:  # A model's note can come late.
            self._object(preview(self.entry).objection)
        # Checked again at the answer, since a topic that has been opened gives its past away.
        if self._allow and (self._is_out_of_date or pressed is self._allow):
            self._object(preview(self.entry).objection or self._unsafety(urls))
        if pressed is self._deny:
            self._panel.queue.answer_from_phone(self.entry, allows=False)
        elif pressed and pressed is self._allow:
            self._panel.queue.answer_from_phone(self.entry, allows=True)
        elif self._is_out_of_date:
            self._show()

    def conclude(self) -> bool:
        """Replace the buttons of a card that has ended. False until its outcome is known."""
        self._shown = []
        self._ended = self._ended or time.monotonic()
        outcome = recorded_outcome(self._panel.env, self.entry.request, self._made)
        if not outcome and time.monotonic() - self._ended < _SECONDS_FOR_THE_LEDGER:
            return False
        self.replace(outcome or self._own_outcome())
        return True

    def replace(self, outcome: str) -> None:
        """Raises `NtfyError`."""
        self._shown = []
        if self.was_sent:
            shown = preview(self.entry)
            self.ntfy.publish(self._name, f"{outcome} · {shown.title}", shown.text)

    def _unsafety(self, urls: Sequence[str]) -> str:
        if not hide_memory():
            return "the panel could not hide its memory"
        unsafety = exposure(self.ntfy, urls)
        note_trouble(
            self._panel.env, self.ntfy.phone.fingerprint, unsafety and deny_alone(unsafety)
        )
        return unsafety

    def _object(self, objection: str) -> None:
        """Take Allow away for good, if there is a reason to."""
        if not objection:
            return
        self._shown = [button for button in self._shown if button is not self._allow]
        if self._pressed is self._allow:
            self._pressed = None
        self._allow, self._objection, self._is_out_of_date = None, objection, True

    def _show(self) -> None:
        shown = preview(self.entry)
        text = shown.text
        if self._objection:
            text += f"\n\nAllow it at your desk: {self._objection}."
        self._shown = [self._allow, self._deny] if self._allow else [self._deny]
        self.was_sent = True
        self.ntfy.publish(self._name, shown.title, text, self._shown)
        self._is_out_of_date = False

    def _own_outcome(self) -> str:
        """For a card whose caller keeps no ledger."""
        answer = self.entry.answer
        if answer is None:
            return GONE
        return outcome_words(answer.decision, "phone" if answer.by_phone else "panel")
