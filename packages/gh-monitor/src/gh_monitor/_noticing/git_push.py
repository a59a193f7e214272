"""Which commit a `git push` put on which branch.

git's own report is the best witness, but it may be silenced or cut by `| tail`. The arguments and
the remote-tracking branch's reflog then stand in.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gh_monitor._checkout import Checkout
from gh_monitor._noticing.notice import Finished, Notice, is_unknown, value_of
from gh_monitor._noticing.steps import Step
from gh_monitor._target import Push, Repo, Target
from hook_core.programs import Description

_MOST_BRANCHES = 10

_COMPLAINT = re.compile(r"(?m)^(?:error|fatal): |^ ?! |^hint: ")
_SUMMARY = r"(?P<summary>\[[\w ]+\]|(?P<old>[0-9a-f]{4,64})\.\.\.?(?P<new>[0-9a-f]{4,64}))"
# ` * [new branch]      fix -> fix`, or `   1a95462..8c1d2e0  fix -> fix`
_PLAIN = re.compile(rf" ?[ +*=!-]? *{_SUMMARY} +(?P<source>\S+) -> (?P<name>\S+)")
# With --porcelain: a flag, `refs/heads/fix:refs/heads/fix` and the summary, between tabs.
_PORCELAIN = re.compile(rf"[ +*=!-]\t(?P<source>[^\s:]+):(?P<name>\S+)\t{_SUMMARY}")


@dataclass(frozen=True, slots=True)
class _Update:
    """One line of git's report, and the address above it."""

    url: str
    source: str
    name: str
    summary: str
    old: str
    new: str

    @property
    def branch(self) -> str:
        return self.name.removeprefix("refs/heads/")


def pushes(step: Step, checkout: Checkout, call: Finished) -> Iterator[Notice]:
    does = step.does
    if _sends_no_commit(does):
        return
    named = does.texts[0] if does.texts else value_of(does, "--repo")
    remote = named or checkout.push_remote(checkout.branch)
    repo = checkout.repo_of(remote)

    reported = set()
    for update in list(_updates(call.output))[:_MOST_BRANCHES]:
        # An `insteadOf` rewrite can put a mirror's address in the report.
        where = checkout.repo_at(update.url) or repo
        if repo and where != repo:
            continue
        reported.add(update.branch)
        if where and (push := _reported(update, checkout, remote, call)):
            yield _notice(where, update.branch, push)
    if repo is None:
        return

    seems_fine = call.ok and not reported and not _COMPLAINT.search(call.output)
    for source, branch in _refspecs(does, checkout):
        if branch in reported:
            continue
        push = _logged(checkout, remote, branch, call)
        if push is None and seems_fine and step.is_certain:
            push = _presumed(source, f"refs/remotes/{remote}/{branch}", checkout, call)
        if push:
            yield _notice(repo, branch, push)


def _sends_no_commit(does: Description) -> bool:
    # `git push origin fix :old` counts as a deletion too, but pushes `fix`.
    deletes_by_refspec = any(text.startswith(":") for text in does.texts)
    return does.has("--dry-run") or (does.has("--delete") and not deletes_by_refspec)


def _notice(repo: Repo, branch: str, push: Push) -> Notice:
    return Notice("push", Target(repo, branch=branch, push=push))


def _updates(output: str) -> Iterator[_Update]:
    url = ""
    for line in output.splitlines():
        if line.startswith(("To ", "From ")):
            # A fetch reports in the same form.
            url = line[3:].strip() if line.startswith("To ") else ""
        elif url and (found := _PORCELAIN.match(line) or _PLAIN.match(line)):
            yield _Update(url, **found.groupdict(""))


def _reported(update: _Update, checkout: Checkout, remote: str, call: Finished) -> Push | None:
    """The push that a line of the report tells of, if it is of a branch and was accepted."""
    branch = update.branch
    moved = update.new or update.summary in ("[new branch]", "[up to date]")
    if not moved or not _is_branch(update.source, branch, checkout):
        return None
    logged = _logged(checkout, remote, branch, call)
    if logged and logged.sha.startswith(update.new):
        return logged
    sha = checkout.commit(update.new or update.source) or update.new
    return Push(sha, call.started, update.old) if sha else None


def _logged(checkout: Checkout, remote: str, branch: str, call: Finished) -> Push | None:
    """The push that the reflog shows during the call."""
    push = checkout.last_push(remote, branch)
    return push if push and push.at >= call.earliest else None


def _presumed(source: str, tracking: str, checkout: Checkout, call: Finished) -> Push | None:
    """The push that the arguments ask for, when nothing witnessed it."""
    sha = checkout.commit(source)
    if not sha:
        return None
    held = checkout.commit(tracking)
    return Push(sha, call.started, replaced=held if held != sha else "")


def _refspecs(does: Description, checkout: Checkout) -> Iterator[tuple[str, str]]:
    """What the arguments ask to push, and the branch that each goes to."""
    refspecs = does.texts[1 : _MOST_BRANCHES + 1]
    if not refspecs and not does.has("--tags") and checkout.branch:
        yield "HEAD", checkout.push_name(checkout.branch)
    for refspec in refspecs:
        source, _, name = refspec.removeprefix("+").partition(":")
        if is_unknown(source[:1]):
            # A variable or a substitution nearly always stands for the current branch.
            source, name = "HEAD", ""
        if not name:
            name = checkout.branch if source in ("HEAD", "@") else source
        branch = name.removeprefix("refs/heads/")
        if source and branch and _is_branch(source, branch, checkout):
            yield source, branch


def _is_branch(source: str, branch: str, checkout: Checkout) -> bool:
    """Whether the destination is one known branch, and no tag or pattern."""
    if branch.startswith("refs/") or "*" in branch or is_unknown(branch):
        return False
    return source != branch or not checkout.full_name(source).startswith("refs/tags/")
