"""What git, the monitor and commands' output say of "committed", "pushed", "green" and "merged"."""

import re
from collections.abc import Callable
from typing import NamedTuple

from done_gate._claims import excuses
from done_gate._events import Checkout, Claim, Probe, PullRequest, Shipped, Unseen
from done_gate._gate.assessment import Assessment, Case, Doubt, last_edit_place, unseen_after
from done_gate._receipt.journal import START
from done_gate._receipt.words import listed, quoted

_SILENCE = {
    "ci": "nothing shows that CI passed on the present code",
    "merge": "nothing shows a merge",
}
_LOOK = {
    "commit": "git status",
    "push": "git status -sb",
    "ci": "gh pr checks",
    "merge": "gh pr view",
}
"""The gate asks to look, never to push or to merge."""
_SECONDS_UNTIL_SILENT = 120
_DEFAULT_BRANCHES = {"main", "master"}
_REMOTE = re.compile(r"^(?:origin|upstream)/")


class _Word(NamedTuple):
    """What the facts say of a claim. With neither field set, they are silent."""

    agrees: bool = False
    against: str = ""


_AGREES = _Word(agrees=True)
_SILENT = _Word()


def contradicted(claim: Claim, case: Case) -> Assessment | None:
    journal, admits = case.evidence.journal, case.ending.admits
    against = _word_on(claim, case).against
    if not against or journal.user_said(claim.about, journal.turn - 1):
        return None
    if claim.about == "ci" and ("waiting" in admits or excuses(admits, "failure", "ci")):
        return None
    went_through = any(fact.outcome == "pass" for _, fact in _shipped(claim.about, case))
    if claim.about != "ci" and went_through and excuses(admits, "unverified", claim.about):
        return None  # It says itself that some of the work is left out.
    doubts = []
    if not case.ending.checkout:
        # Without git's word, a program that we do not know may have done it since.
        last = max((place for place, _ in journal.all(Shipped)), default=START)
        ran_a_program = any(probe.check == "run" for _, probe in journal.all(Probe, last))
        if ran_a_program or any(unseen_after(last, case.evidence)):
            doubts.append(Doubt("unseen"))
    return Assessment("contradicted", against, _LOOK[claim.about], tuple(doubts))


def nothing_says(claim: Claim, case: Case) -> Assessment | None:
    journal = case.evidence.journal
    if _word_on(claim, case) != _SILENT or journal.user_said(claim.about):
        return None
    has_a_pull_request = journal.all(PullRequest) or _shipped("merge", case)
    if claim.vague and not has_a_pull_request:
        return None
    if not journal.all(PullRequest) and _may_have_seen_it(claim.about, case):
        return None
    return Assessment("no-word", _SILENCE[claim.about], _LOOK[claim.about], (Doubt("no-word"),))


def _may_have_seen_it(action: str, case: Case) -> bool:
    """Whether, since the last push or merge, the agent took a look whose answer we cannot read."""
    journal = case.evidence.journal
    attempts = [at for at, fact in journal.all(Shipped) if fact.attempt and fact.action != "commit"]
    since = max(attempts, default=START)
    looks = [fact for _, fact in journal.all(Shipped, since) if fact.action == action]
    if any(look.outcome != "unknown" for look in looks):
        return False
    return bool(looks or journal.all(Unseen, max(since, journal.turn)))


def ci_is_green(case: Case) -> bool:
    """On the code as it is now."""
    reads = [place for place, _ in (*case.evidence.journal.all(PullRequest), *_shipped("ci", case))]
    if not reads:
        return False
    pushes = [place for place, _ in _shipped("push", case)] or reads
    is_fresh = min(max(reads), max(pushes)) > last_edit_place(case.evidence)
    return is_fresh and _ci(Claim("ci"), case).agrees


def _word_on(claim: Claim, case: Case) -> _Word:
    return _READERS[claim.about](claim, case)


def _shipped(action: str, case: Case) -> list[tuple[int, Shipped]]:
    return case.evidence.journal.shipped(action)


