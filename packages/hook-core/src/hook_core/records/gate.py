"""The rows that done-gate writes."""

from dataclasses import dataclass
from typing import Literal

from hook_core.records._codec import Record, omitted, row

__all__ = [
    "ChangeRow",
    "ChangedFile",
    "FactRow",
    "PartRow",
    "ProbeRow",
    "PromptRow",
    "ReceiptState",
    "ShippedRow",
    "StoredCheckout",
    "StoredClaim",
    "StoredCommit",
    "StoredReceipt",
    "StoredWeakening",
    "UnseenRow",
    "VerdictRow",
]

ReceiptState = Literal["failing", "running", "verified", "partial", "unchecked", "unchanged"]


@dataclass(frozen=True, kw_only=True)
class FactRow(Record):
    """Something that the gate noticed."""

    when: float | None = None
    """When it happened, if that was before it was noticed."""
    agent: str = omitted("")
    call: str = omitted("")
    """The id of the tool call that it comes from, where that is known."""

    @property
    def happened(self) -> float:
        return self.at if self.when is None else self.when


@row("prompt")
class PromptRow(FactRow):
    """A turn began."""

    prompt_id: str = ""
    human: bool = True
    said: tuple[str, ...] = ()
    """What the user's own words vouch for, as kinds of check and actions, and what they ask for:
    `skip`, `weaken`, `rewrite` or `bypass`. `foreign` marks a language that we cannot read."""


@row("part")
class PartRow(FactRow):
    """A folder with a manifest of its own, in which the session changed or checked something."""

    folder: str = ""
    checkout: str = ""
    tested: tuple[str, ...] = ("any",)
    """The languages in which it has tests. `any` stands for tests of an unknown language."""
    gone: bool = omitted(False)
    """Its checkout has been removed."""
    name: str = omitted("")
    """What its manifest calls it."""
    needs: tuple[str, ...] = omitted(())
    """The names of the packages that its manifest depends on."""
    members: tuple[str, ...] = omitted(())
    """Patterns for the folders below it that it declares as its workspace."""
    test_paths: tuple[str, ...] = omitted(())
    """The folders to which its settings confine pytest."""
    keeps_going: bool = omitted(False)
    """Its task for tests runs each package's in turn, and goes on when one has failed."""


@row("probe")
class ProbeRow(FactRow):
    """A check ran."""

    check: Literal["test", "lint", "types", "build", "run"] = "run"
    scope: Literal["whole", "part"] = "whole"
    outcome: Literal["pass", "fail", "empty", "unknown", "running"] = "unknown"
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
    """`done-gate probe` saw its whole output and its own exit status."""
    runner: str = omitted("")
    """Such as `pytest`. Empty for a task whose output shows none that we know."""
    task: str = omitted("")
    """The name of the task or script that ran it: `test:e2e`. Empty for a runner by itself."""
    failed: int = omitted(0)
    """How many tests failed or ended in an error, when the count was seen."""
    skipped: int = omitted(0)
    """How many were skipped, ignored, deselected or expected to fail."""
    failures: tuple[str, ...] = omitted(())
    """The tests that failed, as the runner names them: `tests/test_cart.py::test_total`."""
    targets: tuple[str, ...] = omitted(())
    """The files and folders that the run was limited to, as absolute paths. They may be globs."""
    packages: tuple[str, ...] = omitted(())
    """The packages that it was limited to by name, as in `cargo test -p core`."""
    filters: tuple[str, ...] = omitted(())
    """What else selects its tests: a name, a pattern, a marker, or an option such as `--lib`."""
    excluded: tuple[str, ...] = omitted(())
    """What it was told to leave out, as in `--deselect X`, `--ignore X` or `-k "not X"`."""
    baseline: bool = omitted(False)
    """It ran on other code, which the same line then put back: under a stash, for example."""
    script: bool = omitted(False)
    """It is a `run` of a script or a task, which may hold any check."""
    by_hook: bool = omitted(False)
    """It is known by the output of a commit or a push, whose hook ran it."""
    glimpsed: bool = omitted(False)
    """It is a task's pass, known only by a summary in a piece of its output."""
    prebuilt: bool = omitted(False)
    """It built nothing, and tested whatever was built last, as `ctest` does."""
    entered: tuple[str, ...] = omitted(())
    """The folders that a task's output shows it to have gone into."""
    started_in: str = omitted("")
    """The shell's folder, where an option such as `-C` made the check run in another."""


