"""Which call, permission prompt, decision and result belong together.

Calls and results share an id. A prompt comes without one, so it is known by its input and agent.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from hook_core.records._codec import Record
from hook_core.records.core import CallRow, ResultRow, SessionRow, TurnRow
from hook_core.records.panel import AskRow, DecisionRow

PAIRED: tuple[type[Record], ...] = (SessionRow, TurnRow, CallRow, AskRow, DecisionRow, ResultRow)
"""The types that `pair` reads."""

_Value = TypeVar("_Value")
_MOST_REMEMBERED = 512
_NOT_PEOPLE = ("rule", "auto-check")


@dataclass(slots=True, eq=False)
class Attempt:
    """One tool call, with every row about it. Any of the rows may be missing."""

    first: CallRow | AskRow | DecisionRow | ResultRow
    """The earliest, which gives its time, tool and agent."""
    call: CallRow | None = None
    ask: AskRow | None = None
    """The latest prompt for it."""
    answer: DecisionRow | None = None
    """How that prompt's card closed."""
    decisions: list[DecisionRow] = field(default_factory=list)
    """All of them, oldest first."""
    result: ResultRow | None = None
    """None while it runs, and for good if it was refused or interrupted."""
    started: bool = False
    """It is known to have got past its prompt."""
    over: bool = False
    """No prompt can come for it any more."""

    @property
    def id(self) -> str:
        known = self.call or self.result
        return known.id if known else ""

    @property
    def subject(self) -> str:
        return "" if isinstance(self.first, ResultRow) else self.first.subject

    @property
    def is_waiting(self) -> bool:
        """Whether a prompt for it is up."""
        return self.ask is not None and not (self.over or self.started or self._was_allowed)

    @property
    def is_denied(self) -> bool:
        """Whether a denial is on record. Those of the client's own are not."""
        if self.result or self.started:
            return False
        if self.call and self.call.hook == "deny":
            return not (self.is_waiting or self._was_allowed)
        if self.ask or self.decisions:
            return any(each.decision == "deny" for each in self.decisions)
        return self.call is not None and self.call.outcome == "deny"

    @property
    def refused_by_person(self) -> bool:
        return any(
            each.decision == "deny" and each.by not in _NOT_PEOPLE for each in self.decisions
        )

    @property
    def _was_allowed(self) -> bool:
        return self.answer is not None and self.answer.decision == "allow"

    @property
    def has_card(self) -> bool:
        return self.ask is not None and self.ask.card and self.answer is None


def pair(records: Iterable[Record]) -> list[Attempt]:
    """One for each call, oldest first. Records of types other than `PAIRED` are passed over."""
    pairing = Pairing()
    touched = (pairing.take(record) for record in records)
    return list(dict.fromkeys(attempt for attempt in touched if attempt))


