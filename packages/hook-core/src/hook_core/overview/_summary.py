"""The value that every view of a session shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from hook_core.ledger import Row
from hook_core.records import decode
from hook_core.records.gate import StoredReceipt
from hook_core.records.monitor import PullRow

Tone = Literal["accent", "good", "warn", "bad", "busy", "faint"]
"""A colour by its meaning. `accent` asks for the person, and only `good` is green."""


class State(StrEnum):
    WAITING = "waiting"
    WORKING = "working"
    UNVERIFIED = "finished but unverified"
    VERIFIED = "finished and verified"
    """The receipt is `verified`, and the ending left nothing for the person."""
    FINISHED = "finished"
    """No gate judged the ending, no code changed, or verified work left a need."""
    IDLE = "idle"
    """Not yet prompted, or interrupted."""
    ENDED = "ended"


class Need(StrEnum):
    """What a session needs from the person, the most pressing first."""

    PERMISSION = "permission"
    ERROR = "error"
    FAILURE = "failure"
    ANSWER = "answer"
    REFUSAL = "refusal"

    @property
    def caption(self) -> str:
        """The word that goes before `Summary.need_detail`."""
        return _NEED_CAPTIONS[self]


_NEED_CAPTIONS = {
    Need.PERMISSION: "waits",
    Need.ERROR: "error",
    Need.FAILURE: "failure",
    Need.ANSWER: "asks",
    Need.REFUSAL: "denied",
}
_NEED_LOOKS: dict[Need, tuple[str, Tone]] = {
    Need.PERMISSION: ("needs permission", "accent"),
    Need.ERROR: ("stopped on an error", "bad"),
    Need.FAILURE: ("needs a fix", "bad"),
    Need.ANSWER: ("needs an answer", "accent"),
    Need.REFUSAL: ("stopped at a denial", "warn"),
}
_STATE_TONES: dict[State, Tone] = {
    State.WAITING: "accent",
    State.WORKING: "busy",
    State.VERIFIED: "good",
    State.UNVERIFIED: "warn",
}
_RECEIPT_TONES: dict[str, Tone] = {
    "failing": "bad",
    "running": "busy",
    "verified": "good",
    "unchanged": "faint",
}


@dataclass(frozen=True, slots=True)
class Wait:
    """A permission prompt that nobody has answered."""

    request: str
    tool: str
    subject: str
    agent: str
    since: float
    has_card: bool
    """False when it waits in the terminal alone."""


@dataclass(frozen=True, slots=True)
class Summary:
    """One session, now. Its texts are other people's: pass them through `display.one_line`."""

    id: str
    project: str
    state: State
    since: float
    """When it entered that state."""
    waiting: tuple[Wait, ...]
    verdict: str
    """What the gate said of the ending, while the session stays finished."""
    probes: Mapping[str, Row]
    """The last `probe` row for each kind of check."""
    pulls: tuple[Row, ...]
    """The last `pr` row for each pull request or branch. `pull_requests` has them typed."""
    needs: Need | None = None
    need_since: float = 0.0
    """When the need arose. With `id` and `needs`, it tells one need from the next."""
    need_detail: str = ""
    """The call that waits or was denied, the error, the failure, or the question."""
    receipt: StoredReceipt | None = None
    """The gate's, from the last ending, until the agent goes on to change something. Work that
    stopped with no ending has one that says what is left in doubt, and so has work whose code
    was changed from outside the session."""
    title: str = ""
    """The session's own name, or else the start of its first prompt."""
    activity: str = ""
    """While it works: `Running pytest -q`."""
    last_words: str = ""
    """The start of its last message, until the next prompt."""
    offer: str = ""
    """A closing offer after verified work, which is shown but is no need."""
    stale: frozenset[str] = frozenset()
    """The kinds in `probes` that ran before the last change to the code."""
    turn_seconds: float = 0.0
    """How long the turn took, once it has ended."""
    active_at: float = 0.0
    """When the session last did anything."""
    client_pid: int | None = None
    """The client's process, if it is known and still runs."""
    ended_at: float = 0.0
    """When the turn ended; 0 until it has."""
    seen_at: float = 0.0
    """When the person last went to the session, marked it as seen, or left it."""
    pulls_since: tuple[float, ...] = ()
    """For each of `pulls`, when it got its verdict."""

    @property
    def pull_requests(self) -> tuple[PullRow, ...]:
        return tuple(decode(self.pulls, PullRow))

    @property
    def holds_a_subagent(self) -> bool:
        """Whether a subagent's prompt has a card, so that the terminal may show nothing of it."""
        return any(wait.agent and wait.has_card for wait in self.waiting)

    @property
    def label(self) -> str:
        """The need in words, or else the state."""
        return _NEED_LOOKS[self.needs][0] if self.needs else self.state.value

    @property
    def tone(self) -> Tone:
        """The colour of `label`."""
        if self.needs:
            return _NEED_LOOKS[self.needs][1]
        return _STATE_TONES.get(self.state, "faint")


def receipt_tone(receipt: StoredReceipt) -> Tone:
    return _RECEIPT_TONES.get(receipt.state, "warn")


def by_need(summary: Summary) -> tuple[int, float]:
    """A sort key: by need with the oldest first, and then by state with the latest first."""
    if summary.needs:
        return list(Need).index(summary.needs), summary.need_since
    return len(Need) + list(State).index(summary.state), -summary.since
