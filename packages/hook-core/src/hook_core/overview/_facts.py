"""What the fold knows about a session, from which its state and its need follow."""

from dataclasses import dataclass, field
from enum import Enum, auto

from hook_core.ledger import Row
from hook_core.records import Attempt
from hook_core.records.core import TurnRow
from hook_core.records.gate import StoredReceipt, VerdictRow
from hook_core.records.monitor import PullRow


class Phase(Enum):
    IDLE = auto()
    WORKING = auto()
    STOPPED = auto()
    ENDED = auto()


@dataclass(slots=True)
class TurnEnd:
    """How the main agent's last turn ended. It stands until the next begins."""

    at: float
    row: TurnRow = field(default_factory=TurnRow)
    verdict: VerdictRow | None = None
    error: str = ""
    denied: Attempt | None = None
    """A call that was denied, and that the agent did not get past."""


@dataclass(slots=True)
class KnownPull:
    raw: Row
    row: PullRow
    since: float
    """When its verdict or its commit last changed."""


@dataclass(slots=True)
class SessionFacts:
    phase: Phase = Phase.IDLE
    since: float = 0.0
    """When it entered that phase."""
    end: TurnEnd | None = None
    unanswered: list[TurnEnd] = field(default_factory=list)
    """Earlier endings on a question or a denial, after which only the client has prompted."""
    receipt: StoredReceipt | None = None
    snapshot: str = ""
    """Names the code that `receipt` speaks for, while there is one."""
    pulls: dict[tuple[str, str], KnownPull] = field(default_factory=dict)
    seen_at: float = 0.0
    """When the person last went to the session, or marked it as seen."""
