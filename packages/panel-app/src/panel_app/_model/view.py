"""The view model: everything that a face draws, at one instant."""

from collections.abc import Sequence
from dataclasses import dataclass

from hook_core.display import age, counted
from panel_app._model.card import Purpose
from panel_app._model.entry import Action, Entry
from panel_app._model.queue import Decision, QueueView
from panel_app._model.sessions import Group, ReportLine, SessionLine
from panel_app._model.settings import Switch, SwitchGroup
from panel_app._model.tones import Tag, Tone

_DONE = {
    Action.ALLOW: Tag("Allowed", "good"),
    Action.CONFIRM: Tag("Allowed", "good"),
    Action.ALLOW_FOR_SESSION: Tag("For session", "good"),
    Action.ALWAYS_ALLOW: Tag("Always", "good"),
    Action.DENY: Tag("Denied", "bad"),
    Action.ALWAYS_DENY: Tag("Never", "bad"),
    Action.SKIP: Tag("Skipped", "faint"),
}


@dataclass(frozen=True, slots=True)
class Headline:
    """The top line, which the icon repeats."""

    count: int
    """How many sessions need the person."""
    title: str
    remark: str
    tone: Tone


@dataclass(frozen=True, slots=True)
class Cursor:
    """What the keys act on. With no session and no switch, it is the card in focus."""

    session: str = ""
    opened: str = ""
    """The session whose row shows its report."""
    switch: int | None = None
    """The position on the page of settings, while that is open."""


@dataclass(frozen=True, slots=True)
class Hint:
    key: str
    """Named as `keys.press` takes it."""
    does: str


@dataclass(frozen=True, slots=True)
class RecentLine:
    """An answer that was given in this panel."""

    answer: Tag
    summary: str
    where_and_when: str


@dataclass(frozen=True, slots=True)
class View:
    headline: Headline
    queue: QueueView
    sessions: tuple[SessionLine, ...]
    """Those that need the person first."""
    cursor: Cursor
    report: tuple[ReportLine, ...]
    """Of the session that is opened."""
    settings: tuple[SwitchGroup, ...]
    """Empty unless that page is open, in place of the cards and the sessions."""
    recent: tuple[RecentLine, ...]
    notice: Tag | None
    """Something that went wrong, or that the person has just asked about."""

    @property
    def card(self) -> Entry | None:
        """The card that is drawn in full."""
        return None if self.settings else self.queue.focused

    @property
    def card_has_keys(self) -> bool:
        return self.card is not None and not self.cursor.session

    @property
    def selected(self) -> SessionLine | None:
        return self.session(self.cursor.session)

    @property
    def switches(self) -> list[Switch]:
        return [switch for group in self.settings for switch in group.switches]

    @property
    def selected_switch(self) -> Switch | None:
        switches = self.switches
        return switches[min(self.cursor.switch or 0, len(switches) - 1)] if switches else None

    @property
    def card_position(self) -> str:
        """Such as `2 of 5`. Empty unless there are several cards to move among."""
        cards = len(self.queue.entries)
        return f"{self.queue.position + 1} of {cards}" if self.card and cards > 1 else ""

    @property
    def groups(self) -> dict[Group, list[SessionLine]]:
        found: dict[Group, list[SessionLine]] = {}
        for session in self.sessions:
            found.setdefault(session.group, []).append(session)
        return found

    def session(self, session_id: str) -> SessionLine | None:
        return next((session for session in self.sessions if session.id == session_id), None)

    def title_of(self, entry: Entry) -> str:
        """The title of the session that a card comes from. Empty while that is not known."""
        session = self.session(entry.request.session_id)
        return session.title if session and session.has_title else ""

    @property
    def placard(self) -> tuple[str, str] | None:
        """A heading and a sentence that stand in the cards' place."""
        if self.settings:
            return None
        if self.queue.paused:
            return "The panel is paused", "Claude Code asks in its own terminal until you resume."
        if not self.sessions and not self.queue.entries:
            return "No session is running", "Start Claude Code, and its session appears here."
        return None

    @property
    def hints(self) -> list[Hint]:
        """The keys that no button on show names."""
        if self.settings:
            return [Hint("up down", "move"), Hint("space", "switch"), Hint("escape", "back")]
        if session := self.selected:
            hints = [Hint("up down", "move"), Hint("enter", "report"), Hint("g", "terminal")]
            if session.can_be_seen:
                hints.append(Hint("s", "seen"))
            if self.queue.entries:
                hints.append(Hint("escape", "cards"))
            return hints
        if self.card and self.sessions:
            return [Hint("ctrl+l", "sessions"), Hint("ctrl+g", "its terminal")]
        if self.sessions:
            return [Hint("up down", "choose a session")]
        return []


def headline(queue: QueueView, sessions: Sequence[SessionLine] | None) -> Headline:
    """What to say of it all. `sessions` is None while they have not been read."""
    known = sessions or ()
    count = _count_needs(queue, known)
    remark = _remark(queue, known)
    if count:
        title = "1 needs you" if count == 1 else f"{count} need you"
        return Headline(count, title, remark, _most_urgent_tone(queue, known))
    if sessions is None:
        return Headline(0, "Reading the sessions", remark, "faint")
    if remark:
        return Headline(0, "Nothing needs you", remark, "faint")
    return Headline(0, "All clear", "", "good")


def more_cards(number: int) -> str:
    """For the cards that there is no room to draw."""
    return f"and {counted(number, 'more card')}"


def recent_line(decision: Decision, now: float) -> RecentLine:
    where_and_when = f"{decision.project} · {age(now - decision.at)}"
    answer = _DONE[decision.action]
    if decision.purpose == Purpose.QUESTIONS and decision.action.allows:
        answer = Tag("Answered", "good")
    return RecentLine(answer, decision.summary, where_and_when)


def _count_needs(queue: QueueView, sessions: Sequence[SessionLine]) -> int:
    """A session counts once, however many cards it has. A card of no session counts by itself."""
    needing = {session.id for session in sessions if session.needs_you}
    with_cards = {entry.request.session_id or entry for entry in queue.entries}
    return len(needing | with_cards)


def _most_urgent_tone(queue: QueueView, sessions: Sequence[SessionLine]) -> Tone:
    if queue.entries:
        return "accent"
    return next(session.status.tone for session in sessions if session.needs_you)


def _remark(queue: QueueView, sessions: Sequence[SessionLine]) -> str:
    """What keeps it from being all clear, besides the needs."""
    working = sum(session.group == Group.WORKING for session in sessions)
    in_doubt = sum(session.group == Group.STOPPED and session.in_doubt for session in sessions)
    parts = []
    if queue.paused:
        parts.append("paused")
    if working:
        parts.append(f"{working} working")
    if in_doubt:
        parts.append(f"{in_doubt} to check")
    return " · ".join(parts)
