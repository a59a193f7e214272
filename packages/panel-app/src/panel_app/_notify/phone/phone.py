"""The threads that keep a phone in step with the panel's queue."""

import contextlib
import threading
import time

from hook_core.log import log_error
from panel_app._model.card import Purpose
from panel_app._model.entry import Entry
from panel_app._model.panel import Panel
from panel_app._notify.phone.consent import Consent
from panel_app._notify.phone.ntfy import Ntfy, NtfyError
from panel_app._notify.phone.offer import Offer
from panel_app._notify.settings import PhoneSettings, Settings
from panel_app._notify.stored import note_trouble

_MOST_AT_ONCE = 3
"""Later cards follow as these are answered."""
_SECONDS_BETWEEN_LOOKS = 0.25
_SECONDS_BEFORE_RETRIES = (1, 2, 4, 8, 15)
"""The last is repeated for as long as a card waits."""
_TRIES_FOR_AN_OUTCOME = 8
_SECONDS_TO_CLOSE = 3


class Phone:
    """Sends the cards that have waited, and carries out the answers. It starts at once."""

    def __init__(self, panel: Panel, approved: str) -> None:
        self._panel = panel
        self._consent = Consent(panel, approved)
        self._settings = Settings()
        self._urls: frozenset[str] = frozenset()
        """All that the file has held. A login that was taken out of it may have been read first."""
        self._ntfy: Ntfy | None = None
        self._arrived: dict[Entry, float] = {}
        self._offers: tuple[Offer, ...] = ()
        self._failures = 0
        self._quiet_until = 0.0
        self._listeners: dict[Ntfy, threading.Thread] = {}
        self._wake = threading.Event()
        self._is_closed = False
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def configure(self, settings: Settings) -> None:
        """Take the settings as the file has them now, and have a look at the queue."""
        self._settings = settings
        self._urls = self._urls.union(settings.urls)
        self._wake.set()

    def close(self) -> None:
        self._is_closed = True
        self._wake.set()
        self._worker.join(_SECONDS_TO_CLOSE)

    def _work(self) -> None:
        while not self._is_closed:
            self._wake.wait(_SECONDS_BETWEEN_LOOKS if self._offers else None)
            self._wake.clear()
            try:
                self._step()
            except Exception as error:
                log_error(self._panel.env, "the panel failed on a phone's card", error)
                self._quiet_until = time.monotonic() + _SECONDS_BEFORE_RETRIES[-1]
        self._recall("The panel has quit")

    def _step(self) -> None:
        self._use(self._consent.in_force(self._settings.phone))
        if self._ntfy is None:
            return
        waiting = self._panel.queue.view().entries
        self._offer_ripe(waiting, self._ntfy)
        if not self._offers:
            return
        self._ensure_listening(self._ntfy)
        if time.monotonic() >= self._quiet_until:
            self._keep_up(waiting, self._ntfy)

    def _use(self, phone: PhoneSettings | None) -> None:
        if phone != (self._ntfy.phone if self._ntfy else None):
            self._recall("No longer answered here")
            self._ntfy = Ntfy(phone) if phone else None
            self._failures, self._quiet_until = 0, 0.0

    def _recall(self, why: str) -> None:
        offers, self._offers = self._offers, ()
        with contextlib.suppress(NtfyError):
            for offer in offers:
                offer.replace(why)

    def _offer_ripe(self, waiting: tuple[Entry, ...], ntfy: Ntfy) -> None:
        now = time.monotonic()
        self._arrived = {entry: self._arrived.get(entry, now) for entry in waiting}
        if "permission" not in self._settings.on:
            return
        offered = {offer.entry for offer in self._offers}
        for entry, arrived in self._arrived.items():
            has_waited = now - arrived >= self._settings.after_seconds
            has_room = len(self._offers) < _MOST_AT_ONCE
            if has_waited and has_room and entry not in offered and self._is_for_phone(entry):
                self._offers += (Offer(self._panel, entry, ntfy),)

    def _is_for_phone(self, entry: Entry) -> bool:
        is_ready = not (entry.awaits_hook or entry.awaits_note)
        is_permission = entry.card.purpose == Purpose.PERMISSION
        return is_ready and is_permission and not self._consent.is_own(entry)

    def _keep_up(self, waiting: tuple[Entry, ...], ntfy: Ntfy) -> None:
        """One offer's failure does not hold up another's answer."""
        failure = ""
        for offer in self._offers:
            is_over = offer.entry not in waiting
            try:
                if not is_over:
                    offer.keep_up(sorted(self._urls))
                elif offer.conclude():
                    self._drop(offer)
            except NtfyError as error:
                failure = str(error)
                if is_over and self._failures >= _TRIES_FOR_AN_OUTCOME:
                    self._drop(offer)
        if failure:
            self._quiet_until = time.monotonic() + _pause_after(self._failures)
        if failure or self._failures:
            note_trouble(self._panel.env, ntfy.phone.fingerprint, failure)
        self._failures = self._failures + 1 if failure else 0

    def _drop(self, offer: Offer) -> None:
        self._offers = tuple(other for other in self._offers if other is not offer)

    def _ensure_listening(self, ntfy: Ntfy) -> None:
        self._listeners = {key: each for key, each in self._listeners.items() if each.is_alive()}
        if ntfy not in self._listeners:
            self._listeners[ntfy] = threading.Thread(target=self._listen, args=(ntfy,), daemon=True)
            self._listeners[ntfy].start()

    def _listen(self, ntfy: Ntfy) -> None:
        """Hand each reply to the offers, for as long as there are any on this server."""
        breaks = 0
        while self._offers and ntfy is self._ntfy:
            try:
                for reply in ntfy.replies():
                    if breaks:
                        note_trouble(self._panel.env, ntfy.phone.fingerprint, "")
                        breaks, self._quiet_until = 0, 0.0
                    if not (self._offers and ntfy is self._ntfy):
                        return
                    for offer in self._offers:
                        offer.hear(reply)
            except NtfyError as error:
                if self._offers:
                    note_trouble(self._panel.env, ntfy.phone.fingerprint, str(error))
            time.sleep(_pause_after(breaks))
            breaks += 1


def _pause_after(failures: int) -> float:
    return _SECONDS_BEFORE_RETRIES[min(failures, len(_SECONDS_BEFORE_RETRIES) - 1)]
