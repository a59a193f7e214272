"""Holding "committed", "pushed", "CI is green", "merged" and "deployed" to what is known."""

import re

from done_gate._events import Change, Claim, Ending, Probe, PullRequest, Shipped
from done_gate._gate.evidence import Evidence
from done_gate._gate.objection import Objection, files, quoted

_SILENT = {
    "commit": "nothing shows a commit",
    "push": "nothing shows a push",
    "ci": "nothing shows that CI passed on the present code",
    "merge": "nothing shows a merge",
    "deploy": "nothing shows a deployment",
}
# The gate asks to look, never to push, merge or deploy.
_LOOK = {
    "commit": "git status",
    "push": "git status -sb",
    "ci": "gh pr checks",
    "merge": "gh pr view",
}
_INTO = re.compile(
    r"(?i)\bmerged(?: (?!and\b|then\b)[^\s,;]+){0,3}? (?:in|on)?to (?:the )?"
    r"(?:`([^`\s]+)`|(main|master|develop|trunk|staging|production|\w+/[\w./-]*\w)(?![\w/-]))"
)


def judge_ship(claim: Claim, evidence: Evidence, ending: Ending) -> Objection | None:
    judges = {"commit": _commit, "push": _push, "ci": _ci, "merge": _merge}
    if evidence.user_said(claim.about, evidence.turn - 1):
        return None
    answer = judges.get(claim.about, _by_output)(claim, evidence, ending)
    meant = not claim.vague or evidence.all(PullRequest) or _shipped(claim.about, evidence)
    if answer is True or (answer is None and (evidence.user_said(claim.about) or not meant)):
        return None
    look = _LOOK.get(claim.about, "")
    if answer is None:
        return Objection("warn", "no-word", _SILENT[claim.about], look)
    if claim.about == "ci" and {"failure", "waiting"} & set(ending.admits):
        return None
    since = max((index for index, _ in evidence.all(Shipped)), default=-1)
    # Without git's word, a program that we do not know may have done it since.
    hidden = evidence.unseen(since) or any(p.check == "run" for _, p in evidence.all(Probe, since))
    doubt = (hidden and not ending.checkout) or not claim.firm
    return Objection("warn" if doubt else "block", "contradicted", str(answer), look)


def ci_is_green(evidence: Evidence, ending: Ending) -> bool:
    """On the code as it is now."""
    reads = [i for i, _ in (*evidence.all(PullRequest), *_shipped("ci", evidence))]
    pushes = [i for i, _ in _shipped("push", evidence)] or reads
    fresh = reads and min(max(reads), max(pushes)) > evidence.last_change()
    return bool(fresh) and _ci(Claim("ci"), evidence, ending) is True


_Answer = bool | str | None
"""True when the facts agree, the contrary fact when they do not, None when they are silent."""


def _shipped(action: str, evidence: Evidence) -> list[tuple[int, Shipped]]:
    return [pair for pair in evidence.all(Shipped) if pair[1].action == action]


def _answer(fact: Shipped) -> _Answer:
    if fact.outcome in ("pass", "unknown"):
        return fact.outcome == "pass" or None
    verb = "shows a failure" if fact.outcome == "fail" else "shows that it is still to come"
    return f"{quoted(fact.command)} {verb}" + (f" ({fact.detail})" if fact.detail else "")


def _latest_word(facts: list[tuple[int, Shipped]]) -> tuple[int, Shipped | None]:
    """A look that we cannot read casts doubt on bad news before it, and leaves good news be."""
    known = next((pair for pair in reversed(facts) if pair[1].outcome != "unknown"), None)
    if known and known[1].outcome == "pass":
        return known
    return facts[-1] if facts else (-1, None)


def _by_output(claim: Claim, evidence: Evidence, _ending: Ending) -> _Answer:
    facts = _shipped(claim.about, evidence)
    index, last = facts[-1] if facts else (-1, None)
    # The user may have made an earlier turn's failure good.
    return _answer(last) if last and (last.outcome == "pass" or index > evidence.turn) else None


def _commit(claim: Claim, evidence: Evidence, ending: Ending) -> _Answer:
    commits, git = _shipped("commit", evidence), ending.checkout
    if claim.sha and any(claim.sha[:7] in fact.detail for _, fact in commits):
        return True
    index, last = commits[-1] if commits else (-1, None)
    if last and last.outcome == "pass" and index > min(evidence.turn, evidence.last_change()):
        return True
    if git and claim.sha:
        return f"this repository has no commit {claim.sha}" if claim.sha in git.missing else True
    if git and git.uncommitted and not git.moved:
        names = files([Change(path=path) for path in git.uncommitted], evidence)
        return f"git shows no new commit, and uncommitted changes in {names}"
    if git:
        return True
    if last and last.outcome != "fail" and index > evidence.last_change():
        return True
    return _answer(last) if last and index > evidence.turn else None


