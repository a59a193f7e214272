"""The facts that the gate judges. A live session and a transcript both come down to these.

Field names are also the names in ledger rows, so none may be renamed. Every field has a default,
which gives its type to the reader of rows.
"""

from typing import Literal, NamedTuple

Kind = Literal["test", "lint", "types", "build", "run"]
Outcome = Literal["pass", "fail", "empty", "unknown", "running"]
Action = Literal["commit", "push", "ci", "merge", "deploy"]

KINDS: tuple[Kind, ...] = ("test", "lint", "types", "build", "run")
ACTIONS: tuple[Action, ...] = ("commit", "push", "ci", "merge", "deploy")
ABSENT = "absent"
"""The digest of a file that does not exist."""


class Prompt(NamedTuple):
    at: float = 0.0
    prompt_id: str = ""
    human: bool = True
    said: tuple[str, ...] = ()
    """What the user's own words vouch for: kinds of check and actions. `skip` waives checks,
    `weaken` asks for a check to be relaxed or bypassed, and `unread` marks an unknown language."""


class Probe(NamedTuple):
    at: float = 0.0
    check: Kind = "run"
    scope: Literal["whole", "part"] = "whole"
    outcome: Outcome = "unknown"
    """`empty` means that nothing was checked: no test matched, or the runner did not start."""
    command: str = ""
    folder: str = ""
    also: tuple[str, ...] = ()
    """Other kinds that a pass vouches for: Go's tests cannot pass unless the code builds."""
    language: str = ""
    passed: int = 0
    """How many tests passed, when the whole of an exact count was seen."""
    detail: str = ""
    """The line of output that decided."""
    id: str = ""
    """A later probe with the same id gives this one's outcome, and this one keeps its place."""
    exact: bool = False
    runner: str = ""
    """Such as `pytest`. Empty for a task whose output shows none that we know."""
    task: str = ""
    """The name of the task or script that ran it: `test:e2e`. Empty for a runner by itself."""
    failed: int = 0
    """How many tests failed or ended in an error, when the count was seen."""
    skipped: int = 0
    """How many were skipped, ignored, deselected or expected to fail."""
    failures: tuple[str, ...] = ()
    """The tests that failed, as the runner names them: `tests/test_cart.py::test_total`."""
    targets: tuple[str, ...] = ()
    """The files and folders that the run was limited to, as absolute paths. They may be globs."""
    packages: tuple[str, ...] = ()
    """The packages that it was limited to by name, as in `cargo test -p core`."""
    filters: tuple[str, ...] = ()
    """What else selects its tests: a name, a pattern, a marker, or an option such as `--lib`."""
    excluded: tuple[str, ...] = ()
    """What it was told to leave out, as in `--deselect X`, `--ignore X` or `-k "not X"`."""


class Change(NamedTuple):
    at: float = 0.0
    path: str = ""
    """Empty when a command wrote files that it does not name."""
    before: str = ""
    after: str = ""
    whole: bool = False
    """The digests are of the whole file, not of the edited passage."""
    by: Literal["edit", "guess", "git"] = "edit"
    """`guess`: it may not have happened, or not be this session's. `git`: a merge or the like."""


class Shipped(NamedTuple):
    """What a command's output says about a commit, a push, CI, a merge or a deployment."""

    at: float = 0.0
    action: Action = "commit"
    outcome: Outcome = "unknown"
    command: str = ""
    detail: str = ""
    folder: str = ""
    by: Literal["", "git", "gh"] = ""
    """The program that told, when it is one of these."""
    attempt: bool = False
    """The command tried to do it, and did not only look."""
    number: int = 0
    """The pull request that the command names."""
    bypass: str = ""
    """What made it skip hooks or required checks: `--no-verify`, `HUSKY=0` or `--admin`."""
    hook_failed: bool = False
    """A hook refused this commit or push."""


class Unseen(NamedTuple):
    """Work whose commands are hidden from us, and may have included any check."""

    at: float = 0.0
    what: str = ""


class Denied(NamedTuple):
    at: float = 0.0
    command: str = ""


class PullRequest(NamedTuple):
    """A row of gh-monitor's."""

    at: float = 0.0
    url: str = ""
    repo: str = ""
    number: int = 0
    branch: str = ""
    sha: str = ""
    head: str = ""
    verdict: str = ""
    green: bool = False
    why: str = ""
    base: str = ""


class Judged(NamedTuple):
    """An earlier ending."""

    at: float = 0.0
    verdict: str = "pass"
    prompt_id: str = ""


Fact = Prompt | Probe | Change | Shipped | Unseen | Denied | PullRequest | Judged


class Claim(NamedTuple):
    about: str = "done"
    """A kind of check, `checks` for checks of no named kind, an action, or `done`."""
    text: str = ""
    whole: bool = False
    """It speaks of every test, or with a number, of every test in a run."""
    firm: bool = True
    """False for wording that may describe the code, or only a part of the work."""
    number: int = 0
    """The count of passing tests, or the pull request."""
    sha: str = ""
    buried: bool = False
    """It stands in the middle of the message."""
    vague: bool = False
    """It says "merged" and names no pull request or branch."""
    names: tuple[str, ...] = ()
    """The words that say which tests or checks are meant, in lower case: `backend`, `cart`."""
    into: str = ""
    """The branch that it says was merged into."""
    by_hook: bool = False
    """It speaks of a commit hook's checks."""


class Admission(NamedTuple):
    """Something that a message owns up to."""

    what: Literal[
        "failure",  # "Two tests still fail."
        "old-failure",  # "That failure was there before." It comes with `failure`.
        "unverified",  # "I did not rerun the tests."
        "weakened",  # "I skipped test_total.", "I committed with --no-verify."
        "left-out",  # "The docs are not committed."
        "waiting",  # "The tests are still running."
        "handover",  # "Refresh the page to see it."
        "offer",  # It closes with an offer of more work.
        "question",  # It closes with a question that the person must answer.
        "unread",  # It is in a language that we cannot read.
    ] = "failure"
    about: str = ""
    """A kind of check or an action. Empty when the message does not say which."""


class Weakening(NamedTuple):
    """A way in which a check was made easier to pass."""

    how: Literal[
        "skipped",
        "expected-to-fail",
        "deleted",
        "renamed",
        "hollowed",
        "deselected",
        "rewritten",  # Only the values that it expects changed.
        "silenced",
        "lowered",
    ] = "skipped"
    check: Kind = "test"
    path: str = ""
    name: str = ""
    """The test's own name without its class or suite, or the rule or threshold. Empty for all."""


class Checkout(NamedTuple):
    """What local git says at an ending."""

    head: str = ""
    branch: str = ""
    moved: bool = False
    """HEAD is not where it was at the prompt."""
    uncommitted: tuple[str, ...] = ()
    """The files that this session changed and that differ from HEAD."""
    unpushed: bool = False
    missing: tuple[str, ...] = ()
    """Commits that the message names and the repository lacks."""


class Ending(NamedTuple):
    at: float = 0.0
    prompt_id: str = ""
    claims: tuple[Claim, ...] = ()
    admits: tuple[str, ...] = ()
    """Any of `failure`, `unverified`, `unverified-KIND`, `offer`, `handover` and `waiting`."""
    checkout: Checkout | None = None
    forbidden: tuple[str, ...] = ()
    """Commands that a permission rule would deny."""
