"""Folding a session's rows, one at a time, into its summary. Pure."""

import math
from collections.abc import Iterable

from hook_core._claude.tools import EDIT_TOOLS, SHELL_TOOLS
from hook_core.display import counted, shorten
from hook_core.ledger import Row
from hook_core.overview._checks import LastChecks
from hook_core.overview._denials import Denials, may_change_things
from hook_core.overview._facts import KnownPull, Phase, SessionFacts, TurnEnd
from hook_core.overview._needs import Cause, is_mere_offer, pressing_cause, state_of
from hook_core.overview._summary import Summary, Wait
from hook_core.overview._words import activity_words, in_project
from hook_core.records import PAIRED, Attempt, Pairing, Record, decoder
from hook_core.records.core import CallRow, ResultRow, SeenRow, SessionRow, TurnRow
from hook_core.records.gate import (
    ChangeRow,
    ProbeRow,
    PromptRow,
    ShippedRow,
    StoredReceipt,
    VerdictRow,
)
from hook_core.records.monitor import PullRow
from hook_core.records.panel import AskRow

decode_row = decoder(
    *PAIRED, SeenRow, PromptRow, ProbeRow, ChangeRow, ShippedRow, VerdictRow, PullRow
)

_LONGEST_TITLE = 60
_SAME_STOP_SECONDS = 1.0
"""Installs in several environments each write the row of one Stop."""
_LEFT_BY_THE_PERSON = ("prompt_input_exit", "clear", "logout", "resume")
_NOT_ASKED_TO_END = "other"
"""The client's reason for ending after a signal, and at the end of a run with `-p`."""
_DIED = "Claude Code went away in the middle of the turn."
_NEVER_FINISHED = StoredReceipt("unchecked", "○ a check had not finished when the session ended")


def summarize(session_id: str, rows: Iterable[Row]) -> Summary:
    fold = SessionFold()
    for row in rows:
        fold.take(row)
    return fold.summary(session_id)


