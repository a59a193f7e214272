"""The rows that gh-monitor writes, and the one with which others ask it for a read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from hook_core.records._codec import Record, omitted, row

__all__ = [
    "PullHeardRow",
    "PullLinkedRow",
    "PullNoticedRow",
    "PullRow",
    "PullTone",
    "PullWakeRow",
    "PullWantedRow",
    "TargetRow",
    "pull_tone",
]

PullTone = Literal["good", "warn", "bad"]

_GOOD_IF_GREEN = ("ready", "merged")
_BAD = ("failing", "merged-failing", "conflict", "changes-requested", "closed")


def pull_tone(verdict: str, green: bool) -> PullTone:
    """How every view colours a verdict. `ready` and `merged` are good only with green checks."""
    if verdict in _BAD:
        return "bad"
    if green and verdict in _GOOD_IF_GREEN:
        return "good"
    return "warn"


@dataclass(frozen=True, kw_only=True)
class TargetRow(Record):
    """A row about a pull request, or about a pushed branch, which has no `url`."""

    url: str = omitted("")
    repo: str = omitted("")
    branch: str = omitted("")


@row("pr-noticed")
class PullNoticedRow(TargetRow):
    """The session pushed, or opened or merged a pull request."""

    action: str = ""
    """`push`, `open`, `merge` or `disarm`."""
    number: int = omitted(0)
    head_repo: str = omitted("")
    """Where a new pull request's branch lives."""
    sha: str = omitted("")
    pushed_at: float = omitted(0.0)
    replaced: str = omitted("")
    """The commit that the branch had before the push."""


@row("pr-linked")
class PullLinkedRow(TargetRow):
    """A pushed branch turned out to have a pull request."""

    head_repo: str = ""


@row("pr")
class PullRow(TargetRow):
    """What GitHub says now."""

    number: int = omitted(0)
    title: str = omitted("")
    head_repo: str = omitted("")
    base: str = omitted("")
    sha: str = omitted("")
    """The commit that `green` is about."""
    head: str = omitted("")
    verdict: str = ""
    green: bool = False
    why: str = ""
    next: str = ""
    auto_merge: bool | None = None
    settling: bool = False
    counts: Mapping[str, int] | None = None
    """How many checks have each outcome."""
    read_at: float = 0.0
    """When GitHub was asked. Sessions share their reads, so it may be well before `at`."""

    @property
    def is_finished(self) -> bool:
        """It was closed, or it was merged and its checks have ended without a failure."""
        is_running = self.settling or bool(self.counts and self.counts.get("running"))
        return self.verdict == "closed" or (self.verdict == "merged" and not is_running)

    @property
    def tone(self) -> PullTone:
        return pull_tone(self.verdict, self.green)


@row("pr-wake")
class PullWakeRow(TargetRow):
    """The session was woken with news."""

    about: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    """Names for the pieces of news, so that none is told twice."""


@row("pr-heard")
class PullHeardRow(TargetRow):
    """The comments were read."""

    discussion: str = ""
    """A digest of the discussion's state."""


@row("pr-wanted")
class PullWantedRow(Record):
    """Another package needs to know what GitHub says now. See `hook_core.monitoring`."""

    since: float = 0.0
    """The monitor answers with a `PullRow` for each target that it last read before this time."""