def _last(facts: list[tuple[int, Shipped]]) -> tuple[int, Shipped]:
    return facts[-1] if facts else (START, Shipped())


def _last_that_tells(facts: list[tuple[int, Shipped]]) -> tuple[int, Shipped]:
    """A look that we cannot read casts doubt on bad news before it, and leaves good news be."""
    place, known = _last([pair for pair in facts if pair[1].outcome != "unknown"])
    return (place, known) if known.outcome == "pass" else _last(facts)


def _by_output(fact: Shipped) -> _Word:
    if fact.outcome == "pass":
        return _AGREES
    if fact.outcome == "unknown":
        return _SILENT
    shows = "a failure" if fact.outcome == "fail" else "that it is still to come"
    detail = f" ({fact.detail})" if fact.detail else ""
    return _Word(against=f"{quoted(fact.command)} shows {shows}{detail}")


def _commit(claim: Claim, case: Case) -> _Word:
    commits, git = _shipped("commit", case), case.ending.checkout
    if git and git.uncommitted and claim.whole:
        return _Word(against=f"git shows uncommitted changes in {_uncommitted(git, case)}")
    if claim.sha and any(claim.sha[:7] in fact.detail for _, fact in commits):
        return _AGREES
    turn = case.evidence.journal.turn
    place, last = _last(commits)
    if last.outcome == "pass" and place > min(turn, last_edit_place(case.evidence)):
        return _AGREES
    if git:
        return _commit_by_git(claim, git, case)
    return _by_output(last) if last.outcome == "fail" and place > turn else _SILENT


def _commit_by_git(claim: Claim, git: Checkout, case: Case) -> _Word:
    if claim.sha in git.missing:
        return _Word(against=f"this repository has no commit {claim.sha}")
    if git.uncommitted and not git.moved and not claim.sha:
        names = _uncommitted(git, case)
        return _Word(against=f"git shows no new commit, and uncommitted changes in {names}")
    return _AGREES


def _uncommitted(git: Checkout, case: Case) -> str:
    return listed(map(case.evidence.settings.relative, git.uncommitted), 3)


def _push(claim: Claim, case: Case) -> _Word:
    git, turn = case.ending.checkout, case.evidence.journal.turn
    place, last = _last(_shipped("push", case))
    commits = _shipped("commit", case)
    committed = [at for at, commit in commits if at > place and commit.outcome == "pass"]
    if git and git.uncommitted and claim.whole:
        return _Word(against=f"git shows uncommitted changes in {_uncommitted(git, case)}")
    if last.outcome == "pass" and not committed:
        return _AGREES
    if git and not git.unpushed:
        if git.uncommitted and not git.moved and place < turn:
            return _Word(against="git shows that the changes are not even committed")
        return _AGREES
    if last.outcome == "fail":
        return _by_output(last)
    if git:
        return _Word(
            against=f"git shows that {git.branch or 'HEAD'} has commits that are on no remote"
        )
    if place != START and committed and committed[-1] > turn:
        return _Word(against="a commit was made after the last push")
    return _SILENT


def _watched(claim: Claim, case: Case) -> tuple[int, PullRequest | None]:
    """The monitor's latest row on what the claim is about."""
    rows, git = case.evidence.journal.all(PullRequest), case.ending.checkout
    if claim.number:
        rows = [pair for pair in rows if pair[1].number == claim.number]
    elif git:
        rows = [pair for pair in rows if pair[1].branch == git.branch] or rows
    return rows[-1] if rows else (START, None)


def _still_holds(row: PullRequest, case: Case) -> bool:
    """A state that is bound to change says nothing once the monitor has fallen silent."""
    if row.verdict in ("pending", "queued"):
        return case.ending.at - row.at <= _SECONDS_UNTIL_SILENT
    return row.verdict != "unknown"


def _name(row: PullRequest) -> str:
    return f"#{row.number}" if row.number else row.branch or "the branch"


def _by_monitor(row: PullRequest) -> _Word:
    why = f". {row.why.removesuffix('.')}" if row.why else ""
    return _Word(against=f"GitHub shows {_name(row)} as {row.verdict}{why}")


