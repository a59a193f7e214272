"""The rows that done-gate writes."""

from dataclasses import dataclass
from typing import Literal

from hook_core.records._codec import Record, omitted, row

__all__ = [
    "ChangeRow",
    "ChangedFile",
    "FactRow",
    "ProbeRow",
    "PromptRow",
    "ReceiptState",
    "ShippedRow",
    "StoredCheckout",
    "StoredClaim",
    "StoredReceipt",
    "UnseenRow",
    "VerdictRow",
]

ReceiptState = Literal["failing", "running", "verified", "partial", "unchecked", "unchanged"]


@dataclass(frozen=True, slots=True, kw_only=True)
class FactRow(Record):
    """Something that the gate noticed."""

    when: float | None = None
    """When it happened, if that was before it was noticed."""
    agent: str = omitted("")

    @property
    def happened(self) -> float:
        return self.at if self.when is None else self.when


@row("prompt")
class PromptRow(FactRow):
    """A turn began."""

    prompt_id: str = ""
    human: bool = True
    said: tuple[str, ...] = ()
    """What the user's own words vouch for: kinds of check and actions. `skip` waives checks."""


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


@row("change")
class ChangeRow(FactRow):
    """Code changed."""

    path: str = ""
    """Empty when a command wrote files that it does not name."""
    before: str = ""
    after: str = ""
    whole: bool = False
    """The digests are of the whole file, not of the edited passage."""
    by: Literal["edit", "guess", "git"] = "edit"
    """`guess`: it may not have happened, or not be this session's. `git`: a merge or the like."""


@row("shipped")
class ShippedRow(FactRow):
    """What a command's output says about a commit, a push, CI, a merge or a deployment."""

    action: Literal["commit", "push", "ci", "merge", "deploy"] = "commit"
    outcome: Literal["pass", "fail", "empty", "unknown", "running"] = "unknown"
    command: str = ""
    detail: str = ""


@row("unseen")
class UnseenRow(FactRow):
    """Work whose commands are hidden from us, and may have included any check."""

    what: str = ""


@dataclass(frozen=True, slots=True)
class StoredClaim:
    """What the final message asserted."""

    about: str = "done"
    text: str = ""
    whole: bool = False
    firm: bool = True
    number: int = 0
    sha: str = ""
    buried: bool = False
    vague: bool = False


@dataclass(frozen=True, slots=True)
class StoredCheckout:
    """What local git said at an ending."""

    head: str = ""
    branch: str = ""
    moved: bool = False
    uncommitted: tuple[str, ...] = ()
    unpushed: bool = False
    missing: tuple[str, ...] = ()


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


@row("verdict")
class VerdictRow(Record):
    """The gate judged an ending. It keeps enough to judge it again."""

    verdict: str = ""
    """`pass`, `warn` or `block`."""
    verified: bool = False
    summary: str = ""
    receipt: StoredReceipt | None = None
    files: tuple[ChangedFile, ...] = omitted(())
    prompt_id: str = ""
    claims: tuple[StoredClaim, ...] = ()
    admits: tuple[str, ...] = ()
    checkout: StoredCheckout | None = None
    forbidden: tuple[str, ...] = omitted(())
    """Commands that a permission rule would deny."""
