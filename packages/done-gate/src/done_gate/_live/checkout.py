"""What local git says at an ending."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from done_gate._changes.fingerprint import Tree
from done_gate._events import Checkout, Claim, Shipped
from done_gate._live.tracker import Tracker
from done_gate._receipt.evidence import Evidence
from hook_core.records.gate import StoredCommit
from hook_core.repository import GitError, find_repository

_MOST_NAMED = 20
_COMMIT_LINE = re.compile(r"\[.* ([0-9a-f]{7,})\] (.*)")
"""What `git commit` prints, as in `[main 1a2b3c4] Fix the total`."""


def checkout_of(
    cwd: Path, tracker: Tracker, claims: Sequence[Claim], evidence: Evidence
) -> Checkout | None:
    """Of the repository in which the session last edited, or else of the shell's folder."""
    edited = tracker.root_of(Path(evidence.last_edit.path).parent) if evidence.last_edit else ""
    root = edited if edited in tracker.latest else tracker.root_of(cwd)
    now, tree = tracker.latest.get(root), tracker.tree(root)
    repository = find_repository(Path(root)) if now and tree.has_git else None
    if now is None or repository is None:
        return None
    own = {each.path for each in evidence.changed if each.by == "edit"}
    uncommitted = [path for name in now.files if (path := f"{root}/{name}") in own]
    shas = [claim.sha for claim in claims if claim.sha]
    about = {*evidence.settings.require, *(claim.about for claim in claims)}
    is_only_about_commits = about.isdisjoint(("push", "ci", "merge"))
    with contextlib.suppress(GitError):
        found = (
            tree.git("cat-file", "--batch-check", given="\n".join(shas).encode()) if shas else b""
        )
        return Checkout(
            head=now.head,
            branch=repository.branch(),
            moved=tracker.state.heads.get(root, now.head) != now.head,
            uncommitted=tuple(uncommitted[:_MOST_NAMED]),
            unpushed=not is_only_about_commits and _is_unpushed(tree, now.head),
            missing=tuple(sha for sha in shas if f"{sha} missing".encode() in found),
        )
    return None


def _is_unpushed(tree: Tree, head: str) -> bool:
    return not head or bool(tree.git("rev-list", "-1", "HEAD", "--not", "--remotes"))


def commits_of(evidence: Evidence) -> Iterator[StoredCommit]:
    """The session's latest commits, as git announced them."""
    commits = [fact for _, fact in evidence.journal.all(Shipped) if fact.action == "commit"]
    for commit in commits[-_MOST_NAMED:]:
        if announced := _COMMIT_LINE.match(commit.detail):
            yield StoredCommit(sha=announced[1], subject=announced[2])