def _push(_claim: Claim, evidence: Evidence, ending: Ending) -> _Answer:
    pushes, git = _shipped("push", evidence), ending.checkout
    index, last = pushes[-1] if pushes else (-1, None)
    since = [i for i, c in _shipped("commit", evidence) if i > index and c.outcome == "pass"]
    if last and last.outcome == "pass" and not since:
        return True
    if git and not git.unpushed:
        untouched = git.uncommitted and not git.moved and index < evidence.turn
        return "git shows that the changes are not even committed" if untouched else True
    if last and last.outcome == "fail":
        return _answer(last)
    if git:
        return f"git shows that {git.branch or 'HEAD'} has commits that are on no remote"
    if last and since:
        return "a commit was made after the last push" if since[-1] > evidence.turn else None
    return True if last else None


def _watched(claim: Claim, evidence: Evidence, ending: Ending) -> tuple[int, PullRequest] | None:
    """The monitor's latest row on what the claim is about."""
    rows = evidence.all(PullRequest)
    if claim.number:
        rows = [pair for pair in rows if pair[1].number == claim.number]
    elif ending.checkout:
        rows = [pair for pair in rows if pair[1].branch == ending.checkout.branch] or rows
    return rows[-1] if rows else None


def _still_holds(row: PullRequest, ending: Ending) -> bool:
    """A state that is bound to change says nothing once the monitor has fallen silent."""
    passing = row.verdict in ("pending", "queued") and ending.at - row.at > 120
    return row.verdict != "unknown" and not passing


def _name(row: PullRequest) -> str:
    return f"#{row.number}" if row.number else row.branch or "the branch"


def _state(row: PullRequest) -> str:
    return f"GitHub shows {_name(row)} as {row.verdict}" + (f" ({row.why})" if row.why else "")


def _ci(claim: Claim, evidence: Evidence, ending: Ending) -> _Answer:
    pushed = max((i for i, p in _shipped("push", evidence) if p.outcome != "fail"), default=-1)
    index, read = _latest_word(_shipped("ci", evidence))
    place, row = _watched(claim, evidence, ending) or (-1, None)
    if row and _still_holds(row, ending) and place > max(index, pushed):
        git = ending.checkout
        behind = git and git.unpushed and git.branch == row.branch and git.head != row.head
        if git and behind and row.green and not row.verdict.startswith("merged"):
            return f"CI passed on {row.sha[:7]}, and {git.head[:7]} has not been pushed"
        if row.green:
            return True
        # Not green, and not failing: a merge whose base is still building, or no CI at all.
        agrees = read and read.outcome == "pass" and index > pushed
        return _state(row) if "fail" in row.verdict or not agrees else True
    if not read or index < pushed:
        return None
    # Checks that were still running in an earlier turn have had time to end.
    outdated = read.outcome == "running" and index < evidence.turn
    return None if outdated else _answer(read)


def _merge(claim: Claim, evidence: Evidence, ending: Ending) -> _Answer:
    facts = _shipped("merge", evidence)
    if claim.number:
        facts = [pair for pair in facts if _may_concern(pair[1], claim.number)]
    if any(f.command.startswith("gh pr merge") and i > evidence.turn for i, f in facts):
        # Beside that, a local merge or rebase only updated the branch.
        facts = [pair for pair in facts if not pair[1].command.startswith("git ")]
    index, last = _latest_word(facts)
    place, row = _watched(claim, evidence, ending) or (-1, None)
    local = any(f.command.startswith("git ") and i > evidence.turn for i, f in facts)
    if local:
        return True
    if row and row.verdict.startswith("merged"):
        return _merged_elsewhere(claim, row, evidence) or True
    if row and row.number and _still_holds(row, ending) and place > index:
        return _state(row)
    passed = [f for i, f in facts if f.outcome == "pass" and (claim.number or i >= index)]
    # `gh pr merge` is as silent when it queues, so that is left to the monitor where there is one.
    if any(fact.detail or not (row and row.number) for fact in passed):
        return True
    # Someone else may have merged it since an earlier turn's look.
    return _answer(last) if last and not passed and index > evidence.turn else None


def _merged_elsewhere(claim: Claim, row: PullRequest, evidence: Evidence) -> str:
    """The contrary fact, if the claim names a branch that the pull request has not reached."""
    if not row.base or not (named := _INTO.search(claim.text)):
        return ""
    wanted = re.sub("^(?:origin|upstream)/", "", named[1] or named[2])
    merged = [each for _, each in evidence.all(PullRequest) if each.verdict.startswith("merged")]
    # Without a number, the claim may be about any of the session's pull requests.
    reached = {row.base} if claim.number else {each.base for each in merged}
    for each in merged:  # A stacked pull request goes on with its base.
        reached |= {each.base} if each.branch in reached else set()
    if {"main", "master"} & reached:  # Either is said for the default branch.
        reached |= {"main", "master"}
    if wanted.lower() in map(str.lower, reached):
        return ""
    return f"GitHub shows {_name(row)} as merged into {row.base}, not {wanted}"


def _may_concern(fact: Shipped, number: int) -> bool:
    words = fact.command.split()
    named = [word.rpartition("/")[2] for word in words[3:4] if word[-1:].isdigit()]
    return words[:1] != ["git"] and named in ([], [str(number)])