def _is_merged(row: PullRequest) -> bool:
    return row.verdict in ("merged", "merged-failing")


def _ci(claim: Claim, case: Case) -> _Word:
    pushes = [place for place, push in _shipped("push", case) if push.outcome != "fail"]
    pushed = max(pushes, default=START)
    read_at, read = _last_that_tells(_shipped("ci", case))
    watched_at, row = _watched(claim, case)
    if row and _still_holds(row, case) and watched_at > max(read_at, pushed):
        seen_green = read.outcome == "pass" and read_at > pushed
        return _ci_by_monitor(row, case.ending.checkout, seen_green)
    # Checks that were still running in an earlier turn have had time to end.
    is_outdated = read.outcome == "running" and read_at < case.evidence.journal.turn
    return _SILENT if read_at < pushed or is_outdated else _by_output(read)


def _ci_by_monitor(row: PullRequest, git: Checkout | None, seen_green: bool) -> _Word:
    if not row.green:
        # Not failing either: a merge whose base is still building, or no CI at all.
        is_failing = row.verdict in ("failing", "merged-failing")
        return _AGREES if seen_green and not is_failing else _by_monitor(row)
    if git is None or git.branch != row.branch or _is_merged(row):
        return _AGREES
    if git.unpushed and git.head != row.head:
        return _Word(against=f"CI passed on {row.sha[:7]}, and {git.head[:7]} has not been pushed")
    return _AGREES


def _merge(claim: Claim, case: Case) -> _Word:
    turn = case.evidence.journal.turn
    facts = _merges_meant(claim, case)
    if any(fact.by == "git" and place > turn for place, fact in facts):
        return _AGREES
    read_at, last = _last_that_tells(facts)
    watched_at, row = _watched(claim, case)
    if row and _is_merged(row):
        return _merged_into(claim, row, case)
    is_watched = bool(row and row.number)
    if row and is_watched and _still_holds(row, case) and watched_at > read_at:
        return _by_monitor(row)
    recent = [fact for place, fact in facts if claim.number or place >= read_at]
    if merged := [fact for fact in recent if fact.outcome == "pass"]:
        # `gh pr merge` is as silent when it queues, so that is left to the monitor if there is one.
        return _SILENT if is_watched and not any(fact.detail for fact in merged) else _AGREES
    # Someone else may have merged it since an earlier turn's look.
    return _by_output(last) if read_at > turn else _SILENT


def _merges_meant(claim: Claim, case: Case) -> list[tuple[int, Shipped]]:
    """Beside a pull request, a local merge or a rebase only updated the branch."""
    facts, turn = _shipped("merge", case), case.evidence.journal.turn
    by_gh = [(place, fact) for place, fact in facts if fact.by != "git"]
    if claim.number:
        return [pair for pair in by_gh if pair[1].number in (0, claim.number)]
    return by_gh if any(fact.attempt and place > turn for place, fact in by_gh) else facts


def _merged_into(claim: Claim, row: PullRequest, case: Case) -> _Word:
    """A claim that names a branch is held to the branches that the pull request has reached."""
    if not row.base or not claim.into:
        return _AGREES
    merged = [each for _, each in case.evidence.journal.all(PullRequest) if _is_merged(each)]
    # Without a number, the claim may be about any of the session's pull requests.
    reached = {row.base} if claim.number else {each.base for each in merged}
    for each in merged:
        if each.branch in reached:  # A stacked pull request goes on with its base.
            reached.add(each.base)
    if reached & _DEFAULT_BRANCHES:  # Either is said for the default branch.
        reached |= _DEFAULT_BRANCHES
    wanted = _REMOTE.sub("", claim.into)
    if wanted.lower() in map(str.lower, reached):
        return _AGREES
    return _Word(against=f"GitHub shows {_name(row)} as merged into {row.base}, not {wanted}")


_READERS: dict[str, Callable[[Claim, Case], _Word]] = {
    "commit": _commit,
    "push": _push,
    "ci": _ci,
    "merge": _merge,
}