class Pairing:
    """Pairs records as they come. It remembers only the latest calls, so its size is bounded."""

    def __init__(self) -> None:
        self._by_id: dict[str, Attempt] = {}
        self._by_request: dict[str, Attempt] = {}
        self._open: dict[Attempt, None] = {}
        """Those that are not over, oldest first."""
        self._last_result: Attempt | None = None

    def take(self, record: Record) -> Attempt | None:
        """Returns the attempt that the record is about, if it is about one."""
        match record:
            case CallRow():
                return self._call(record)
            case ResultRow():
                return self._result(record)
            case AskRow():
                return self._ask(record)
            case DecisionRow():
                return self._decision(record)
            case TurnRow():
                self.close_turn(cards_stay=record.state in ("start", "interrupted"))
            case SessionRow() if record.source != "compact":
                self._close(*self._open)
        return None

    def prompted(self) -> list[Attempt]:
        """Those that have had a prompt and have not started, the earliest prompt first."""
        asked = [attempt for attempt in self._open if attempt.ask and not attempt.started]
        return sorted(asked, key=lambda attempt: attempt.ask.at if attempt.ask else 0)

    def latest_open(self) -> Attempt | None:
        """The latest call that has no result yet, and is not known to be denied."""
        return next((each for each in reversed(self._open) if not each.is_denied), None)

    def of_request(self, request: str) -> Attempt | None:
        return self._by_request.get(request)

    def close_turn(self, *, cards_stay: bool) -> None:
        """End the main agent's calls. A background subagent's prompts outlast its turn."""
        self._last_result = None
        for attempt in list(self._open):
            stays = cards_stay and attempt.has_card
            if not attempt.first.agent and not stays:
                self._close(attempt)

    def release(self, call_id: str, key: str, agent: str, *, ran: bool) -> Attempt | None:
        """This call is past its prompt. With no row of its own, it is known by `key`."""
        attempt = self._by_id.get(call_id)
        if attempt is None:
            nameless = (each for each in self._alike(key, agent) if not each.id)
            attempt = next(nameless, None)
        if attempt is None:
            return None
        if call_id:
            _remember(self._by_id, call_id, attempt)
        if ran:
            attempt.started = True
        else:
            self._close(attempt)
        return attempt

    def _call(self, call: CallRow) -> Attempt:
        attempt = Attempt(call, call=call, over=call.hook == "deny")
        if call.id:
            _remember(self._by_id, call.id, attempt)
        if not attempt.over:
            _remember_open(self._open, attempt)
        return attempt

    def _result(self, result: ResultRow) -> Attempt:
        attempt = self.release(result.id, result.key, result.agent, ran=True)
        attempt = attempt or Attempt(result, started=True, over=True)
        attempt.result = result
        self._close(attempt)
        self._last_result = attempt
        return attempt

    def _ask(self, ask: AskRow) -> Attempt:
        attempt = self._by_id.get(ask.id) or self._asked_about(ask) or Attempt(ask)
        if attempt.result is None:  # A card may lift the hook's own deny, so that is open again.
            attempt.over = False
            _remember_open(self._open, attempt)
        if ask.card or not attempt.has_card:
            attempt.ask, attempt.answer = ask, None
        _remember(self._by_request, ask.request, attempt)
        return attempt

    def _asked_about(self, ask: AskRow) -> Attempt | None:
        alike = self._alike(ask.key, ask.agent)
        # Twins are asked about in turn, so one that was allowed has had its start by now.
        self._close(*(each for each in alike if each.ask and not each.is_waiting))
        if unasked := [each for each in alike if each.ask is None]:
            return unasked[0]
        # One call may be noted twice: a card that nobody answered is followed by the client's
        # prompt, and hook-core cannot know of a panel that is installed in another environment.
        if asked := [each for each in alike if each.call and each.is_waiting]:
            return asked[-1]
        # The person may answer, and the call run, before the hook has noted the prompt.
        last = self._last_result
        if last and last.call and last.ask is None and last.call.outcome == "ask":
            return last if (last.call.key, last.call.agent) == (ask.key, ask.agent) else None
        return None

    def _decision(self, decision: DecisionRow) -> Attempt:
        attempt = self._by_request.get(decision.request) or self._by_id.get(decision.id)
        attempt = attempt or Attempt(decision, over=True)
        attempt.decisions.append(decision)
        if attempt.ask and attempt.ask.request == decision.request:
            attempt.answer = decision
        if decision.decision == "deny" or decision.closed:
            self._close(attempt)
        return attempt

    def _alike(self, key: str, agent: str) -> list[Attempt]:
        """The attempts of this agent with this input that have yet to start, oldest first."""
        if not key:
            return []
        return [
            attempt
            for attempt in self._open
            if (known := attempt.call or attempt.ask)
            and (known.key, known.agent) == (key, agent)
            and not attempt.started
        ]

    def _close(self, *attempts: Attempt) -> None:
        for attempt in attempts:
            attempt.over = True
            self._open.pop(attempt, None)


def _remember(recent: dict[str, _Value], name: str, value: _Value) -> None:
    recent[name] = value
    if len(recent) > _MOST_REMEMBERED:
        del recent[next(iter(recent))]


def _remember_open(recent: dict[Attempt, None], attempt: Attempt) -> None:
    """Room is made by forgetting the oldest call that has no prompt."""
    recent[attempt] = None
    if len(recent) > _MOST_REMEMBERED:
        del recent[next((each for each in recent if not each.ask), next(iter(recent)))]