@row("change")
class ChangeRow(FactRow):
    """Code changed."""

    path: str = ""
    """Empty when a command wrote files that it does not name."""
    before: str = ""
    after: str = ""
    whole: bool = False
    """The digests are of the whole file, not of the edited passage."""
    by: Literal["edit", "guess", "tool", "git", "other"] = "edit"
    """`guess`: it may not have happened, or not be this session's. `tool`: a check made it, as
    with `--fix`. `git`: a merge or the like. `other`: the user, or another session."""
    cosmetic: bool = omitted(False)
    """Only comments or layout changed, or a formatter made it."""
    ahead_of: str = omitted("")
    """It was noticed late, and happened before the facts of the call with this id."""

    @property
    def bears_on_checks(self) -> bool:
        """Whether earlier results may no longer hold. Only the next verdict's row knows."""
        return not self.cosmetic


@row("shipped")
class ShippedRow(FactRow):
    """What a command's output says about a commit, a push, CI, a merge or a deployment."""

    action: Literal["commit", "push", "ci", "merge", "deploy"] = "commit"
    outcome: Literal["pass", "fail", "empty", "unknown", "running"] = "unknown"
    command: str = ""
    detail: str = ""
    folder: str = omitted("")
    by: Literal["", "git", "gh"] = omitted("")
    """The program that told, when it is one of these."""
    attempt: bool = omitted(False)
    """The command tried to do it, and did not only look."""
    number: int = omitted(0)
    """The pull request that the command names."""
    bypass: str = omitted("")
    """What made it skip hooks or required checks: `--no-verify`, `HUSKY=0` or `--admin`."""
    hook_failed: bool = omitted(False)
    """A hook refused this commit or push."""


@row("unseen")
class UnseenRow(FactRow):
    """Work whose commands are hidden from us, and may have included any check."""

    what: str = ""


@dataclass(frozen=True, slots=True)
class StoredClaim:
    """Something that a message asserts."""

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
    names: tuple[str, ...] = omitted(())
    """The words that say which tests or checks are meant, in lower case: `backend`, `cart`."""
    into: str = omitted("")
    """The branch that it says was merged into."""
    by_hook: bool = omitted(False)
    """It speaks of a commit hook's checks."""
    tool: str = omitted("")
    """The runner, the command or the language by which it names its tests: `pytest`, `python`."""


@dataclass(frozen=True, slots=True)
class StoredCheckout:
    """What local git said at an ending."""

    head: str = ""
    branch: str = ""
    moved: bool = False
    """HEAD is not where it was at the prompt."""
    uncommitted: tuple[str, ...] = ()
    """The files that this session changed and that differ from HEAD."""
    unpushed: bool = False
    missing: tuple[str, ...] = ()
    """Commits that the message names and the repository lacks."""


@dataclass(frozen=True, slots=True)
class StoredReceipt:
    """What is known to hold for the code at an ending."""

    state: ReceiptState = "unchecked"
    line: str = ""
    """For a person, with its mark: `✓ 42 tests passed on this code · lint clean`."""


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """A file that differs from when the session began. A count that is not known is None."""

    path: str = ""
    added: int | None = None
    removed: int | None = None


@dataclass(frozen=True, slots=True)
class StoredCommit:
    """A commit that the session made."""

    sha: str = ""
    subject: str = ""


@dataclass(frozen=True, slots=True)
class StoredWeakening:
    """A way in which a check is easier to pass than when the session began."""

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
    check: str = "test"
    path: str = ""
    name: str = ""
    """The test's own name without its class or suite, or the rule or threshold. Empty for all."""


@row("verdict")
class VerdictRow(Record):
    """The gate judged an ending. It keeps enough to judge it again."""

    verdict: str = ""
    """`pass`, `warn` or `block`."""
    verified: bool = False
    summary: str = ""
    receipt: StoredReceipt | None = None
    files: tuple[ChangedFile, ...] = omitted(())
    commits: tuple[StoredCommit, ...] = omitted(())
    stale: tuple[str, ...] = omitted(())
    """The ids of those among each check's last probe that no longer speak for the code."""
    snapshot: str = omitted("")
    """The name of the `hook_core.snapshot.Snapshot` of the code that the receipt speaks for."""
    prompt_id: str = ""
    claims: tuple[StoredClaim, ...] = ()
    admits: tuple[str, ...] = ()
    checkout: StoredCheckout | None = None
    forbidden: tuple[str, ...] = omitted(())
    """Command lines that were refused, or that a permission rule would deny."""
    mentioned: tuple[str, ...] = omitted(())
    """What the turn's earlier messages owned up to."""
    weakenings: tuple[StoredWeakening, ...] = omitted(())
