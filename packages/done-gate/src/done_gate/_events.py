"""The facts that the gate judges. A live session and a transcript both come down to these.

A fact is a row of the ledger, so `hook_core.records` describes its fields.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from hook_core.records import Record
from hook_core.records.gate import (
    ChangeRow,
    PartRow,
    ProbeRow,
    PromptRow,
    ShippedRow,
    StoredCheckout,
    StoredClaim,
    StoredWeakening,
    UnseenRow,
    VerdictRow,
)
from hook_core.records.monitor import PullRow

Prompt = PromptRow
Probe = ProbeRow
Change = ChangeRow
Shipped = ShippedRow
Unseen = UnseenRow
PullRequest = PullRow
Judged = VerdictRow
Checkout = StoredCheckout
Claim = StoredClaim
Weakening = StoredWeakening

Kind = Literal["test", "lint", "types", "build", "run"]
Outcome = Literal["pass", "fail", "empty", "unknown", "running"]
Action = Literal["commit", "push", "ci", "merge", "deploy"]

KINDS: tuple[Kind, ...] = ("test", "lint", "types", "build", "run")
ACTIONS: tuple[Action, ...] = ("commit", "push", "ci", "merge", "deploy")
ABSENT = "absent"
"""The digest of a file that does not exist."""


@dataclass(frozen=True, kw_only=True)
class Denied(Record):
    """A transcript's refused command. In a ledger, that is a call without a result."""

    command: str = ""


Fact = Prompt | PartRow | Probe | Change | Shipped | Unseen | Denied | PullRequest | Judged


def dated(fact: Fact, at: float) -> Fact:
    """As `replace(fact, at=at)`, which takes five times as long."""
    copy: Fact = object.__new__(type(fact))
    vars(copy).update(vars(fact), at=at)
    return copy


class Ending(NamedTuple):
    """The end of a turn: what its message says, and what was looked up to judge it."""

    at: float = 0.0
    prompt_id: str = ""
    claims: tuple[Claim, ...] = ()
    admits: tuple[str, ...] = ()
    """What the message owns up to, such as `failure-test`. `foreign` if we cannot read it."""
    checkout: Checkout | None = None
    forbidden: tuple[str, ...] = ()
    """Command lines that were refused, or that a permission rule would deny."""
    mentioned: tuple[str, ...] = ()
    """What the turn's earlier messages own up to."""
    weakenings: tuple[Weakening, ...] = ()
