"""What a session follows and what it has been told, folded from its ledger."""

from dataclasses import dataclass, field, replace
from typing import Any

from gh_monitor._target import Push, Repo, Target, same_commit
from hook_core.ledger import Row, Session

_KINDS = ("pr-noticed", "pr-linked", "pr", "pr-wake", "pr-heard", "session", "call", "result")
_MOST_TARGETS = 20


@dataclass(slots=True)
class Followed:
    target: Target
    since: float
    """When the session first touched it. What happened before is no news."""
    touched_at: float
    """When the session last pushed, opened or merged it."""
    head_repo: Repo | None = None
    disarmed_at: float = 0
    row: Row = field(default_factory=dict)
    """The latest `pr` row."""
    changed_at: float = 0
    was_armed: bool = False
    told: set[str] = field(default_factory=set)
    wakes: int = 0
    heard: str = ""
    """The state of the discussion when its comments were last read."""

    @property
    def is_waiting(self) -> bool:
        """It was read after the session last touched it, and was not green."""
        read_at: float = _field(self.row, "read_at", float)
        known = self.row.get("verdict") != "unknown" and read_at >= self.touched_at
        return known and not self.row.get("green")

    def takes_pushes_to(self, branch: Target) -> bool:
        ended = self.row.get("verdict") in ("merged", "merged-failing", "closed")
        return not ended and (self.head_repo, self.target.branch) == (branch.repo, branch.branch)


class History:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.ended_at = 0.0
        """When the session ended, unless it has started again."""
        self.worked_at = 0.0
        """When a tool call last began or ended."""
        self._followed: dict[str, Followed] = {}
        self._offset = 0

    @property
    def followed(self) -> list[Followed]:
        """The latest that the session touched comes first."""
        return sorted(self._followed.values(), key=lambda f: -f.touched_at)[:_MOST_TARGETS]

    def catch_up(self) -> None:
        rows, self._offset = self.session.rows_since(self._offset, *_KINDS)
        for row in rows:
            if row["kind"] == "session":
                self.ended_at = row["at"] if row.get("state") == "end" else 0
            elif row["kind"] in ("call", "result"):
                self.worked_at = row["at"]
            elif target := _target(row):
                self._take(row, target)

    def _take(self, row: Row, target: Target) -> None:
        known = self._followed.get(target.key)
        if row["kind"] == "pr-noticed":
            self._notice(row, target)
        elif row["kind"] == "pr-linked" and (head_repo := _repo(row, "head_repo")):
            self._link(target, head_repo)
        elif known and row["kind"] == "pr":
            _observe(known, row)
        elif known and row["kind"] == "pr-wake":
            known.wakes += 1
            known.told.update(map(str, _field(row, "keys", list) or ()))
        elif known and row["kind"] == "pr-heard":
            known.heard = _field(row, "discussion", str)

    def _notice(self, row: Row, target: Target) -> None:
        at, push = row["at"], None
        if sha := _field(row, "sha", str):
            push = Push(sha, _field(row, "pushed_at", float) or at, _field(row, "replaced", str))
        if target.number and (head_repo := _repo(row, "head_repo")):
            self._followed.setdefault(target.key, Followed(target, at, at))
            self._link(target, head_repo)
        pulls = () if target.number else self._followed.values()
        followed = next((pull for pull in pulls if pull.takes_pushes_to(target)), None)
        followed = followed or self._followed.setdefault(target.key, Followed(target, at, at))
        before = followed.target.push
        if push and not (before and same_commit(before.sha, push.sha)):
            replaced = push.replaced or (before.sha if before else "")
            followed.target = replace(followed.target, push=replace(push, replaced=replaced))
        followed.touched_at = at
        if row.get("action") == "disarm":
            followed.disarmed_at = at

    def _link(self, pull: Target, head_repo: Repo) -> None:
        """What was followed as a plain branch has a pull request, which takes its place."""
        plain = self._followed.pop(Target(head_repo, branch=pull.branch).key, None)
        known = self._followed.get(pull.key)
        if plain and known:
            known.since = min(known.since, plain.since)
            known.told |= plain.told
            known.wakes += plain.wakes
            known.touched_at = max(known.touched_at, plain.touched_at)
            known.disarmed_at = max(known.disarmed_at, plain.disarmed_at)
        if followed := known or plain:
            push = (plain.target.push if plain else None) or followed.target.push
            followed.target, followed.head_repo = replace(pull, push=push), head_repo
            self._followed[pull.key] = followed


def _observe(followed: Followed, row: Row) -> None:
    if any(row.get(key) != followed.row.get(key) for key in ("verdict", "sha")):
        followed.changed_at = row["at"]
    followed.row = row
    followed.was_armed |= row.get("auto_merge") is True
    target, push = followed.target, followed.target.push
    if target.number:
        if push and same_commit(push.sha, _field(row, "head", str)):
            push = replace(push, arrived=True)
        followed.target = replace(
            target, branch=_field(row, "branch", str) or target.branch, push=push
        )
        followed.head_repo = _repo(row, "head_repo") or followed.head_repo


def _target(row: Row) -> Target | None:
    branch = _field(row, "branch", str)
    if pull := Target.from_url(_field(row, "url", str)):
        return replace(pull, branch=branch)
    repo = _repo(row, "repo")
    return Target(repo, branch=branch) if repo and branch else None


def _repo(row: Row, key: str) -> Repo | None:
    return Repo.named(_field(row, key, str))


def _field(row: Row, key: str, kind: type) -> Any:
    value = row.get(key)
    return value if isinstance(value, kind) else kind()
