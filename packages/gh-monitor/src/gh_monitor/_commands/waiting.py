"""`gh-monitor watch`: polling for a person or a script until a goal is reached or lost."""

import time
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum, StrEnum

from gh_monitor._facts import Facts
from gh_monitor._target import Target, same_commit
from gh_monitor._verdict import Status, judge
from gh_monitor._watching import pace
from gh_monitor._watching.feed import Feed

_TRIES_AT_FIRST = 3
_TRIES_LATER = 6


class Goal(StrEnum):
    GREEN = "green"
    MERGED = "merged"


class Exit(IntEnum):
    """2 is a mistake on the command line."""

    REACHED = 0
    FAILED = 1
    TIMED_OUT = 3
    UNREADABLE = 4


def ending(status: Status, goal: Goal) -> Exit | None:
    """None while it is worth waiting. Pure."""
    checks, pull = status.tally, status.pull
    nothing_to_come = checks.settled and not checks.having("held") and not status.problem
    if goal is Goal.GREEN:
        if status.green:
            return Exit.REACHED
        lost = checks.failing or status.verdict in ("closed", "conflict") or nothing_to_come
        return Exit.FAILED if lost else None
    if status.verdict == "merged":
        return Exit.REACHED if nothing_to_come else None
    if status.verdict == "failing" and pull and pull.armed_at is not None and checks.failing:
        # Auto-merge does not wait for an optional check.
        return Exit.FAILED if any(check.required for check in checks.failing) else None
    lost = status.verdict in (
        "merged-failing",
        "closed",
        "conflict",
        "changes-requested",
        "failing",
    )
    return Exit.FAILED if lost or (status.landed and not status.problem) else None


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
    started, failures, has_read = feed.clock(), 0, False
    deadline = started + seconds
    entry = feed.fresh(target, asked=True)
    while True:
        facts = entry.facts(target)
        if isinstance(facts, Facts) and facts.belongs_to:
            target = replace(facts.belongs_to, push=target.push)
            entry = feed.fresh(target, asked=True)
            continue
        show(status := judge(target, facts, grace, entry.undecided_for))
        if status.pull and target.push and same_commit(status.pull.head, target.push.sha):
            target = replace(target, push=replace(target.push, arrived=True))
        if (code := ending(status, goal)) is not None:
            return code, status
        now, problem = feed.clock(), status.problem
        failures, has_read = failures + 1 if problem else 0, has_read or not problem
        wait = pace.interval(status, now - started, failures, entry.spare(now))
        due = max(entry.read_at + wait, entry.affordable_at)
        if problem and not has_read:
            due = now + failures
            if problem.kind != "passing" or failures >= _TRIES_AT_FIRST or now - started > 10:
                return Exit.UNREADABLE, status
        elif problem and (problem.kind in ("setup", "refused") or failures >= _TRIES_LATER):
            return Exit.UNREADABLE, status
        if now >= deadline:
            return (
                Exit.UNREADABLE if status.verdict == "unknown" or problem else Exit.TIMED_OUT,
                status,
            )
        sleep(max(min(due, deadline) - now, 0.1))
        last = feed.clock() >= deadline or not has_read
        entry = feed.fresh(target) if last else feed.newer(target, entry.read_at)
