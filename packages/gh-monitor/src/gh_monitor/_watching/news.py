"""What in a status the agent can act on, and whether it has heard it already. Pure."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from gh_monitor._checks import Check
from gh_monitor._facts import Comment, Facts, MergeEvent, Pull
from gh_monitor._settings import Settings
from gh_monitor._verdict import Status, conflicts, ejection
from gh_monitor._watching.history import Followed

_SLACK = 5
"""Seconds by which two clocks, and a call's end and its row, may differ."""


@dataclass(frozen=True, slots=True)
class News:
    """One thing to wake a session for."""

    kind: Literal["checks", "conflict", "review", "comments", "ejected", "disarmed", "good"]
    keys: tuple[str, ...]
    """It is old news when any of these has been told."""
    checks: Sequence[Check] = ()
    comments: Sequence[Comment] = ()
    event: MergeEvent | None = None
    author: str = ""


def digest(*parts: object) -> str:
    """A short key, which is stored: the same parts must give the same key in every version."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def news_in(status: Status, followed: Followed, *, good_too: bool) -> list[News]:
    """What the checks and the state of a target hold that the session has not been told."""
    facts = status.facts
    found = []
    if not facts or status.stale or status.verdict == "closed":
        return []
    if failing := _worth_fixing(status):
        # A second failure beside a told one is no news; a failed re-run has a new id, and is.
        keys = tuple(digest(status.sha, check.run.id or check.name) for check in failing)
        found.append(News("checks", keys, checks=failing))
    if facts.pull and facts.pull.state == "OPEN" and not facts.pull.queue_state:
        found += _setbacks(facts, facts.pull, followed)
    is_all_well = status.green and not found and status.verdict != "changes-requested"
    if good_too and is_all_well:
        found.append(News("good", (digest("good", status.sha, status.verdict == "merged"),)))
    return [news for news in found if followed.told.isdisjoint(news.keys)]


def unheard(
    comments: Sequence[Comment], facts: Facts, followed: Followed, idle_since: float | None
) -> list[Comment]:
    """The comments that were made since the session took part, and that it has not been told.

    The agent writes under the user's name, so a comment in that name counts only if it was made
    while the session was idle. `idle_since` is None while it works.
    """

    def is_new(comment: Comment) -> bool:
        at = comment.at - facts.skew
        if comment.own:
            return idle_since is not None and at > idle_since + _SLACK
        return at > followed.since - _SLACK

    return [each for each in comments if is_new(each) and digest(each.id) not in followed.told]


def news_in_comments(comments: Sequence[Comment], settings: Settings) -> list[News]:
    """Only people with write access, and the bots that the user names, wake anybody."""
    trusted = [
        each
        for each in comments
        if (settings.listens_to(each.author) if each.by_bot else each.can_write)
    ]
    if not trusted:
        return []
    return [News("comments", tuple(digest(each.id) for each in trusted), comments=trusted)]


def _worth_fixing(status: Status) -> Sequence[Check]:
    if status.verdict == "queued":
        return ()
    # On a shared branch, the next push commonly cancels this commit's run.
    return status.tally.having("failed") if status.landed else status.tally.failing


def _setbacks(facts: Facts, pull: Pull, followed: Followed) -> Iterator[News]:
    if conflicts(pull):
        yield News("conflict", (digest("conflict", pull.head),))
    for review in pull.reviews:
        # An objection to a commit from before the session's work is what it was answering.
        current = review.sha in ("", pull.head) or review.at - facts.skew > followed.since
        if review.state == "CHANGES_REQUESTED" and current:
            yield News("review", (digest("review", review.id),), author=review.author)
    if left := ejection(facts):
        yield News("ejected", (digest(left.id),), event=left)
    elif disarming := _disarming(facts, pull, followed):
        yield News("disarmed", (digest(disarming.id),), event=disarming)


def _disarming(facts: Facts, pull: Pull, followed: Followed) -> MergeEvent | None:
    """The event that switched auto-merge off under the session, unless the session did it."""
    if pull.armed_at is not None or not pull.merge_events:
        return None
    last = pull.merge_events[-1]
    at = last.at - facts.skew
    is_recent = followed.was_armed or at > followed.since - _SLACK
    is_own = at <= followed.disarmed_at + _SLACK
    if last.kind == "AutoMergeDisabledEvent" and is_recent and not is_own:
        return last
    return None
