"""The waiting cards, the focus and the answers. It knows no toolkit and no socket.

The server's threads add and withdraw; a face reads and answers.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from panel_app._model.card import Card
from panel_app._model.choices import Choices
from panel_app._wire.messages import PASS, Answer, Note, Request

GUARD_SECONDS = 0.35
_MOST_CARDS = 1000


class Action(Enum):
    ALLOW = auto()
    ALLOW_FOR_SESSION = auto()
    ALWAYS_ALLOW = auto()
    DENY = auto()
    ALWAYS_DENY = auto()
    SKIP = auto()


@dataclass(eq=False, slots=True)
class Entry:
    request: Request
    card: Card
    wake: Callable[[], None] = lambda: None
    """Called once `answer` is set."""
    answer: Answer | None = None
    note: Note | None = None
    message: str = ""
    """What the person has typed for this card so far."""
    unfolded: int = 0
    """How many times they have asked for more of its content."""
    choices: Choices = field(init=False)

    def __post_init__(self) -> None:
        self.choices = Choices(self.card.questions)

    def can(self, action: Action) -> bool:
        if action in (Action.ALWAYS_ALLOW, Action.ALLOW_FOR_SESSION):
            return bool(self.request.allow_rules) and not self.card.questions
        if action == Action.ALWAYS_DENY:
            return bool(self.request.deny_rules)
        return action != Action.ALLOW or self.choices.complete

    @property
    def on_enter(self) -> Action:
        return Action.DENY if self.message.strip() else Action.ALLOW

    def answer_for(self, action: Action) -> Answer:
        if action == Action.SKIP:
            return PASS
        if action in (Action.DENY, Action.ALWAYS_DENY):
            return Answer("deny", action == Action.ALWAYS_DENY, self.message.strip())
        return Answer(
            "allow",
            remember=action == Action.ALWAYS_ALLOW,
            for_session=action == Action.ALLOW_FOR_SESSION,
            answers=self.choices.answers(),
        )


@dataclass(frozen=True, slots=True)
class Decision:
    action: Action
    summary: str
    project: str
    at: float


@dataclass(frozen=True, slots=True)
class View:
    """The queue at one instant."""

    entries: tuple[Entry, ...]
    focused: Entry | None
    paused: bool
    recent: tuple[Decision, ...]
    """The latest first."""
    decisions: int
    arrivals: int

    @property
    def position(self) -> int:
        return self.entries.index(self.focused) if self.focused else 0

    def around_focus(self, room: int) -> range:
        """The positions to draw when there is room for so many cards."""
        first = max(0, min(self.position - (room - 1) // 2, len(self.entries) - room))
        return range(first, min(first + room, len(self.entries)))


class Queue:
    def __init__(
        self, changed: Callable[[], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._changed, self._clock = changed, clock
        self._lock = threading.RLock()
        self._entries: list[Entry] = []
        self._focused: Entry | None = None
        self._shown: tuple[Entry, float] | None = None
        self._paused = False
        self._recent: deque[Decision] = deque(maxlen=20)
        self._decisions = self._arrivals = 0

    def view(self) -> View:
        with self._lock:
            entries, recent = tuple(self._entries), tuple(self._recent)
            counts = self._decisions, self._arrivals
            return View(entries, self._focused, self._paused, recent, *counts)

    def add(self, entry: Entry) -> bool:
        """False when the prompt is left to the terminal. A new card never takes the focus."""
        with self._lock:
            if self._paused or len(self._entries) >= _MOST_CARDS:
                return False
            self._entries.append(entry)
            self._focused = self._focused or entry
            self._arrivals += 1
        self._changed()
        return True

    def annotate(self, entry: Entry, note: Note, *, unless_noted: bool = False) -> None:
        with self._lock:
            entry.note = (entry.note if unless_noted else None) or note
        self._changed()

    def withdraw(self, entry: Entry) -> None:
        with self._lock:
            if entry not in self._entries:
                return
            self._remove(entry)
        self._changed()

    def mark_shown(self, entry: Entry) -> None:
        """A face has just put this card, or its window, before the person: the guard starts."""
        self._shown = entry, self._clock()

    def answer(self, entry: Entry, action: Action) -> bool:
        """False when it was not taken. Only the card in focus can be answered, and not in its
        first moment there, when the key or the click was probably meant for something else."""
        if action == Action.ALWAYS_DENY and not entry.can(action):
            action = Action.DENY
        with self._lock:
            shown, since = self._shown or (None, 0.0)
            seen = shown is entry is self._focused and self._clock() - since >= GUARD_SECONDS
            if not (seen and entry.can(action)):
                return False
            self._settle(entry, entry.answer_for(action))
            self._decisions += 1
            card = entry.card
            self._recent.appendleft(Decision(action, card.summary, card.project, time.time()))
        self._changed()
        return True

    def focus(self, entry: Entry) -> None:
        with self._lock:
            if entry in self._entries:
                self._focused = entry
        self._changed()

    def move(self, step: int) -> None:
        view = self.view()
        if view.entries:
            self.focus(view.entries[(view.position + step) % len(view.entries)])

    def set_paused(self, paused: bool) -> None:
        """Pausing also hands the waiting prompts back to their terminals."""
        with self._lock:
            self._paused = paused
            for entry in list(self._entries) if paused else ():
                self._settle(entry, PASS)
        self._changed()

    def _settle(self, entry: Entry, answer: Answer) -> None:
        self._remove(entry)
        entry.answer = answer
        entry.wake()

    def _remove(self, entry: Entry) -> None:
        position = self._entries.index(entry)
        del self._entries[position]
        if entry is self._focused:
            rest = self._entries[position:] or self._entries[-1:]
            self._focused, self._shown = rest[0] if rest else None, None
