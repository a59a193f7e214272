"""The verdict on a pull request or a pushed commit: a pure function of what was read."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gh_monitor._checks import Check, Tally, arrived_at, tally
from gh_monitor._facts import Facts, MergeEvent, Problem, Pull
from gh_monitor._target import Target, same_commit
from hook_core.display import shorten

Verdict = Literal[
    "ready", "pending", "failing", "blocked", "conflict", "behind", "changes-requested",
    "needs-review", "draft", "queued", "merged", "merged-failing", "closed", "unknown",
]  # fmt: skip

PATIENCE = 600
"""Seconds after which something that GitHub should have done at once counts as unknown."""

# Reasons for leaving the merge queue that are no refusal: "merged", and "manual" or "manually".
_LEFT_TO_MERGE = re.compile(r"(?i)(already.)?merged?")
_LEFT_BY_CHOICE = re.compile(r"(?i).*manual.*")
_WAIT = "Wait."
_MOST_NAMES = 3


@dataclass(frozen=True, slots=True)
class Status:
    """A verdict with its reason, the next step, and the facts that it rests on."""

    target: Target
    verdict: Verdict
    why: str
    next: str
    green: bool = False
    tally: Tally = field(default_factory=Tally)
    facts: Facts | None = None
    problem: Problem | None = None
    stale: bool = False
    """GitHub still shows an earlier commit, whose checks are left out."""

    @property
    def pull(self) -> Pull | None:
        return self.facts.pull if self.facts else None

    @property
    def sha(self) -> str:
        """The commit that `green` is about."""
        if self.target.push and (self.stale or not self.facts):
            return self.target.push.sha
        if self.pull and self.pull.state != "MERGED":
            return self.pull.head
        return self.facts.commit.sha if self.facts else ""

    @property
    def landed(self) -> bool:
        """Only checks are left to wait for: it is merged, or it never was a pull request."""
        return self.facts is not None and (not self.pull or self.pull.state == "MERGED")


class _Ruling(NamedTuple):
    verdict: Verdict
    why: str
    next: str


@dataclass(frozen=True, slots=True)
class _Case:
    """What every rule looks at."""

    target: Target
    facts: Facts
    tally: Tally
    stale: bool
    undecided_for: float


def judge(target: Target, read: Facts | Problem, grace: float, undecided_for: float = 0) -> Status:
    """The status of a target, from what was read or from why nothing could be.

    `undecided_for` is how long a watcher has seen GitHub not know whether it can merge.
    """
    if isinstance(read, Problem):
        return Status(target, "unknown", read.cause, read.fix, problem=read)
    stale = _is_stale(target, read, grace)
    checks = Tally(early=True) if stale else tally(read, target.push, grace)
    case = _Case(target, read, checks, stale, undecided_for)
    if pull := read.pull:
        ruling = next(filter(None, (rule(case, pull) for rule in _RULES)))
    else:
        ruling = _plain_branch(case)
    is_all_known = not read.gap and ruling.verdict != "unknown"
    green = checks.clean and not checks.early and is_all_known
    return Status(target, *ruling, green, checks, read, read.gap, stale)


def ejection(facts: Facts) -> MergeEvent | None:
    """The merge queue's refusal of the present head, unless something has been done since."""
    left = _left_queue(facts)
    if not left or _LEFT_TO_MERGE.fullmatch(left.reason) or _LEFT_BY_CHOICE.fullmatch(left.reason):
        return None
    return left


def undecided(pull: Pull) -> bool:
    """Whether GitHub has yet to work out if it can be merged."""
    is_waiting = pull.state == "OPEN" and not pull.queue_state
    return is_waiting and bool({pull.mergeable, pull.merge_state} & {"UNKNOWN", ""})


def conflicts(pull: Pull) -> bool:
    return pull.mergeable == "CONFLICTING" or pull.merge_state == "DIRTY"


def names(checks: Sequence[Check]) -> str:
    """The first few names, as in `CI / test, CI / lint, Docs and 2 more`."""
    distinct = list(dict.fromkeys(check.name for check in checks))
    listed = ", ".join(shorten(name, 100) for name in distinct[:_MOST_NAMES])
    if more := distinct[_MOST_NAMES:]:
        return f"{listed} and {len(more)} more"
    return listed


def words(name: str) -> str:
    """One of GitHub's constants in plain words: `TIMED_OUT` is `timed out`."""
    return shorten(name, 200).replace("_", " ").lower()


