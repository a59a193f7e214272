"""What one read of GitHub found. Times are seconds since the epoch on GitHub's clock, or 0."""

from dataclasses import dataclass
from typing import Literal, get_args

from gh_monitor._target import Repo, Target

CheckOutcome = Literal["failed", "cancelled", "held", "missing", "running", "passed", "skipped"]

WORST_FIRST = get_args(CheckOutcome)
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


@dataclass(frozen=True, slots=True)
class Problem:
    """Why something could not be read."""

    cause: str
    fix: str
    kind: Literal["setup", "refused", "passing", "limit"] = "passing"
    """`setup` is this environment's own fault; `passing` may be gone at the next try."""
    wait: float = 0
    """Seconds for which GitHub wants no request."""

    @property
    def is_lasting(self) -> bool:
        """Waiting will not mend it: the user must."""
        return self.kind in ("setup", "refused")


class UnreadableError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(f"{problem.cause} {problem.fix}")
        self.problem = problem


@dataclass(frozen=True, slots=True)
class Suite:
    """One run of a workflow on a commit, or all that another app reports on it."""

    id: str = ""
    state: str = ""
    """The conclusion once there is one, else the status."""
    created_at: float = 0
    workflow_id: str = ""
    workflow: str = ""
    event: str = ""

    @property
    def outcome(self) -> CheckOutcome:
        return _OUTCOMES.get(self.state, "running")


@dataclass(frozen=True, slots=True)
class Run:
    """A check run or a commit status."""

    id: str
    name: str
    state: str
    is_status: bool = False
    required: bool = False
    started_at: float = 0
    ended_at: float = 0
    url: str = ""
    summary: str = ""
    number: int = 0
    """What the REST API calls it."""
    app: int = 0
    suite: Suite = Suite()

    @property
    def outcome(self) -> CheckOutcome:
        return _OUTCOMES.get(self.state, "running")


@dataclass(frozen=True, slots=True)
class Commit:
    """A commit with every run on it, superseded ones included."""

    sha: str = ""
    committed_at: float = 0
    runs: tuple[Run, ...] = ()
    suites: tuple[Suite, ...] = ()


@dataclass(frozen=True, slots=True)
class Requirement:
    """A check that the base branch demands, and the app that must report it, if one must."""

    name: str
    app: int = 0


@dataclass(frozen=True, slots=True)
class MergeEvent:
    """An event of the merge queue or of auto-merge."""

    id: str
    kind: str
    at: float
    reason: str = ""
    sha: str = ""


@dataclass(frozen=True, slots=True)
class Review:
    """A person's approval or objection."""

    id: str
    author: str
    state: str
    sha: str
    at: float


@dataclass(frozen=True, slots=True)
class Pull:
    """A pull request. States are in GitHub's own words, such as `OPEN`."""

    state: str
    title: str
    head_repo: Repo | None
    branch: str
    head: str
    base: str
    default_branch: str
    draft: bool
    mergeable: str
    merge_state: str
    review_decision: str
    created_at: float
    updated_at: float
    merged_at: float
    armed_at: float | None
    """When auto-merge was enabled; None when it is not."""
    queue_state: str
    queue_position: int
    required: tuple[Requirement, ...]
    open_threads: int
    reviews: tuple[Review, ...]
    """The latest approval or objection of each person with write access."""
    discussion: str
    """Changes whenever a review or a comment is added; empty when there is none."""
    merge_events: tuple[MergeEvent, ...]
    trial: Commit
    """GitHub's test merge, which some CI systems report on instead of the head."""


@dataclass(frozen=True, slots=True)
class Facts:
    """All that one read found about a target."""

    now: float
    skew: float
    """Add it to a time on this machine's clock to get GitHub's."""
    commit: Commit
    """The merge commit once merged, else the head, or the commit pushed to a plain branch."""
    pull: Pull | None = None
    gap: Problem | None = None
    """Set when part of the answer is missing. What is absent is then unread, not empty."""
    belongs_to: Target | None = None
    """The pull request that a branch turned out to have."""
    on_default_branch: bool = False
    """The target is the default branch itself."""


@dataclass(frozen=True, slots=True)
class Comment:
    """Something that was said on a pull request."""

    id: str
    author: str
    can_write: bool | None
    """None where GitHub does not say beside the comment."""
    invited: bool
    """The author is a member or a collaborator, which may be one who can only read."""
    by_bot: bool
    own: bool
    """Written with the login that `gh` uses: by the user, or by an agent."""
    at: float
    body: str
    url: str
    place: str = ""
    """The file and line of a thread."""
    in_review: bool = False
