"""What a commit's checks add up to. Pure."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

from gh_monitor._facts import Commit, Facts, Requirement, Run, Suite
from gh_monitor._target import Push

CheckOutcome = Literal["failed", "cancelled", "held", "missing", "running", "passed", "skipped"]

_WORST_FIRST = get_args(CheckOutcome)
# Any other state, one that GitHub adds later included, counts as running.
_OUTCOMES: dict[str, CheckOutcome] = {
    "SUCCESS": "passed",
    "SKIPPED": "skipped",
    "NEUTRAL": "skipped",
    "FAILURE": "failed",
    "ERROR": "failed",
    "TIMED_OUT": "failed",
    "STARTUP_FAILURE": "failed",
    "CANCELLED": "cancelled",
    "STALE": "cancelled",
    "ACTION_REQUIRED": "held",
}
# These run on the default branch's tip, whatever change put it there.
_UNRELATED_EVENTS = ("schedule", "issues", "issue_comment")


@dataclass(frozen=True, slots=True)
class Check:
    outcome: CheckOutcome
    run: Run
    required: bool = False

    @property
    def name(self) -> str:
        workflow = self.run.suite.workflow
        return " / ".join(dict.fromkeys(filter(None, (workflow, self.run.name))))


@dataclass(frozen=True, slots=True)
class Tally:
    checks: tuple[Check, ...] = ()
    """One for each check that counts, the worst first."""
    failing: tuple[Check, ...] = ()
    """Those that failed, and those that were cancelled and got no replacement in time."""
    early: bool = False
    """Inside the grace period, when more checks may yet appear."""

    def having(self, *outcomes: CheckOutcome) -> list[Check]:
        return [check for check in self.checks if check.outcome in outcomes]

    @property
    def counts(self) -> Counter[CheckOutcome]:
        return Counter(check.outcome for check in self.checks)

    @property
    def unfinished(self) -> list[Check]:
        return [c for c in self.having("running", "cancelled") if c not in self.failing]

    @property
    def settled(self) -> bool:
        return not self.early and not self.unfinished

    @property
    def clean(self) -> bool:
        """At least one success, and nothing failing, unfinished or missing so far."""
        return self.counts.keys() - {"skipped"} == {"passed"}


def tally(facts: Facts, push: Push | None, grace: float) -> Tally:
    pull = facts.pull
    runs = list(_current(facts.commit))
    required: tuple[Requirement, ...] = ()
    if pull and pull.state != "MERGED":
        runs += _current(pull.trial)
        required = pull.required
    checks = [
        Check(_outcome(run.state), run, run.required or any(_meets(run, r) for r in required))
        for run in runs
    ]
    checks += [
        Check("missing", Run(wanted.name, wanted.name, ""), required=True)
        for wanted in required
        if not facts.gap and not any(_meets(run, wanted) for run in runs)
    ]
    checks.sort(key=lambda check: (_WORST_FIRST.index(check.outcome), check.run.ended_at))
    start = _grace_start(facts, push)
    failing = [
        check
        for check in checks
        if check.outcome == "failed"
        or (
            check.outcome == "cancelled"
            and facts.now - max(start, _last(check.run)) >= grace
            and not _starting_again(check.run.suite, facts.commit)
        )
    ]
    return Tally(tuple(checks), tuple(failing), early=facts.now - start < grace)


def arrived_at(facts: Facts) -> float:
    """The best that GitHub can say about when the commit was pushed: it keeps no such time."""
    commit = facts.commit
    signs = [suite.created_at for suite in commit.suites]
    signs += [at for run in commit.runs for at in (run.suite.created_at, run.started_at)]
    # A commit's date comes from its author's clock, which may run ahead.
    committed = commit.committed_at if commit.committed_at <= facts.now + 5 else 0
    return max(committed, min(filter(None, signs), default=0))


def _grace_start(facts: Facts, push: Push | None) -> float:
    pull, pushed = facts.pull, push.at + facts.skew if push else 0
    if pull is None:
        # The commit may bring finished checks along from another branch.
        return max(arrived_at(facts), pushed)
    if pull.state == "MERGED":
        return max(arrived_at(facts), pull.merged_at)
    start = max(arrived_at(facts), pull.created_at)
    if facts.commit.runs or facts.commit.suites:
        return start
    return max(start, pushed or pull.updated_at)


def _outcome(state: str) -> CheckOutcome:
    return _OUTCOMES.get(state, "running")


def _last(run: Run) -> float:
    return max(run.ended_at, run.started_at, run.suite.created_at)


def _meets(run: Run, wanted: Requirement) -> bool:
    # A status does not name its app, so GitHub's own word on it decides.
    from_app = run.app == wanted.app if run.app else run.required
    return run.name == wanted.name and (not wanted.app or from_app)


def _current(commit: Commit) -> Iterator[Run]:
    """The newest run of each check, and a stand-in for each suite that its runs do not explain."""
    newest: dict[object, Run] = {}
    for run in commit.runs:
        key = (run.is_status, run.app, _origin(run.suite), run.name)
        newest[key] = _newer(newest.get(key, run), run)
    yield from newest.values()
    for suite in commit.suites:
        # A superseded run explains how its suite ended, but not that it is still going.
        runs = newest.values() if _outcome(suite.state) == "running" else commit.runs
        if _says_more(suite, _runs_of(suite, runs)) and not _replaced(suite, commit.suites):
            name = suite.workflow or "a workflow"
            yield Run(suite.id, name, suite.state, started_at=suite.created_at, suite=suite)


def _runs_of(suite: Suite, runs: Iterable[Run]) -> list[Run]:
    same = (suite.id, _origin(suite))
    return [r for r in runs if not r.is_status and (r.suite.id, _origin(r.suite)) == same]


def _origin(suite: Suite) -> tuple[str, str]:
    # An old server does not name the event. A push's run must not hide a pull request's then.
    return (suite.workflow_id, suite.event or suite.id) if suite.workflow_id else ("", "")


def _newer(one: Run, other: Run) -> Run:
    for first, second in ((one, other), (other, one)):
        # True of a re-run in the older of two suites, and not of a job that waited for a runner.
        ended = max(first.started_at, first.ended_at)
        finished = _outcome(first.state) != "running"
        if finished and 0 < ended < second.started_at and first.number <= second.number:
            return second
    return max(one, other, key=_age)


def _age(run: Run) -> tuple[float, ...]:
    outcome = _outcome(run.state)
    started = run.started_at or (math.inf if outcome == "running" else run.ended_at)
    return run.suite.created_at, started, run.number, -_WORST_FIRST.index(outcome)


def _says_more(suite: Suite, runs: list[Run]) -> bool:
    outcome = _outcome(suite.state)
    if suite.event in _UNRELATED_EVENTS or outcome in ("passed", "skipped"):
        return False
    # Every installed app gets a suite for every push, and most never start theirs.
    if outcome in ("running", "cancelled") and not suite.workflow_id:
        return False
    if outcome in ("running", "held") or suite.state == "STARTUP_FAILURE":
        return all(_outcome(run.state) != outcome for run in runs)
    # A workflow can fail, or be cancelled, between one job and the next.
    return {_outcome(run.state) for run in runs} <= {"passed", "skipped"}


def _replaced(suite: Suite, suites: Iterable[Suite]) -> bool:
    return _outcome(suite.state) != "running" and any(_follows(s, suite) for s in suites)


def _starting_again(suite: Suite, commit: Commit) -> bool:
    """A newer run of its workflow is waiting to make its first job."""
    return any(
        _follows(s, suite) and _outcome(s.state) == "running" and not _runs_of(s, commit.runs)
        for s in commit.suites
    )


def _follows(later: Suite, suite: Suite) -> bool:
    same = bool(suite.workflow_id) and _origin(later) == _origin(suite)
    return same and later.created_at > suite.created_at
