"""When to read again. Pure.

A target's requests are paid from one allowance, which every session shares. It gains a request
every `REFILL` seconds and holds `BURST`, so an hour has room for 3600 / REFILL + BURST = 150.
"""

import re

from gh_monitor._verdict import Status, undecided

REFILL = 3600 / 140
BURST = 10
RUNNING = 26
"""Seconds between reads while checks run."""

_QUICKEST = 5
_WAIT_FOR_FIRST_CHECK = 300
_TRIES_WHEN_REFUSED = 5
_ABOUT_GITHUB = re.compile(
    r"(?i)(?<![a-z])(?:ci(?![a-z])|pr(?![a-z])|github|pipeline|workflow|merged)"
)


def may_claim(ending: str) -> bool:
    """Whether the gate might find a claim about CI or a merge in it. Errs towards yes."""
    return bool(_ABOUT_GITHUB.search(ending))


def interval(status: Status, quiet_for: float, failures: int, spare: float) -> float:
    """Seconds from one read to the next.

    `quiet_for` is the time since the last push, merge or change of verdict, `failures` counts the
    failed reads in a row, and `spare` is what is left of the allowance.
    """
    if status.problem:
        first, last = (10, 120) if status.problem.kind == "passing" else (60, 900)
        return max(min(first << min(max(failures - 1, 0), 8), last), status.problem.wait)
    if _is_moving(status):
        return min(max(quiet_for, _QUICKEST), RUNNING) if spare > BURST / 2 else RUNNING
    return min(max(quiet_for / 10, RUNNING), 300)


def is_over(status: Status, quiet_for: float, failures: int, grace: float) -> bool:
    """Whether polling can stop. The session's next Stop reads the target once more all the same."""
    if status.problem:
        return status.problem.kind in ("setup", "refused") and failures >= _TRIES_WHEN_REFUSED
    if status.verdict == "closed" or (status.verdict == "unknown" and status.landed):
        return True
    checks = status.tally
    if not status.facts or not status.landed or not checks.settled or checks.having("held"):
        return False
    if not checks.checks:
        return quiet_for > _WAIT_FOR_FIRST_CHECK
    # One workflow's end may start another, such as a deployment.
    return status.facts.now - max(check.run.ended_at for check in checks.checks) >= grace


def _is_moving(status: Status) -> bool:
    pull = status.pull
    if status.verdict in ("pending", "queued") or not status.tally.settled:
        return status.verdict != "unknown"
    return bool(pull and not undecided(pull) and status.verdict == "ready" and pull.armed_at)