def _left_queue(facts: Facts) -> MergeEvent | None:
    pull = facts.pull
    if not pull or pull.state != "OPEN" or pull.queue_state:
        return None
    moves = [event for event in pull.merge_events if "MergeQueue" in event.kind]
    if not moves or not moves[-1].kind.startswith("Removed"):
        return None
    last_try = max(arrived_at(facts), pull.armed_at or 0)
    return moves[-1] if moves[-1].at >= last_try else None


def _is_stale(target: Target, facts: Facts, grace: float) -> bool:
    """Whether the checks that were read belong to an earlier commit than the one that matters."""
    pull, push = facts.pull, target.push
    if pull is None:
        wanted = push.sha if push else facts.commit.sha
        return not same_commit(facts.commit.sha, wanted)
    if pull.state == "MERGED":
        return False
    commit_is_unread = bool(facts.gap) and not facts.commit.sha
    if facts.commit.sha != pull.head and not commit_is_unread:
        return True
    if push is None or same_commit(pull.head, push.sha):
        return False
    # Another head is either the one before ours, or someone has pushed since.
    pushed_at = push.at + facts.skew
    just_pushed = facts.now - pushed_at < grace
    is_the_one_before = same_commit(pull.head, push.replaced)
    if push.arrived:
        return is_the_one_before and just_pushed
    made_later = pushed_at < facts.commit.committed_at <= facts.now
    return is_the_one_before or just_pushed or not made_later


def _ended(case: _Case, pull: Pull) -> _Ruling | None:
    if pull.state == "CLOSED":
        return _Ruling("closed", "It was closed without a merge.", "Reopen it if it is wanted.")
    if pull.state != "MERGED":
        return None
    merged, checks = f"Merged into {pull.base}", case.tally
    if pull.default_branch and pull.base != pull.default_branch:
        merged += f", not into {pull.default_branch}"
    if (push := case.target.push) and not push.arrived and not same_commit(pull.head, push.sha):
        merged += f", at {pull.head[:7]} and not at the pushed {push.sha[:7]}"
    if checks.failing:
        why = f"{merged}. On the merge commit: {_failures(checks)}"
        return _Ruling("merged-failing", why, f"Fix {pull.base} or revert the merge.")
    unproven = f"{merged}. {pull.base} is not proven green: "
    if gap := case.facts.gap:
        return _Ruling("merged", unproven + gap.cause, gap.fix)
    if waiting := _held(case) or _running(case):
        return _Ruling("merged", unproven + waiting.why, waiting.next)
    if not checks.clean:
        return _Ruling("merged", f"{unproven}no check ran on the merge commit.", "Nothing.")
    return _Ruling("merged", f"{merged}, and the merge commit's checks passed.", "Nothing.")


def _queued(case: _Case, pull: Pull) -> _Ruling | None:
    if not pull.queue_state:
        return None
    place = f"position {pull.queue_position}, {words(pull.queue_state)}"
    return _Ruling("queued", f"It is in the merge queue ({place}) and is not merged yet.", _WAIT)


def _lagging(case: _Case) -> _Ruling | None:
    if not case.stale:
        return None
    push, facts = case.target.push, case.facts
    if push is None:
        return _Ruling("pending", "GitHub does not show the head commit yet.", _WAIT)
    why = f"GitHub does not show the pushed commit {push.sha[:7]}"
    is_head = facts.pull is not None and facts.pull.head == push.sha
    waited = facts.now - facts.skew - push.at
    if waited > PATIENCE and not is_head:
        return _Ruling("unknown", f"{why}.", "Check that the push arrived, and push again.")
    return _Ruling("pending", f"{why} yet.", _WAIT)


def _conflict(case: _Case, pull: Pull) -> _Ruling | None:
    if not conflicts(pull):
        return None
    step = f"Merge or rebase on {pull.base}, resolve the conflicts, and push."
    return _Ruling("conflict", f"It conflicts with {pull.base}.", step)


def _failing(case: _Case) -> _Ruling | None:
    if failing := case.tally.failing:
        why, pull = _failures(case.tally), case.facts.pull
        all_optional = not any(check.required for check in failing)
        if pull and pull.merge_state == "UNSTABLE" and all_optional:
            why += " GitHub would still allow the merge."
        step = "Fix the failure and push." if failing[0].outcome == "failed" else "Run it again."
        return _Ruling("failing", why, step)
    if left := ejection(case.facts):
        why = f"The merge queue removed it ({words(left.reason) or 'no reason given'})."
        return _Ruling("failing", why, "Fix what failed in the queue, then queue it again.")
    return None