class SessionFold:
    """What the rows so far say of one session."""

    def __init__(self) -> None:
        self.facts = SessionFacts()
        self.pairing = Pairing()
        self.project = ""
        self.transcript = ""
        self._name = ""
        self._first_prompt = ""
        self._active_at = 0.0
        self._turn_began: float | None = None
        """None when no row marked the start, so that none may mark the end either."""
        self._worked_at = 0.0
        """When the main agent last got a prompt or made a call."""
        self._sent_back = False
        """The gate has just blocked an ending, so that this Stop does not end the turn."""
        self._passed_over_at = 0.0
        """When the last Stop came that did not end the turn."""
        self._denials = Denials()
        self._checks = LastChecks()

    def take(self, row: Row) -> None:
        if record := decode_row(row):
            self.take_record(record, row)

    def take_record(self, record: Record, row: Row) -> Attempt | None:
        """Returns the attempt that the record is about, if any."""
        attempt = self.pairing.take(record)
        if attempt is None:
            self._take_other(record, row)
            return None
        self._active_at = record.at
        self._denials.take(attempt)
        if isinstance(record, (CallRow, AskRow)):
            self._work(record)
        elif isinstance(record, ResultRow):
            self._ran(attempt, record)
        return attempt

    def _ran(self, attempt: Attempt, result: ResultRow) -> None:
        if self._is_an_edit(attempt, result):
            self._checks.edited()
        elif result.tool in SHELL_TOOLS and attempt.call and may_change_things(attempt.call):
            self._checks.ran_a_command()

    def _is_an_edit(self, attempt: Attempt, result: ResultRow) -> bool:
        """Plans and scratch files are not the project's."""
        path = in_project(attempt.subject, self.project)
        return result.ok and result.tool in EDIT_TOOLS and path[:1] not in ("", "/")

    def client_gone(self) -> None:
        """The client's process is no more. Its end is put just after it was last known alive."""
        if self.facts.phase != Phase.ENDED:
            at = math.nextafter(max(self._active_at, self.facts.seen_at), math.inf)
            ended = SessionRow(at=at, state="end", reason=_NOT_ASKED_TO_END)
            self.pairing.take(ended)
            self._end_session(ended)

    @property
    def seems_mid_turn(self) -> bool:
        """Whether no row has told of the end of the main agent's turn."""
        end = self.facts.end
        return self._turn_began is not None and (end is None or end.error == _DIED)

    def interrupted(self, at: float) -> None:
        """The transcript shows an interruption, which may be an earlier turn's."""
        if at <= self._worked_at:
            return
        if self.facts.phase != Phase.ENDED:
            row = TurnRow(at=at, state="interrupted")
            self.pairing.take(row)
            self._turn(row)
        else:  # It was idle when it ended, and did not die in its turn.
            self.facts.end, self._turn_began = None, None

    def waits(self) -> tuple[Wait, ...]:
        return tuple(
            Wait(ask.request, ask.tool, ask.about, ask.agent, ask.at, attempt.has_card)
            for attempt in self.pairing.prompted()
            if attempt.is_waiting and (ask := attempt.ask)
        )

    def cause(self) -> Cause | None:
        return pressing_cause(self.facts, self.waits(), self.project)

    def summary(self, session_id: str, client_pid: int | None = None) -> Summary:
        facts, end = self.facts, self.facts.end
        waits, cause = self.waits(), self.cause()
        began = self._turn_began
        return Summary(
            id=session_id,
            project=self.project,
            state=state_of(facts, waits),
            since=waits[0].since if waits else facts.since,
            waiting=waits,
            verdict=end.verdict.summary if end and end.verdict else "",
            probes=self._checks.rows,
            pulls=tuple(pull.raw for pull in facts.pulls.values()),
            needs=cause.need if cause else None,
            need_since=cause.since if cause else 0.0,
            need_detail=cause.detail if cause else "",
            receipt=self._receipt(waits),
            title=self._name or shorten(self._first_prompt, _LONGEST_TITLE),
            activity="" if waits else self._activity(),
            last_words=end.row.excerpt if end and not end.error else "",
            offer=end.row.question if end and is_mere_offer(facts) else "",
            stale=self._checks.stale,
            turn_seconds=end.at - began if end and began is not None else 0.0,
            active_at=self._active_at,
            client_pid=client_pid,
            ended_at=end.at if end else 0.0,
            seen_at=facts.seen_at,
            pulls_since=tuple(pull.since for pull in facts.pulls.values()),
        )

    def _receipt(self, waits: tuple[Wait, ...]) -> StoredReceipt | None:
        phase, receipt = self.facts.phase, self.facts.receipt
        if receipt is None:
            is_at_work = phase == Phase.WORKING or bool(waits)
            return None if is_at_work else self._checks.stand_in_receipt()
        if receipt.state == "running" and phase == Phase.ENDED:
            return _NEVER_FINISHED
        return receipt

    def _take_other(self, record: Record, row: Row) -> None:
        if not isinstance(record, SeenRow | PullRow):
            self._active_at = record.at
        match record:
            case SessionRow():
                self._session(record)
            case TurnRow():
                self._turn(record)
            case PromptRow():
                self._checks.has_gate = True
                self._begin_turn(record.at, by_machine=not record.human)
            case VerdictRow():
                self._verdict(record)
            case ProbeRow(baseline=False):
                self._probe(record, row)
            case ChangeRow() if record.bears_on_checks:
                self._checks.changed(record)
                self.facts.receipt = None
            case PullRow():
                self._pull(record, row)
            case SeenRow():
                if record.client_gone:
                    self.client_gone()
                self.facts.seen_at = record.at

    def _enter(self, phase: Phase, at: float) -> None:
        if phase != self.facts.phase or not self.facts.since:
            self.facts.phase, self.facts.since = phase, at

    def _session(self, row: SessionRow) -> None:
        self.project = row.project or self.project
        self.transcript = row.transcript or self.transcript
        self._name = row.title or self._name
        if row.state == "end":
            self._end_session(row)
        elif row.source != "compact":  # That start comes in the middle of a turn.
            self._rest(row.at)

    def _rest(self, at: float) -> None:
        """The person is at the session, which waits for their prompt."""
        self._enter(Phase.IDLE, at)
        self.facts.end, self.facts.seen_at = None, at
        self.facts.unanswered.clear()
        self._turn_began = None

    def _end_session(self, row: SessionRow) -> None:
        mid_turn = self._turn_began is not None and self.facts.end is None
        if row.reason in _LEFT_BY_THE_PERSON:
            self.facts.seen_at = row.at
        elif mid_turn and row.reason == _NOT_ASKED_TO_END:
            self.facts.end = TurnEnd(row.at, error=_DIED)
        self._enter(Phase.ENDED, row.at)

    def _turn(self, row: TurnRow) -> None:
        self._name = row.title or self._name
        match row.state:
            case "start":
                self._first_prompt = self._first_prompt or row.excerpt
                self._begin_turn(row.at, by_machine=row.by_machine)
            case "interrupted":
                self._rest(row.at)
            case "failed":
                reason = row.excerpt or f"The API failed: {row.error or 'unknown'}."
                self.facts.end = TurnEnd(row.at, row, error=reason)
                self._enter(Phase.STOPPED, row.at)
            case "end":
                self._stop(row)

    def _begin_turn(self, at: float, *, by_machine: bool) -> None:
        self._worked_at = at
        end, unanswered = self.facts.end, self.facts.unanswered
        if not by_machine:
            unanswered.clear()
        elif end and (end.row.closing == "question" or end.denied):
            unanswered.append(end)
        # Word of a background task can come in the middle of a turn, which then goes on.
        goes_on = by_machine and self.seems_mid_turn
        if not goes_on and not any(earlier.denied for earlier in unanswered):
            self._denials = Denials()
        if not goes_on and not (by_machine and self._stopped_to_wait()):
            self._turn_began = at
        self.pairing.close_turn(cards_stay=True)
        self.facts.end, self._sent_back = None, False
        self._enter(Phase.WORKING, at)

    def _stopped_to_wait(self) -> bool:
        """For subagents or a check. The turn that takes their results counts as the same."""
        end, receipt = self.facts.end, self.facts.receipt
        if end is None or self._turn_began is None:
            return False
        return bool(end.row.subagents) or (receipt is not None and receipt.state == "running")

    def _stop(self, row: TurnRow) -> None:
        self._checks.stopped()
        if self._sent_back:
            self._sent_back, self._passed_over_at = False, row.at
            return
        if self.facts.end is None and row.at - self._passed_over_at < _SAME_STOP_SECONDS:
            return
        end = self._ending(row.at)
        is_bare = row == TurnRow(at=row.at, state="end")
        if not is_bare:  # A panel of version 0.1 writes a bare row beside ours.
            end.row = row
        end.denied = self._denials.standing(end.row)
        for earlier in self.facts.unanswered:
            if earlier.denied is end.denied:  # It is one need, and dates from then.
                end.denied = None
            elif earlier.denied and not self._denials.stands(earlier.denied, earlier.row):
                earlier.denied = None

    def _ending(self, at: float) -> TurnEnd:
        """The gate's row and the turn's row tell of the same ending."""
        self.facts.end = self.facts.end or TurnEnd(at)
        self._enter(Phase.STOPPED, at)
        return self.facts.end

    def _verdict(self, row: VerdictRow) -> None:
        self.pairing.close_turn(cards_stay=False)
        self._checks.judged(row)
        self.facts.receipt = row.receipt or _plain_receipt(row)
        self.facts.snapshot = row.snapshot
        self._sent_back = row.verdict == "block"
        if self._sent_back:
            self.facts.end = None
            self._enter(Phase.WORKING, row.at)
        else:
            self._ending(row.at).verdict = row

    def _work(self, row: CallRow | AskRow) -> None:
        self._enter(Phase.WORKING, row.at)
        if not row.agent:  # A background subagent works on after the main agent's ending.
            self.facts.end = None
            self._sent_back, self._passed_over_at = False, 0.0
        if isinstance(row, AskRow):
            return
        if not row.agent:
            self._worked_at = row.at
        if may_change_things(row):
            self.facts.receipt = None

    def _probe(self, probe: ProbeRow, row: Row) -> None:
        self._checks.probed(probe, row)
        if probe.outcome == "fail":  # Whatever the last receipt said, it did not know this.
            self.facts.receipt = None

    def _pull(self, pull: PullRow, row: Row) -> None:
        pulls = self.facts.pulls
        if pull.url:  # The branch that was pushed now has a pull request.
            pulls.pop((pull.repo, pull.branch), None)
        key = (pull.repo, pull.url or pull.branch)
        since = pull.at
        known = pulls.get(key)
        if known and (known.row.verdict, known.row.sha) == (pull.verdict, pull.sha):
            since = known.since
        pulls[key] = KnownPull(row, pull, since)

    def _activity(self) -> str:
        end = self.facts.end
        if self.facts.phase == Phase.STOPPED and end and end.row.background:
            return f"{counted(end.row.background, 'task')} in the background"
        if self.facts.phase != Phase.WORKING:
            return ""
        latest = self.pairing.latest_open()
        return activity_words(latest.call, self.project) if latest and latest.call else "Thinking"


def _plain_receipt(row: VerdictRow) -> StoredReceipt:
    """For the row of a gate that writes no receipts, and says only whether it found backing."""
    if row.verified:
        return StoredReceipt("verified", f"✓ {row.summary}")
    return StoredReceipt("unchecked", f"○ {row.summary}")
