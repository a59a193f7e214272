"""What each session is doing, from its ledger: for the panel and for `claudenext status`.

`summarize` is a pure fold over rows. `Follower` and `Overview` feed the same fold with only the
bytes that are new since they were last asked.
"""

import contextlib
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import orjson

from hook_core.environment import Environment
from hook_core.ledger import Row, Session, sessions, text_of

__all__ = ["Follower", "Overview", "State", "Summary", "Wait", "call_key", "summarize"]

_LOOK_BACK = 1 << 18
_SECONDS_BETWEEN_SCANS = 15
_CALLS_KEPT = 256


class State(StrEnum):
    WAITING = "waiting"
    WORKING = "working"
    UNVERIFIED = "finished but unverified"
    VERIFIED = "finished and verified"
    FINISHED = "finished"
    """No gate judged the ending."""
    IDLE = "idle"
    """Not yet prompted, or interrupted."""
    ENDED = "ended"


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
    """The last `pr` row for each pull request or branch."""


def call_key(tool: str, tool_input: Mapping[str, Any]) -> str:
    """Tells a call by its input, since a PermissionRequest comes without the call's id."""
    # Answering adds to the input of these two.
    stable = {"AskUserQuestion": tool_input.get("questions"), "ExitPlanMode": None}
    try:
        data = orjson.dumps([tool, stable.get(tool, tool_input)], option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:  # Nested more deeply than orjson writes.
        return ""
    return f"{zlib.crc32(data):08x}"


def summarize(session_id: str, rows: Iterable[Row]) -> Summary:
    fold = _Fold()
    for row in rows:
        fold.take(row)
    return fold.summary(session_id)


class Follower:
    """Keeps up with one session."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._fold = _Fold()
        self._offset = 0
        self._transcript_offsets: dict[str, int] = {}

    def read(self) -> Summary:
        rows, self._offset = self._session.rows_since(self._offset)
        for row in rows:
            self._fold.take(row)
        # No hook hears a "Yes" in the terminal until the call is over. The transcript does.
        earlier, self._transcript_offsets = self._transcript_offsets, {}
        for request, ask in list(self._fold.asks.items()):
            asked_at = ask.row.get("offset")
            if isinstance(asked_at, int) and (transcript := text_of(ask.row, "transcript")):
                start = earlier.get(request, max(0, asked_at - _LOOK_BACK))
                for line in _lines(transcript, start):
                    for call_id, key, ran in _calls_past_asking(line):
                        # Before the ask, the same input is an earlier call's.
                        self._fold.release(
                            call_id, key if start >= asked_at else "", ask.agent, ran
                        )
                    start += len(line)
                self._transcript_offsets[request] = start
        return self._fold.summary(self._session.id)

    def has_run(self, request: str) -> bool:
        """Whether this wait ended because its call started, as of the last `read`."""
        return request in self._fold.ran


class Overview:
    """Keeps up with every live session."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._followers: dict[Session, Follower] = {}
        self._scanned: tuple[int, float] | None = None
        self._candidates: list[Session] = []

    def read(self) -> list[Summary]:
        """Those that wait come first, then by state and with the latest change first."""
        self._followers = {
            session: self._followers.get(session) or Follower(session)
            for session in self._scan()
            if session.is_live()
        }
        found = [follower.read() for follower in self._followers.values()]
        live = [summary for summary in found if summary.state != State.ENDED]
        return sorted(live, key=lambda summary: (list(State).index(summary.state), -summary.since))

    def _scan(self) -> list[Session]:
        """Listing a month of sessions is the costly part, so it is done when one is added, and
        now and then for one that was resumed."""
        try:
            changed = (self._env.state_dir / "sessions").stat().st_mtime_ns
        except OSError:
            return []
        if self._scanned != (stamp := (changed, time.monotonic() // _SECONDS_BETWEEN_SCANS)):
            self._scanned, recent = stamp, time.time() - _SECONDS_BETWEEN_SCANS
            self._candidates = [
                session
                for session in sessions(self._env)
                # A folder that was only just made is about to be live.
                if session.is_live() or not 0 < session.last_active() < recent
            ]
        return self._candidates


@dataclass(slots=True)
class _Ask:
    row: Row
    agent: str
    key: str
    call_id: str
    has_card: bool
    allowed: bool = False
    """It is kept until its call starts, so that the start is not credited to a twin."""


@dataclass(slots=True)
class _Fold:
    project: str = ""
    state: State = State.IDLE
    since: float = 0
    verdict: str = ""
    sent_back: bool = False
    """The gate has just blocked an ending, so that this Stop does not end the turn."""
    unasked: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The key and agent of each call that has neither been asked about nor ended."""
    released: dict[str, None] = field(default_factory=dict)
    ran: dict[str, None] = field(default_factory=dict)
    asks: dict[str, _Ask] = field(default_factory=dict)
    probes: dict[str, Row] = field(default_factory=dict)
    pulls: dict[tuple[str, str], Row] = field(default_factory=dict)

    def take(self, row: Row) -> None:
        match row["kind"]:
            case "session":
                self._session(row)
            case "prompt" | "turn":
                self._turn(row)
            case "verdict":
                self._verdict(row)
            case "call":
                self._call(row)
            case "ask":
                self._ask(row)
            case "decision":
                self._decision(row)
            case "result":
                self.release(text_of(row, "id"), text_of(row, "key"), text_of(row, "agent"), True)
            case "probe":
                self.probes[text_of(row, "check")] = row
            case "pr":
                self._pull(row)

    def release(self, call_id: str, key: str, agent: str, ran: bool) -> None:
        """This call is past its prompt. At most one ask was for it."""
        self.unasked.pop(call_id, None)
        own = [name for name, ask in self.asks.items() if call_id and ask.call_id == call_id]
        if not own and key and call_id not in self.released:
            alike = (key, agent, "")
            own = [name for name, a in self.asks.items() if (a.key, a.agent, a.call_id) == alike]
        if own:
            del self.asks[own[0]]
            if ran:
                _keep(self.ran, own[0], None)
            if call_id:
                _keep(self.released, call_id, None)

    def summary(self, session_id: str) -> Summary:
        waiting = tuple(
            Wait(name, text_of(r, "tool"), text_of(r, "subject"), ask.agent, r["at"], ask.has_card)
            for name, ask in self.asks.items()
            for r in (ask.row,)
            if not ask.allowed
        )
        state, since = (State.WAITING, waiting[0].since) if waiting else (self.state, self.since)
        probes, pulls = dict(self.probes), tuple(self.pulls.values())
        return Summary(session_id, self.project, state, since, waiting, self.verdict, probes, pulls)

    def _enter(self, state: State, row: Row, verdict: str = "") -> None:
        if state != self.state or not self.since:
            self.state, self.since = state, row["at"]
        self.verdict, self.sent_back = verdict, False

    def _session(self, row: Row) -> None:
        self.project = text_of(row, "project") or self.project
        if row.get("source") != "compact":  # That start comes in the middle of a turn.
            self._enter(State.ENDED if row.get("state") == "end" else State.IDLE, row)
            self.asks.clear()
            self.unasked.clear()

    def _turn(self, row: Row) -> None:
        match row.get("state", "start"):
            case "start":
                self._enter(State.WORKING, row)
                self._drop_own_asks(with_cards=False)
            case "interrupted":
                self._enter(State.IDLE, row)
                self._drop_own_asks(with_cards=False)
            case "end":
                if not self.sent_back and self.state not in (State.VERIFIED, State.UNVERIFIED):
                    self._enter(State.FINISHED, row)
                self.sent_back = False
                self._drop_own_asks(with_cards=True)

    def _verdict(self, row: Row) -> None:
        if row.get("verdict") == "block":
            self._enter(State.WORKING, row)
            self.sent_back = True
        else:
            backed = row.get("verified") is True and row.get("verdict") == "pass"
            state = State.VERIFIED if backed else State.UNVERIFIED
            self._enter(state, row, text_of(row, "summary"))
        self._drop_own_asks(with_cards=True)

    def _drop_own_asks(self, *, with_cards: bool) -> None:
        """A background subagent's prompts outlast the main agent's turn."""
        self.unasked = {name: call for name, call in self.unasked.items() if call[1]}
        self.asks = {
            name: ask
            for name, ask in self.asks.items()
            if ask.agent or (ask.has_card and not ask.allowed and not with_cards)
        }

    def _call(self, row: Row) -> None:
        self._enter(State.WORKING, row)
        if row.get("hook") != "deny":
            _keep(self.unasked, text_of(row, "id"), (text_of(row, "key"), text_of(row, "agent")))

    def _ask(self, row: Row) -> None:
        self._enter(State.WORKING, row)
        key, agent = text_of(row, "key"), text_of(row, "agent")
        call_id = next((n for n, call in self.unasked.items() if key and call == (key, agent)), "")
        self.unasked.pop(call_id, None)
        self.asks = {n: a for n, a in self.asks.items() if not (a.allowed and a.key == key)}
        self.asks[text_of(row, "request")] = _Ask(row, agent, key, call_id, row.get("card") is True)

    def _decision(self, row: Row) -> None:
        if ask := self.asks.get(request := text_of(row, "request")):
            ask.has_card, ask.allowed = False, row.get("decision") == "allow"
            if row.get("decision") == "deny" or row.get("closed") is True:
                del self.asks[request]

    def _pull(self, row: Row) -> None:
        repo, branch, url = text_of(row, "repo"), text_of(row, "branch"), text_of(row, "url")
        if url:  # The branch that was pushed now has a pull request.
            self.pulls.pop((repo, branch), None)
        self.pulls[repo, url or branch] = row


def _keep(recent: dict[str, Any], name: str, value: object) -> None:
    recent[name] = value
    if len(recent) > _CALLS_KEPT:
        del recent[next(iter(recent))]


def _lines(transcript: str, start: int) -> Iterator[bytes]:
    with contextlib.suppress(OSError, ValueError):
        if Path(transcript).is_file():
            with open(transcript, "rb") as file:
                file.seek(start)
                yield from (line for line in file if line.endswith(b"\n"))


def _calls_past_asking(line: bytes) -> Iterator[tuple[str, str, bool]]:
    """For each call that this row shows started or over: its id, its key, and whether it ran."""
    if b'"call-started"' not in line and b'"tool_result"' not in line:
        return
    with contextlib.suppress(orjson.JSONDecodeError):
        match orjson.loads(line):
            case {"type": "call-started", "name": str(tool), "input": dict(given)} as row:
                yield text_of(row, "toolUseId"), call_key(tool, given), True
            case {"type": "user", "message": {"content": list(blocks)}}:
                for block in filter(lambda block: isinstance(block, dict), blocks):
                    yield text_of(block, "tool_use_id"), "", not block.get("is_error")
