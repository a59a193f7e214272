"""What became of each call, and who decided it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hook_core.ledger import Row
from hook_core.permissions import Ground, Outcome
from hook_core.records import PAIRED, Attempt, decode, pair
from hook_core.records.core import ResultRow, SessionRow

KINDS = tuple(record.KIND for record in PAIRED)

_ANSWERS = (Outcome.ALLOW, Outcome.ASK, Outcome.DENY)
_BY_GROUND: dict[str, str] = {
    Ground.DENY_RULE: "rule",
    Ground.ALLOW_RULE: "rule",
    Ground.READ_ONLY: "read-only",
}


@dataclass(slots=True)
class Decided:
    """One line of `claudenext log`. Its fields are those of `--json`."""

    at: float
    session: str
    project: str
    agent: str
    tool: str
    subject: str
    outcome: str = Outcome.ASK
    """`ask` and `classifier` stay when no answer is on record."""
    by: str = ""
    ground: str = ""
    """What the rules made of it, before anyone answered."""
    rule: str = ""
    file: str = ""
    part: str = ""
    message: str = ""
    saved: list[str] = field(default_factory=list)
    asked: bool = False
    ran: bool = False


def history(session: str, rows: Iterable[Row]) -> list[Decided]:
    """One for each call, oldest first."""
    records = list(decode(rows, *PAIRED))
    starts = [each for each in records if isinstance(each, SessionRow) and each.project]
    return [
        _decided(attempt, session, _project_at(attempt.first.at, starts))
        for attempt in pair(records)
        if not isinstance(attempt.first, ResultRow)
    ]


def _project_at(at: float, starts: list[SessionRow]) -> str:
    """A session may be resumed in another folder."""
    return next((start.project for start in reversed(starts) if start.at <= at), "")


def _decided(attempt: Attempt, session: str, project: str) -> Decided:
    first = attempt.first
    line = Decided(first.at, session, project, first.agent, first.tool, attempt.subject)
    line.outcome, line.by = _outcome(attempt)
    line.asked, line.ran = attempt.ask is not None, attempt.result is not None
    if call := attempt.call:
        line.ground, line.rule, line.file, line.part = call.ground, call.rule, call.file, call.part
    for decision in attempt.decisions:
        if decision.decision in _ANSWERS:
            line.message = decision.message or line.message
            line.saved = list(decision.rules)
    return line


def _outcome(attempt: Attempt) -> tuple[str, str]:
    """No hook hears a "Yes" in the terminal, or what auto mode's check says: only the result."""
    outcome, by = _last_word(attempt)
    if attempt.result is None or outcome == Outcome.ALLOW:
        return outcome, by
    if attempt.ask:
        return Outcome.ALLOW, "terminal"
    return Outcome.ALLOW, "classifier" if outcome == Outcome.CLASSIFIER else "claude-code"


def _last_word(attempt: Attempt) -> tuple[str, str]:
    """The last answer on record, and whose it was."""
    decisions = [attempt.answer] if attempt.ask else attempt.decisions
    answers = [each for each in decisions if each and each.decision in _ANSWERS]
    if answers and answers[-1].decision != Outcome.ASK:
        return answers[-1].decision, answers[-1].by
    call = attempt.call
    if call and call.hook == "deny":
        return Outcome.DENY, "rule"
    if answers or attempt.ask or call is None:
        return Outcome.ASK, ""
    if call.outcome in (Outcome.ALLOW, Outcome.DENY):
        return call.outcome, _BY_GROUND.get(call.ground, "mode")
    return call.outcome, ""