def _unwanted(case: _Case, pull: Pull) -> _Ruling | None:
    objectors = [review.author for review in pull.reviews if review.state == "CHANGES_REQUESTED"]
    # With no review requirement, the decision is null even after an objection.
    if pull.review_decision == "CHANGES_REQUESTED" or (objectors and not pull.review_decision):
        why = f"{', '.join(objectors) or 'A reviewer'} asked for changes."
        return _Ruling("changes-requested", why, "Address the review, then ask for another.")
    if pull.draft:
        return _Ruling("draft", "It is a draft.", "Mark it ready: gh pr ready.")
    if pull.merge_state == "BEHIND":
        why = f"It must be up to date with {pull.base}."
        return _Ruling("behind", why, f"Merge or rebase on {pull.base}, and push.")
    return None


def _held(case: _Case) -> _Ruling | None:
    held = case.tally.having("held")
    step = "Ask a maintainer to approve the run or do what the check asks."
    return _Ruling("blocked", f"Waiting for a person: {names(held)}.", step) if held else None


def _unread(case: _Case) -> _Ruling | None:
    return _Ruling("unknown", gap.cause, gap.fix) if (gap := case.facts.gap) else None


def _running(case: _Case) -> _Ruling | None:
    if unfinished := case.tally.unfinished:
        return _Ruling("pending", f"Not finished: {names(unfinished)}.", _WAIT)
    if case.tally.early:
        return _Ruling("pending", "The commit is new, and more checks may yet start.", _WAIT)
    return None


def _deciding(case: _Case, pull: Pull) -> _Ruling | None:
    if (left := _left_queue(case.facts)) and _LEFT_TO_MERGE.fullmatch(left.reason):
        return _Ruling("pending", "It has left the merge queue, and is not merged yet.", _WAIT)
    if not undecided(pull):
        return None
    why = "GitHub has not worked out whether it can be merged."
    if case.undecided_for > PATIENCE:
        return _Ruling("unknown", why, "Open it in a browser, or push again.")
    return _Ruling("pending", why, _WAIT)


def _at_rest(case: _Case, pull: Pull) -> _Ruling:
    if pull.review_decision == "REVIEW_REQUIRED":
        return _Ruling("needs-review", "It needs an approving review.", "Ask for a review.")
    if missing := case.tally.having("missing"):
        step = "See whether a path, branch or commit-message filter skipped its workflow."
        return _Ruling("blocked", f"Required, and never reported: {names(missing)}.", step)
    if pull.merge_state == "BLOCKED" and pull.open_threads:
        why = f"GitHub blocks the merge. Unresolved review threads: {pull.open_threads}."
        return _Ruling("blocked", why, "Resolve them; a review may be needed as well.")
    if pull.merge_state == "BLOCKED":
        step = f"Look at the merge box, and at the rules for {pull.base}."
        return _Ruling("blocked", "GitHub blocks the merge and gives no reason.", step)
    step = "Merge it." if pull.armed_at is None else "Wait: auto-merge is armed."
    return _Ruling("ready", f"{_proof(case.tally)} It can be merged.", step)


_RULES: tuple[Callable[[_Case, Pull], _Ruling | None], ...] = (
    _ended,
    _queued,
    lambda case, _: _lagging(case),
    _conflict,
    lambda case, _: _failing(case),
    _unwanted,
    lambda case, _: _held(case) or _unread(case) or _running(case),
    _deciding,
    _at_rest,
)


def _plain_branch(case: _Case) -> _Ruling:
    if case.stale and (unread := _unread(case)):
        return unread
    ruling = _lagging(case) or _failing(case) or _held(case) or _unread(case) or _running(case)
    return ruling or _Ruling("ready", _proof(case.tally), "Nothing.")


def _proof(checks: Tally) -> str:
    if checks.clean:
        return "The checks passed."
    if checks.checks:
        return "Every check was skipped, so nothing is proven."
    return "No check ran, so nothing is proven."


def _failures(checks: Tally) -> str:
    if failed := checks.having("failed"):
        return f"{names(failed)} failed."
    return f"{names(checks.failing)} did not finish and was not run again."
