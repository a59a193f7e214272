"""Which of a commit's runs speak for it now. GitHub keeps the superseded ones too. Pure."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gh_monitor._facts import WORST_FIRST, Commit, Run, Suite

_NOT_ABOUT_THE_CHANGE = frozenset(
    {
        *("schedule", "dynamic", "workflow_dispatch", "repository_dispatch"),
        *("issues", "issue_comment", "discussion", "discussion_comment", "label", "milestone"),
        *("watch", "fork", "gollum", "public", "delete", "branch_protection_rule"),
    }
)
"""Events that start a workflow on a shared branch's tip, whatever change put it there. `dynamic`
is GitHub's own, such as Dependabot's. An event that is not listed counts, so a new one fails safe.
"""
_ON_REQUEST = frozenset({"dynamic", "workflow_dispatch"})
"""On a branch of the session's own, these are started for the change after all."""

_PLACEHOLDER = re.compile(r"\$\{\{.*?\}\}")  # ${{ matrix.os }}


def current_runs(commit: Commit, *, is_shared: bool) -> list[Run]:
    """The run that decides each check, and a stand-in for each suite that its runs do not explain.

    `is_shared` says that the commit is a merge commit, or was pushed to the default branch.
    """
    commit = _about_the_change(commit, is_shared=is_shared)
    by_check = defaultdict(list)
    for run in commit.runs:
        by_check[run.is_status, run.app, _origin(run.suite), run.name].append(run)
    deciding = [_deciding(runs) for runs in by_check.values()]
    standing = [run for run in deciding if not _is_left_behind(run, commit)]
    return [*standing, *_stand_ins(commit, deciding)]


def is_starting_again(suite: Suite, commit: Commit) -> bool:
    """Whether a newer run of its workflow is waiting to make its first job."""
    return any(
        later.outcome == "running" and not _runs_of(later, commit.runs)
        for later in _successors(suite, commit)
    )


def _about_the_change(commit: Commit, *, is_shared: bool) -> Commit:
    unrelated = _NOT_ABOUT_THE_CHANGE if is_shared else _NOT_ABOUT_THE_CHANGE - _ON_REQUEST
    runs = tuple(run for run in commit.runs if run.suite.event not in unrelated)
    suites = tuple(suite for suite in commit.suites if suite.event not in unrelated)
    return replace(commit, runs=runs, suites=suites)


def _deciding(runs: list[Run]) -> Run:
    """The newest run of one check. A skip proves nothing, so it leaves the result before it."""
    newest, *others = [run for run in runs if run.outcome != "skipped"] or runs
    for run in others:
        newest = _newer(newest, run)
    return newest


def _newer(one: Run, other: Run) -> Run:
    if _began_after(other, one):
        return other
    if _began_after(one, other):
        return one
    return max(one, other, key=_age)


def _began_after(run: Run, earlier: Run) -> bool:
    """True of a re-run in the older of two suites, and not of a job that waited for a runner."""
    ended_at = max(earlier.started_at, earlier.ended_at)
    had_ended = earlier.outcome != "running" and 0 < ended_at < run.started_at
    return had_ended and earlier.number <= run.number


def _age(run: Run) -> tuple[float, ...]:
    """A key by which the newest run is the greatest. Of two that are alike, the worse is."""
    not_started = math.inf if run.outcome == "running" else run.ended_at
    started_at = run.started_at or not_started
    return run.suite.created_at, started_at, run.number, -WORST_FIRST.index(run.outcome)


def _is_left_behind(run: Run, commit: Commit) -> bool:
    """Whether a failed or cancelled job is one that the newest run of its workflow does not have.

    Jobs come and go between runs: a matrix that was cancelled early never got its real names.
    """
    if run.outcome not in ("failed", "cancelled") or _is_going(run.suite, commit):
        return False
    replacements = _replacements(run.suite, commit)
    if not replacements:
        return False
    newest = max(replacements, key=lambda suite: suite.created_at)
    jobs = _runs_of(newest, commit.runs)
    was_skipped = any(job.outcome == "skipped" and _stands_for(job, run) for job in jobs)
    was_run_again = bool(jobs) and all(_began_after(run, job) for job in jobs)
    return not was_skipped and not was_run_again


def _stands_for(skipped: Run, job: Run) -> bool:
    """Whether a skipped job would have become `job`, had it run.

    It keeps its name as written: `test` or `test ${{ matrix.os }}`, where the jobs that ran are
    `test (3.11)`, `test / unit` for a workflow that it calls, or `test ubuntu`.
    """
    fixed_parts = _PLACEHOLDER.split(skipped.name)
    if len(fixed_parts) > 1:
        return all(part in job.name for part in fixed_parts)
    expansions = (f"{skipped.name} (", f"{skipped.name} / ")
    return job.name == skipped.name or job.name.startswith(expansions)


def _stand_ins(commit: Commit, deciding: list[Run]) -> Iterator[Run]:
    for suite in commit.suites:
        is_running = suite.outcome == "running"
        # A superseded run explains how its suite ended, but not that it is still going.
        runs = _runs_of(suite, deciding if is_running else commit.runs)
        if _says_more(suite, runs) and (is_running or not _replacements(suite, commit)):
            name = suite.workflow or "a workflow"
            yield Run(suite.id, name, suite.state, started_at=suite.created_at, suite=suite)


def _says_more(suite: Suite, runs: list[Run]) -> bool:
    """Whether the suite's own state is worse than its runs show."""
    outcomes = {run.outcome for run in runs}
    if suite.outcome in ("passed", "skipped"):
        return False
    # Every installed app gets a suite for every push, and most never start theirs.
    if suite.outcome in ("running", "cancelled") and not suite.workflow_id:
        return False
    if suite.outcome in ("running", "held") or suite.state == "STARTUP_FAILURE":
        return suite.outcome not in outcomes
    # A workflow can fail, or be cancelled, between one job and the next.
    return outcomes <= {"passed", "skipped"}


def _replacements(suite: Suite, commit: Commit) -> list[Suite]:
    """The later runs of its workflow, less those that skipped everything."""
    return [later for later in _successors(suite, commit) if not _did_nothing(later, commit)]


def _did_nothing(suite: Suite, commit: Commit) -> bool:
    outcomes = {run.outcome for run in _runs_of(suite, commit.runs)}
    return suite.outcome in ("passed", "skipped") and outcomes <= {"skipped"}


def _successors(suite: Suite, commit: Commit) -> list[Suite]:
    if not suite.workflow_id:
        return []
    return [
        other
        for other in commit.suites
        if _origin(other) == _origin(suite) and other.created_at > suite.created_at
    ]


def _runs_of(suite: Suite, runs: Iterable[Run]) -> list[Run]:
    return [run for run in runs if not run.is_status and _is_same(run.suite, suite)]


def _is_going(suite: Suite, commit: Commit) -> bool:
    """A run does not carry its suite's state, so that is looked up."""
    return any(_is_same(each, suite) and each.outcome == "running" for each in commit.suites)


def _is_same(one: Suite, other: Suite) -> bool:
    same_start = one.created_at == other.created_at
    return one.id == other.id and same_start and _origin(one) == _origin(other)


def _origin(suite: Suite) -> tuple[str, str]:
    """A workflow and its event. Only suites of one origin replace each other."""
    if not suite.workflow_id:
        return "", ""
    # An old server does not name the event. A push's run must not hide a pull request's then.
    return suite.workflow_id, suite.event or suite.id
