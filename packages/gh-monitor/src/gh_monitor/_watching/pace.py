"""When to read again. Pure.

A target's requests are paid from one allowance, which every session shares. It gains a request
every `REFILL` seconds and holds `BURST`, so an hour has room for 3600 / REFILL + BURST = 150.
"""

from gh_monitor._facts import Problem
from gh_monitor._verdict import Status, undecided

REFILL = 3600 / 140
BURST = 10
PLENTY = BURST / 2
"""With more than this left of the allowance, a read may come early without delaying a later one."""
RUNNING = 26
"""Seconds between reads while checks run."""
IN_DEBT = 28.5
"""Seconds for each request once the allowance is spent. It is under the 30 within which a failure
must be reported, and over `REFILL`, so that the debt shrinks."""

_QUICKEST = 5
_SLOWEST = 300
_WAIT_FOR_FIRST_CHECK = 300
_TRIES_WHEN_REFUSED = 5


def interval(status: Status, quiet_for: float, failures: int, spare: float) -> float:
    """Seconds from one read to the next.

    `quiet_for` is the time since the last push, merge or change of verdict, `failures` counts the
    failed reads in a row, and `spare` is what is left of the allowance.
    """
    if status.problem:
        return max(_back_off(status.problem, failures), status.problem.wait)
    if not _is_moving(status):
        return _within(quiet_for / 10, RUNNING, _SLOWEST)
    if spare > PLENTY:
        return _within(quiet_for, _QUICKEST, RUNNING)
    return RUNNING


def is_over(status: Status, quiet_for: float, failures: int, grace: float) -> bool:
    """Whether polling can stop. The session's next Stop reads the target once more all the same."""
    if status.problem:
        return status.problem.is_lasting and failures >= _TRIES_WHEN_REFUSED
    if status.verdict == "closed":
        return True
    if not status.facts or not status.landed:
        return False
    if status.verdict == "unknown":
        return True
    checks = status.tally
    if not checks.settled or checks.having("held"):
        return False
    if not checks.checks:
        return quiet_for > _WAIT_FOR_FIRST_CHECK
    # One workflow's end may start another, such as a deployment.
    last_ended_at = max(check.run.ended_at for check in checks.checks)
    return status.facts.now - last_ended_at >= grace


def _back_off(problem: Problem, failures: int) -> float:
    """A wait that doubles with each failure."""
    first, longest = (10, 120) if problem.kind == "passing" else (60, 900)
    doublings = _within(failures - 1, 0, 8)
    return min(first * 2.0**doublings, longest)


def _is_moving(status: Status) -> bool:
    """Whether it will change without a person's help."""
    if status.verdict == "unknown":
        return False
    if status.verdict in ("pending", "queued") or not status.tally.settled:
        return True
    pull = status.pull
    is_armed = pull is not None and bool(pull.armed_at) and not undecided(pull)
    return is_armed and status.verdict == "ready"


def _within(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)
