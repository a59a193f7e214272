"""What a session follows and what it has been told, folded from its ledger."""

from dataclasses import dataclass, field, replace

from gh_monitor._target import Push, Repo, Target, same_commit
from hook_core.ledger import Session
from hook_core.records import Record, read_since
from hook_core.records.core import CallRow, ResultRow, SessionRow
from hook_core.records.monitor import (
    PullHeardRow,
    PullLinkedRow,
    PullNoticedRow,
    PullRow,
    PullWakeRow,
    PullWantedRow,
    TargetRow,
)

_ROWS: tuple[type[Record], ...] = (
    *(SessionRow, CallRow, ResultRow),
    *(PullNoticedRow, PullLinkedRow, PullRow, PullWakeRow, PullHeardRow, PullWantedRow),
)
_MOST_TARGETS = 20
_UNREAD = PullRow(verdict="unknown", why="It has not been read yet.")


@dataclass(slots=True)
class Followed:
    """One target of a session, and all that the session knows of it."""

    target: Target
    since: float
    """When the session first touched it. What happened before is no news."""
    touched_at: float
    """When the session last pushed, opened or merged it."""
    head_repo: Repo | None = None
    disarmed_at: float = 0
    """When the session itself last switched auto-merge off."""
    row: PullRow = _UNREAD
    """The latest one."""
    changed_at: float = 0
    """When its verdict or its commit last changed."""
    was_armed: bool = False
    told: set[str] = field(default_factory=set)
    """The keys of the news that the session has had."""
    wakes: int = 0
    heard: str = ""
    """The state of the discussion when its comments were last read."""

    @property
    def is_waiting(self) -> bool:
        """It was read after the session last touched it, and was not green."""
        is_known = self.row.verdict != "unknown" and self.row.read_at >= self.touched_at
        return is_known and not self.row.green

    def takes_pushes_to(self, branch: Target) -> bool:
        """Whether this is an open pull request from that branch."""
        has_ended = self.row.verdict in ("merged", "merged-failing", "closed")
        is_its_head = self.head_repo == branch.repo and self.target.branch == branch.branch
        return is_its_head and not has_ended

    def touch(self, row: PullNoticedRow) -> None:
        """Take in a push, an opening or a merge by the session."""
        self.touched_at = row.at
        if row.action == "disarm":
            self.disarmed_at = row.at
        earlier = self.target.push.sha if self.target.push else ""
        if row.sha and not same_commit(earlier, row.sha):
            push = Push(row.sha, row.pushed_at or row.at, replaced=row.replaced or earlier)
            self.target = replace(self.target, push=push)

    def observe(self, row: PullRow) -> None:
        """Take in what GitHub said."""
        if (row.verdict, row.sha) != (self.row.verdict, self.row.sha):
            self.changed_at = row.at
        self.row = row
        self.was_armed |= row.auto_merge is True
        if self.target.number:
            self.target = replace(self.target, branch=row.branch or self.target.branch)
            self.target = self.target.seen_at(row.head)
            self.head_repo = Repo.named(row.head_repo) or self.head_repo

    def absorb(self, other: "Followed") -> None:
        """Take over the past of the plain branch that this pull request turned out to be from."""
        self.since = min(self.since, other.since)
        self.told |= other.told
        self.wakes += other.wakes
        self.touched_at = max(self.touched_at, other.touched_at)
        self.disarmed_at = max(self.disarmed_at, other.disarmed_at)


class History:
    """A session's ledger as far as it has been read. `catch_up` reads on."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.project = ""
        """The folder that the session was last started in."""
        self.ended_at = 0.0
        """When the session ended, unless it has started again."""
        self.worked_at = 0.0
        """When a tool call last began or ended."""
        self.wanted_since = 0.0
        """Another package has asked for reads that are no older than this."""
        self._followed: dict[str, Followed] = {}
        self._offset = 0

    @property
    def followed(self) -> list[Followed]:
        """The latest that the session touched comes first."""
        latest_first = sorted(self._followed.values(), key=lambda each: -each.touched_at)
        return latest_first[:_MOST_TARGETS]

    def catch_up(self) -> None:
        rows, self._offset = read_since(self.session, self._offset, *_ROWS)
        for row in rows:
            match row:
                case SessionRow():
                    self.project = row.project or self.project
                    self.ended_at = row.at if row.state == "end" else 0
                case CallRow() | ResultRow():
                    self.worked_at = row.at
                case PullWantedRow():
                    self.wanted_since = row.since
                case TargetRow() if target := _target_of(row):
                    self._take(row, target)

    def _take(self, row: TargetRow, target: Target) -> None:
        known = self._followed.get(target.key)
        match row:
            case PullNoticedRow():
                self._concerned_by(row, target).touch(row)
            case PullLinkedRow() if head_repo := Repo.named(row.head_repo):
                self._link(target, head_repo)
            case PullRow() if known:
                known.observe(row)
            case PullWakeRow() if known:
                known.wakes += 1
                known.told.update(row.keys)
            case PullHeardRow() if known:
                known.heard = row.discussion

    def _concerned_by(self, row: PullNoticedRow, target: Target) -> Followed:
        """What the row is about, which is followed from now on if it was not before."""
        if not target.number:
            for pull in self._followed.values():
                if pull.takes_pushes_to(target):
                    return pull
        followed = self._followed.setdefault(target.key, Followed(target, row.at, row.at))
        if target.number and (head_repo := Repo.named(row.head_repo)):
            self._link(target, head_repo)
        return followed

    def _link(self, pull: Target, head_repo: Repo) -> None:
        """What was followed as a plain branch has a pull request, which takes its place."""
        plain = self._followed.pop(Target(head_repo, branch=pull.branch).key, None)
        followed = self._followed.get(pull.key) or plain
        if followed is None:
            return
        push = followed.target.push
        if plain and plain is not followed:
            followed.absorb(plain)
            push = plain.target.push or push
        followed.target = replace(pull, push=push)
        followed.head_repo = head_repo
        self._followed[pull.key] = followed


def _target_of(row: TargetRow) -> Target | None:
    if pull := Target.from_url(row.url):
        return replace(pull, branch=row.branch)
    repo = Repo.named(row.repo)
    return Target(repo, branch=row.branch) if repo and row.branch else None
