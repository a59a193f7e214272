"""`gh-monitor watch`: polling for a person or a script until a goal is reached or lost."""

import time
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum, StrEnum

from gh_monitor._facts import Facts, Problem
from gh_monitor._target import Target
from gh_monitor._verdict import Status, judge
from gh_monitor._watching import pace
from gh_monitor._watching.feed import Feed

_TRIES_AT_FIRST = 3
_SECONDS_AT_FIRST = 10
_TRIES_LATER = 6
_NEVER_MERGED = ("merged-failing", "closed", "conflict", "changes-requested", "failing")
"""Verdicts after which a proven merge needs someone's work."""


class Goal(StrEnum):
    GREEN = "green"
    MERGED = "merged"


class Exit(IntEnum):
    """The command's exit status. 2 is a mistake on the command line."""

    REACHED = 0
    FAILED = 1
    TIMED_OUT = 3
    UNREADABLE = 4


def ending(status: Status, goal: Goal) -> Exit | None:
    """How the wait ends on this status; None while it is worth waiting. Pure."""
    return _green_ending(status) if goal is Goal.GREEN else _merged_ending(status)


def _green_ending(status: Status) -> Exit | None:
    if status.green:
        return Exit.REACHED
    is_stuck = bool(status.tally.failing) or status.verdict in ("closed", "conflict")
    return Exit.FAILED if is_stuck or _no_check_to_come(status) else None


def _merged_ending(status: Status) -> Exit | None:
    if status.verdict == "merged":
        return Exit.REACHED if _no_check_to_come(status) else None
    failing = status.tally.failing
    is_armed = status.pull is not None and status.pull.armed_at is not None
    if status.verdict == "failing" and failing and is_armed:
        # Auto-merge does not wait for an optional check.
        return Exit.FAILED if any(check.required for check in failing) else None
    is_plain_branch = status.landed and not status.problem
    return Exit.FAILED if status.verdict in _NEVER_MERGED or is_plain_branch else None


def _no_check_to_come(status: Status) -> bool:
    return status.tally.settled and not status.tally.having("held") and not status.problem


def _gives_up(problem: Problem, failures: int, *, has_read: bool, waited: float) -> bool:
    """A target that was never read gets a few quick tries. One that was gets more patience."""
    if has_read:
        return problem.is_lasting or failures >= _TRIES_LATER
    has_tried_enough = failures >= _TRIES_AT_FIRST or waited > _SECONDS_AT_FIRST
    return problem.kind != "passing" or has_tried_enough


def wait_until(
    goal: Goal,
    target: Target,
    feed: Feed,
    *,
    grace: float,
    seconds: float,
    show: Callable[[Status], None],
    sleep: Callable[[float], None] = time.sleep,
) -> tuple[Exit, Status]:
    """Poll for at most `seconds`, and `show` each status. Returns how it ended, and the last."""
    started = feed.clock()
    deadline = started + seconds
    failures = 0
    has_read = False
    read = feed.fresh(target, asked=True)
    while True:
        facts = read.facts(target)
        if isinstance(facts, Facts) and facts.belongs_to:
            target = replace(facts.belongs_to, push=target.push)
            read = feed.fresh(target, asked=True)
            continue
        status = judge(target, facts, grace, read.undecided_for)
        show(status)
        if status.pull:
            target = target.seen_at(status.pull.head)
        if (code := ending(status, goal)) is not None:
            return code, status

        now, problem = feed.clock(), status.problem
        failures = failures + 1 if problem else 0
        has_read = has_read or not problem
        if problem and _gives_up(problem, failures, has_read=has_read, waited=now - started):
            return Exit.UNREADABLE, status
        if now >= deadline:
            is_unknown = problem or status.verdict == "unknown"
            return Exit.UNREADABLE if is_unknown else Exit.TIMED_OUT, status

        wait = pace.interval(status, now - started, failures, read.spare(now))
        due = max(read.read_at + wait, read.affordable_at) if has_read else now + failures
        sleep(max(min(due, deadline) - now, 0.1))
        must_read = feed.clock() >= deadline or not has_read
        read = feed.fresh(target) if must_read else feed.newer(target, read.read_at)
