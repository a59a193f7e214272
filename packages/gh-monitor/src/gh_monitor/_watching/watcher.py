"""One session's watch: which target to read when, what to record, and when to wake."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gh_monitor._facts import Facts, UnreadableError
from gh_monitor._github.discussion import read_comments, with_access
from gh_monitor._notes import leave_note, leave_note_once
from gh_monitor._report import as_row
from gh_monitor._settings import Settings
from gh_monitor._target import Target
from gh_monitor._verdict import Status, judge
from gh_monitor._watching import pace
from gh_monitor._watching.feed import Feed, SharedRead
from gh_monitor._watching.history import Followed, History
from gh_monitor._watching.message import PREFACE, Message
from gh_monitor._watching.news import News, digest, news_in, news_in_comments, unheard
from hook_core.ledger import Session
from hook_core.records import write
from hook_core.records.monitor import PullHeardRow, PullLinkedRow, PullRow, PullWakeRow

_ALWAYS_READ = 3
_RECENT = 600
"""At a Stop, a finished target beyond the latest few makes do with a read this many seconds old."""
_AFTER_A_PUSH = 5
"""Seconds from a push in the middle of a turn to the next read."""
_SECONDS_TO_LISTEN = 20
_ROOM = 4000
"""A wake takes in no further target once it has this many characters; the next Stop brings it."""


@dataclass(frozen=True, slots=True)
class _Plan:
    """When a target is to be read again, as decided at its last read."""

    read_at: float
    due: float
    touched_at: float


class _Wake(NamedTuple):
    """One target's part of a wake."""

    for_the_agent: str
    for_the_person: str


