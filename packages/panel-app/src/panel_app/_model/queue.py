"""The waiting cards, the focus and the answers. It knows no toolkit and no socket.

The server's threads add and withdraw; a face reads and answers.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from panel_app._model.card import Purpose
from panel_app._model.entry import Action, Entry
from panel_app._wire.messages import PASS, Answer, Note, Request

GUARD_SECONDS = 0.35
"""How long a card that has just come before the person ignores answers."""
_MOST_CARDS = 1000
_MOST_RECENT = 3


@dataclass(frozen=True, slots=True)
class Decision:
    """An answer that was given in this panel."""

    action: Action
    purpose: Purpose
    summary: str
    project: str
    at: float


@dataclass(frozen=True, slots=True)
class QueueView:
    """The queue at one instant."""

    entries: tuple[Entry, ...]
    focused: Entry | None
    paused: bool
    recent: tuple[Decision, ...]
    """The latest first."""
    decisions: int
    """How many cards have been answered since the start."""
    arrivals: int
    """How many have come since the start."""

    @property
    def position(self) -> int:
        return self.entries.index(self.focused) if self.focused else 0

    def around_focus(self, room: int) -> range:
        """The positions to draw when there is room for so many cards."""
        centred = self.position - (room - 1) // 2
        first = max(0, min(centred, len(self.entries) - room))
        return range(first, min(first + room, len(self.entries)))


class Queue:
    def __init__(
        self, changed: Callable[[], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._changed = changed
        self._clock = clock
        self._lock = threading.RLock()
        self._entries: list[Entry] = []
        self._focused: Entry | None = None
        self._shown: Entry | None = None
        self._shown_at = 0.0
        self._paused = False
        self._recent: deque[Decision] = deque(maxlen=_MOST_RECENT)
        self._decisions = 0
        self._arrivals = 0

    def view(self) -> QueueView:
        with self._lock:
            return QueueView(
                entries=tuple(self._entries),
                focused=self._focused,
                paused=self._paused,
                recent=tuple(self._recent),
                decisions=self._decisions,
                arrivals=self._arrivals,
            )

    def add(self, entry: Entry) -> bool:
        """Queue a card, which never takes the focus from another. False if it was turned away."""
        with self._lock:
            if self._paused or len(self._entries) >= _MOST_CARDS:
                return False
            if entry.awaits_hook and self._of_same_call(entry.request):
                return False  # The hook was quicker than its announcement.
            self._entries.append(entry)
            self._focused = self._focused or entry
            self._arrivals += 1
        self._changed()
        return True

    def adopt(self, request: Request, wake: Callable[[], None]) -> Entry | None:
        """Give a hook the card that was announced for it, if that says just what the hook would."""
        with self._lock:
            announced = [entry for entry in self._of_same_call(request) if entry.awaits_hook]
            if not announced:
                return None
            entry = announced[0]
            if entry.request != request:
                self._settle(entry, PASS)
                return None
            release_announcer, entry.wake = entry.wake, wake
            entry.awaits_hook = False
        release_announcer()
        return entry

    def withdraw_unless_adopted(self, entry: Entry) -> None:
        with self._lock:
            if entry.awaits_hook:
                self.withdraw(entry)

    def annotate(self, entry: Entry, note: Note) -> None:
        with self._lock:
            entry.annotate(note)
        self._changed()

    def withdraw(self, entry: Entry) -> None:
        with self._lock:
            if entry not in self._entries:
                return
            self._remove(entry)
        self._changed()

    def mark_shown(self, entry: Entry) -> None:
        """Start the guard: this card, or its window, has just been put before the person."""
        with self._lock:
            self._shown = entry
            self._shown_at = self._clock()

    def has_been_seen(self, entry: Entry) -> bool:
        """Whether the card is in focus and past its guard.

        In a card's first moment there, a key or a click was probably meant for something else.
        """
        with self._lock:
            is_on_show = entry is self._focused and entry is self._shown
            return is_on_show and self._clock() - self._shown_at >= GUARD_SECONDS

    def answer(self, entry: Entry, action: Action) -> bool:
        """Act on a card as the person has asked. True if that has answered it."""
        if action == Action.ALWAYS_DENY and not entry.can(action):
            action = Action.DENY
        with self._lock:
            risk_is_unknown = action.allows and entry.awaits_note
            if risk_is_unknown or entry.awaits_hook:
                return False
            if not (self.has_been_seen(entry) and entry.can(action)):
                return False
            if action == Action.ALLOW and entry.high_risk:
                entry.confirming = True
            else:
                self._decide(entry, action, entry.answer_for(action))
        self._changed()
        return entry.answer is not None

    def answer_from_phone(self, entry: Entry, *, allows: bool) -> None:
        """Answer a card once, unless it has been answered. A phone never allows a High risk."""
        with self._lock:
            may_be_allowed = not (entry.high_risk or entry.awaits_note)
            if entry not in self._entries or entry.awaits_hook or (allows and not may_be_allowed):
                return
            action = Action.ALLOW if allows else Action.DENY
            self._decide(entry, action, Answer("allow" if allows else "deny", by_phone=True))
        self._changed()

    def focus(self, entry: Entry) -> None:
        with self._lock:
            if entry in self._entries:
                if self._focused and self._focused is not entry:
                    self._focused.confirming = False
                self._focused = entry
        self._changed()

    def move(self, step: int) -> None:
        """Focus the next or the previous card, going round at the ends."""
        view = self.view()
        if view.entries:
            self.focus(view.entries[(view.position + step) % len(view.entries)])

    def toggle_pause(self) -> None:
        self.set_paused(not self._paused)

    def set_paused(self, paused: bool) -> None:
        """Pause or resume. Pausing hands the waiting prompts back to their terminals."""
        with self._lock:
            self._paused = paused
            if paused:
                for entry in list(self._entries):
                    self._settle(entry, PASS)
        self._changed()

    def _of_same_call(self, request: Request) -> list[Entry]:
        return [entry for entry in self._entries if entry.request.is_same_call(request)]

    def _decide(self, entry: Entry, action: Action, answer: Answer) -> None:
        self._settle(entry, answer)
        self._decisions += 1
        card = entry.card
        decision = Decision(action, card.purpose, card.summary, card.place.project, time.time())
        self._recent.appendleft(decision)

    def _settle(self, entry: Entry, answer: Answer) -> None:
        self._remove(entry)
        entry.answer = answer
        entry.wake()

    def _remove(self, entry: Entry) -> None:
        position = self._entries.index(entry)
        del self._entries[position]
        if entry is not self._focused:
            return
        self._focused = self._shown = None
        if self._entries:
            self._focused = self._entries[min(position, len(self._entries) - 1)]
