"""One session's watch: which target to read when, what to record, and when to wake."""

import contextlib
import math
from dataclasses import dataclass

from gh_monitor._facts import Facts, UnreadableError
from gh_monitor._github.reader import read_comments
from gh_monitor._handlers import NOTE_FILE
from gh_monitor._report import summary
from gh_monitor._settings import Settings
from gh_monitor._target import Target
from gh_monitor._verdict import Status, judge
from gh_monitor._watching import pace
from gh_monitor._watching.feed import Entry, Feed
from gh_monitor._watching.history import Followed, History
from gh_monitor._watching.message import PREFACE, Message
from gh_monitor._watching.news import News, digest, news_in, news_in_comments
from hook_core.ledger import Session

_STATE = ("url", "verdict", "green", "sha", "head", "why", "auto_merge")
_ALWAYS_READ = 3
_RECENT = 600
"""At a Stop, a finished target beyond the latest few makes do with a read this many seconds old."""
_ROOM = 4000
"""A wake takes in no further target once it has this many characters; the next Stop brings it."""


@dataclass(frozen=True, slots=True)
class _Plan:
    read_at: float
    due: float
    touched_at: float


class Watcher:
    def __init__(self, session: Session, feed: Feed, settings: Settings) -> None:
        self.session, self.feed, self.settings = session, feed, settings
        self.history = History(session)
        self._plans: dict[str, _Plan] = {}
        self._stopped_at = 0.0
        self._untold: dict[str, Status] = {}

    @property
    def due(self) -> float:
        """When there is next something to read; infinite when nothing is left to wait for."""
        return min(map(self._due, self.history.followed), default=math.inf)

    def look(self, *, stopped: bool = False, claimed: bool = False) -> None:
        """Read what is due and record each change. After a Stop, every target gets a row.

        `claimed` says that the turn's ending may need the very latest facts.
        """
        urgent = claimed or self.settings.ci_required
        self.history.catch_up()
        self._stopped_at = self.feed.clock() if stopped else self._stopped_at
        done: set[str] = set()
        # One at a time, because a branch may turn into a pull request on the way.
        while followed := next(
            (f for f in self.history.followed if f.target.key not in done), None
        ):
            done.add(followed.target.key)
            if stopped or self._due(followed) <= self.feed.clock():
                old = len(done) > _ALWAYS_READ
                entry = self._read(followed, stopped=stopped, urgent=urgent, old=old)
                self._record(followed, entry, stopped=stopped)
                self.history.catch_up()

    def wake(self) -> str:
        """What the session should be woken with, if anything. It then counts as told."""
        texts: list[str] = []
        for followed in self.history.followed:
            status = self._untold.pop(followed.target.key, None)
            room = followed.wakes < self.settings.max_wakes and sum(map(len, texts)) < _ROOM
            if status and room and (text := self._wake_for(followed, status)):
                texts.append(text)
        self.history.catch_up()
        return "\n\n".join([PREFACE, *texts]) if texts else ""

    def note(self, text: str) -> None:
        """Leave the user a line, once, for the next Stop to show."""
        if self.session.first_time(f"gh-monitor {text}"):
            path = self.session.folder / NOTE_FILE
            with contextlib.suppress(OSError):
                path.touch(0o600)
                with path.open("a", encoding="utf-8", errors="replace") as file:
                    file.write(f"gh-monitor: {text}\n")

    def _due(self, followed: Followed) -> float:
        plan = self._plans.get(followed.target.key)
        if plan and plan.touched_at != followed.touched_at:
            return min(plan.due, followed.touched_at + 5)
        return plan.due if plan else 0

    def _read(self, followed: Followed, *, stopped: bool, urgent: bool, old: bool) -> Entry:
        target, plan = followed.target, self._plans.get(followed.target.key)
        if stopped and old and followed.row.get("verdict") in ("merged", "closed"):
            return self.feed.newer(target, self.feed.clock() - _RECENT)
        if stopped and not urgent and followed.is_waiting:
            # An early read would be paid for by a longer wait between the next ones.
            return self.feed.newer(target, self.feed.clock() - pace.RUNNING)
        if stopped or not plan:
            return self.feed.fresh(target)
        return self.feed.newer(target, plan.read_at)

    def _record(self, followed: Followed, entry: Entry, *, stopped: bool) -> None:
        target = followed.target
        facts = entry.facts(target)
        if isinstance(facts, Facts) and (pull := facts.belongs_to):
            link = {"url": pull.url, "branch": target.branch, "head_repo": str(target.repo)}
            self._plans[target.key] = _Plan(entry.read_at, math.inf, followed.touched_at)
            self._plans.pop(pull.key, None)
            self.session.append("pr-linked", **link)
            return
        status = judge(target, facts, self.settings.grace_seconds, entry.undecided_for)
        fields = summary(status)
        if stopped or any(fields[key] != followed.row.get(key) for key in _STATE):
            self.session.append("pr", **fields, read_at=round(entry.read_at, 3))
            self.history.catch_up()
        if status.problem and status.problem.kind in ("setup", "refused"):
            self.note(f"{target} cannot be followed. {fields['why']} {fields['next']}")
        self._untold[target.key] = status
        due = self._next_read(followed, status, entry)
        self._plans[target.key] = _Plan(entry.read_at, due, followed.touched_at)

    def _next_read(self, followed: Followed, status: Status, entry: Entry) -> float:
        now = self.feed.clock()
        quiet_for = now - max(followed.touched_at, followed.changed_at)
        if pace.is_over(status, quiet_for, entry.failures, self.settings.grace_seconds):
            return math.inf
        wait = pace.interval(status, quiet_for, entry.failures, entry.spare(now))
        return max(entry.read_at + wait, entry.affordable_at, now + 1)

    def _wake_for(self, followed: Followed, status: Status) -> str:
        news = news_in(status, followed, good_too=self.settings.wake_on_good_news)
        talk, heard = self._listen(followed, status)
        text = ""
        if news := [each for each in news if not (talk and each.kind == "good")] + talk:
            last = followed.wakes + 1 == self.settings.max_wakes
            text = Message(self.feed, status).text(news, last=last)
            keys, about = [key for each in news for key in each.keys], [each.kind for each in news]
            # A wake that is not on record would come again after every Stop.
            if not self.session.append("pr-wake", **_name(status.target), about=about, keys=keys):
                return ""
        if heard:
            self.session.append("pr-heard", **_name(status.target), discussion=heard)
        return text

    def _listen(self, followed: Followed, status: Status) -> tuple[list[News], str]:
        """New review comments, and the state of the discussion if it had to be read."""
        facts, pull = status.facts, status.pull
        if not facts or not pull or pull.state != "OPEN" or not pull.discussion:
            return [], ""
        if (state := digest(pull.discussion)) == followed.heard:
            return [], ""
        try:
            with self.feed.requests(status.target, 10) as gh:
                comments = read_comments(gh, status.target)
        except UnreadableError as error:
            return [], state if error.problem.kind == "refused" else ""
        idle_since = self._stopped_at if self.history.worked_at <= self._stopped_at else None
        return news_in_comments(comments, facts, followed, idle_since), state


def _name(target: Target) -> dict[str, object]:
    return {"url": target.url, "repo": str(target.repo), "branch": target.branch or None}
