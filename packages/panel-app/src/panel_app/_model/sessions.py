"""The sessions as rows. Every string here is safe to draw as plain text."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from hook_core.display import age, one_line, shorten
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.overview import (
    Need,
    Overview,
    ReportLine,
    State,
    Summary,
    mark_seen,
    pull_words,
    read_report,
    receipt_tone,
)
from panel_app._model.place import locate
from panel_app._model.prose import without_marks
from panel_app._model.tones import Tag

__all__ = ["CannotGo", "Group", "ReportLine", "SessionLine", "Sessions"]

_MOST_PULLS = 2
_LONGEST_WORDS = 200
_LONGEST_REPORT_LINE = 400


class CannotGo(Exception):
    """A session's terminal could not be brought up. The message says why."""


class Group(Enum):
    """The headings of the list, in its order."""

    NEEDS_YOU = "Needs you"
    WORKING = "Working"
    STOPPED = "Finished or idle"


@dataclass(frozen=True, slots=True)
class SessionLine:
    id: str
    folder: str
    """The project's path, which is not for showing."""
    group: Group
    title: str
    has_title: bool
    """False while the project's name stands in for one."""
    place: str
    since: float
    status: Tag
    """Its need, or else its state. The words are left out where the row says as much already."""
    words: str
    """What it needs, what it is doing, or what it last said."""
    receipt: Tag | None
    pulls: tuple[Tag, ...]
    can_be_seen: bool
    """It has a need that marking it as seen would end."""
    in_doubt: bool
    """Something about its work is not known to be good."""

    @property
    def needs_you(self) -> bool:
        return self.group == Group.NEEDS_YOU

    def where_and_when(self, now: float) -> str:
        return " · ".join(filter(None, (self.place, age(now - self.since))))


class Sessions:
    """Follows the ledgers. A row is worded again only when its session has changed."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._overview = Overview(env)
        self._known: dict[str, tuple[Summary, SessionLine]] = {}
        self._reported: Summary | None = None
        self._report: tuple[ReportLine, ...] = ()

    @property
    def summaries(self) -> list[Summary]:
        """What the last `read` was made from."""
        return [summary for summary, _ in self._known.values()]

    def read(self) -> tuple[SessionLine, ...]:
        """Those that need the person come first."""
        summaries = self._overview.read()
        self._known = {summary.id: (summary, self._line(summary)) for summary in summaries}
        return tuple(line for _, line in self._known.values())

    def report(self, session_id: str) -> tuple[ReportLine, ...]:
        """The report of a session that the last `read` gave. Empty for any other."""
        if session_id not in self._known:
            return ()
        summary, _ = self._known[session_id]
        if summary != self._reported:
            lines = read_report(Session.of(self._env, session_id)).lines()
            self._reported, self._report = summary, tuple(map(_shown, lines))
        return self._report

    def mark_seen(self, session_id: str) -> None:
        mark_seen(Session.of(self._env, session_id))

    def go_to(self, session_id: str) -> str:
        """Bring up its terminal, and say so in a sentence. Raises `CannotGo`."""
        from hook_core.focus import FocusError, focus_session  # Most panels never need it.

        if not session_id:
            raise CannotGo("This card does not say which session it comes from.")
        try:
            return focus_session(self._env, session_id)
        except FocusError as error:
            raise CannotGo(str(error)) from error

    def _line(self, summary: Summary) -> SessionLine:
        earlier, line = self._known.get(summary.id, (None, None))
        if line and earlier is summary:
            return line
        return session_line(summary, self._env.home)


def session_line(summary: Summary, home: Path) -> SessionLine:
    place = locate(summary.project, summary.project, home)
    receipt = None
    if summary.receipt and summary.receipt.line:
        receipt = Tag(one_line(summary.receipt.line), receipt_tone(summary.receipt))
    pulls = [Tag(one_line(pull_words(pull), 40), pull.tone) for pull in summary.pull_requests]
    return SessionLine(
        id=summary.id,
        folder=summary.project,
        group=_group(summary),
        title=one_line(summary.title, 80) or place.project,
        has_title=bool(summary.title),
        place=shorten(place.project, 24) if summary.title else shorten(place.branch, 24),
        since=summary.need_since if summary.needs else summary.since,
        status=Tag(_status(summary), summary.tone),
        words=one_line(_words(summary), _LONGEST_WORDS),
        receipt=receipt,
        pulls=tuple(pulls[-_MOST_PULLS:]),
        can_be_seen=summary.needs is not None and not summary.waiting,
        in_doubt=_is_in_doubt(summary, [receipt, *pulls] if receipt else pulls),
    )


def _group(summary: Summary) -> Group:
    if summary.needs:
        return Group.NEEDS_YOU
    return Group.WORKING if summary.state == State.WORKING else Group.STOPPED


def _status(summary: Summary) -> str:
    is_plain_to_see = summary.state == State.WORKING or summary.receipt is not None
    if is_plain_to_see and not summary.needs:
        return ""
    label = summary.label.capitalize()
    if summary.waiting and not any(wait.has_card for wait in summary.waiting):
        return f"{label} in its terminal"
    return label


def _words(summary: Summary) -> str:
    receipt_says_it = summary.receipt and summary.receipt.line == summary.need_detail
    if summary.needs == Need.ANSWER:
        return without_marks(summary.need_detail)
    if summary.needs and not receipt_says_it:
        return summary.need_detail
    return summary.activity or without_marks(summary.offer or summary.last_words)


def _is_in_doubt(summary: Summary, evidence: list[Tag]) -> bool:
    if summary.state == State.UNVERIFIED or summary.activity:
        return True
    return any(tag.tone not in ("good", "faint") for tag in evidence)


def _shown(line: ReportLine) -> ReportLine:
    return ReportLine(line.label, one_line(line.text, _LONGEST_REPORT_LINE), line.tone)