class Watcher:
    """Call `look` and then `wake` at each Stop, and whenever `due` has come."""

    def __init__(self, session: Session, feed: Feed, settings: Settings) -> None:
        self.session = session
        self.feed = feed
        self.settings = settings
        self.history = History(session)
        self._plans: dict[str, _Plan] = {}
        self._answered: dict[str, float] = {}
        """For each target, the last request for a fresh read that it was read for."""
        self._stopped_at = 0.0
        self._untold: dict[str, Status] = {}

    @property
    def due(self) -> float:
        """When there is next something to read; infinite when nothing is left to wait for."""
        return min(map(self._due, self.history.followed), default=math.inf)

    def look(self, *, stopped: bool = False, is_last: bool = False) -> None:
        """Read what is due and record each change. After a Stop, every target gets a row.

        `is_last` says that nobody will be there to answer a request for a fresher read.
        """
        if stopped:
            self._stopped_at = self.feed.clock()
        for followed in self._each_followed():
            if stopped or self._due(followed) <= self.feed.clock():
                is_asked = stopped or self._is_wanted(followed)
                if is_last:
                    read = self.feed.fresh(followed.target)
                else:
                    read = self._read(followed, stopped=stopped)
                self._record(followed, read, always=is_asked)

    def wake(self) -> str:
        """What the session should be woken with, if anything. It then counts as told."""
        wakes: list[_Wake] = []
        for followed in self.history.followed:
            status = self._untold.pop(followed.target.key, None)
            has_wakes_left = followed.wakes < self.settings.max_wakes
            has_room = sum(len(wake.for_the_agent) for wake in wakes) < _ROOM
            if status and has_wakes_left and has_room:
                wakes += filter(None, [self._wake_for(followed, status)])
        self.history.catch_up()
        if not wakes:
            return ""
        reasons = ", and ".join(wake.for_the_person for wake in wakes)
        leave_note(self.session, f"woke the session for {reasons}.")
        return "\n\n".join([PREFACE, *(wake.for_the_agent for wake in wakes)])

    def _each_followed(self) -> Iterator[Followed]:
        """Each target once. The list is asked for afresh, since a branch may turn into a pull."""
        done: set[str] = set()
        while True:
            self.history.catch_up()
            left = [each for each in self.history.followed if each.target.key not in done]
            if not left:
                return
            done.add(left[0].target.key)
            yield left[0]

    def _due(self, followed: Followed) -> float:
        plan = self._plans.get(followed.target.key)
        if plan is None or self._is_wanted(followed):
            return 0
        if plan.touched_at != followed.touched_at:
            return min(plan.due, followed.touched_at + _AFTER_A_PUSH)
        return plan.due

    def _is_wanted(self, followed: Followed) -> bool:
        """Whether another package waits for a later read than the last."""
        key, since = followed.target.key, self.history.wanted_since
        if self._answered.get(key) == since or self._is_long_finished(followed):
            return False
        return followed.row.read_at < since

    def _is_long_finished(self, followed: Followed) -> bool:
        latest = self.history.followed[:_ALWAYS_READ]
        return followed.row.is_finished and followed not in latest

    def _read(self, followed: Followed, *, stopped: bool) -> SharedRead:
        target, now = followed.target, self.feed.clock()
        plan = self._plans.get(target.key)
        if self._is_wanted(followed):
            self._answered[target.key] = self.history.wanted_since
            return self._spared_read(followed, self.history.wanted_since) or self.feed.fresh(target)
        if not stopped:
            return self.feed.newer(target, plan.read_at) if plan else self.feed.fresh(target)
        if self._is_long_finished(followed):
            return self.feed.newer(target, now - _RECENT)
        return self._spared_read(followed, now - pace.IN_DEBT) or self.feed.fresh(target)

    def _spared_read(self, followed: Followed, since: float) -> SharedRead | None:
        """A read from after `since` to make do with, if an early one would delay the next ones.

        Green is never taken on trust like this, nor a read from before the session's own push.
        """
        latest = self.feed.latest(followed.target)
        is_recent = latest.serves(followed.target) and latest.read_at >= since
        is_scarce = latest.spare(self.feed.clock()) <= pace.PLENTY
        return latest if followed.is_waiting and is_recent and is_scarce else None

    def _record(self, followed: Followed, read: SharedRead, *, always: bool) -> None:
        target = followed.target
        facts = read.facts(target)
        if isinstance(facts, Facts) and facts.belongs_to:
            self._link(followed, facts.belongs_to, read)
            return
        status = judge(target, facts, self.settings.grace_seconds, read.undecided_for)
        row = as_row(status, read.read_at)
        if always or _state(row) != _state(followed.row):
            write(self.session, row)
            self.history.catch_up()
        if status.problem and status.problem.is_lasting:
            leave_note_once(self.session, f"{target} cannot be followed. {row.why} {row.next}")
        self._untold[target.key] = status
        due = self._next_read(followed, status, read)
        self._plans[target.key] = _Plan(read.read_at, due, followed.touched_at)

    def _link(self, branch: Followed, pull: Target, read: SharedRead) -> None:
        """Stop reading a branch, and read its pull request next."""
        target = branch.target
        self._plans[target.key] = _Plan(read.read_at, math.inf, branch.touched_at)
        self._plans.pop(pull.key, None)
        row = PullLinkedRow(url=pull.url or "", branch=target.branch, head_repo=str(target.repo))
        write(self.session, row)

    def _next_read(self, followed: Followed, status: Status, read: SharedRead) -> float:
        now = self.feed.clock()
        quiet_for = now - max(followed.touched_at, followed.changed_at)
        if pace.is_over(status, quiet_for, read.failures, self.settings.grace_seconds):
            return math.inf
        wait = pace.interval(status, quiet_for, read.failures, read.spare(now))
        return max(read.read_at + wait, read.affordable_at, now + 1)

    def _wake_for(self, followed: Followed, status: Status) -> _Wake | None:
        target = status.target
        url, repo = target.url or "", str(target.repo)
        talk, heard = self._listen(followed, status)
        good_too = self.settings.wake_on_good_news and not talk
        news = news_in(status, followed, good_too=good_too) + talk
        wake = None
        if news:
            is_last = followed.wakes + 1 == self.settings.max_wakes
            message = Message(self.feed, status)
            wake = _Wake(message.text(news, last=is_last), message.headline(news))
            keys = tuple(key for each in news for key in each.keys)
            about = tuple(each.kind for each in news)
            row = PullWakeRow(url=url, repo=repo, branch=target.branch, about=about, keys=keys)
            # A wake that is not on record would come again after every Stop.
            if not write(self.session, row):
                return None
        if heard:
            mark = PullHeardRow(url=url, repo=repo, branch=target.branch, discussion=heard)
            write(self.session, mark)
        return wake

    def _listen(self, followed: Followed, status: Status) -> tuple[list[News], str]:
        """News in the comments, and the state of the discussion if it had to be read."""
        facts, pull, target = status.facts, status.pull, status.target
        if not facts or not pull or pull.state != "OPEN" or not pull.discussion:
            return [], ""
        state = digest(pull.discussion)
        if state == followed.heard:
            return [], ""
        is_idle = self.history.worked_at <= self._stopped_at
        idle_since = self._stopped_at if is_idle else None
        try:
            with self.feed.requests(target, _SECONDS_TO_LISTEN) as gh:
                new = unheard(read_comments(gh, target), facts, followed, idle_since)
                comments = with_access(gh, target.repo, new)
        except UnreadableError as error:
            will_fail_again = error.problem.kind == "refused"
            return [], state if will_fail_again else ""
        return news_in_comments(comments, self.settings), state


def _state(row: PullRow) -> tuple[object, ...]:
    """The fields whose change is worth a new row."""
    return row.url, row.verdict, row.green, row.sha, row.head, row.why, row.auto_merge
