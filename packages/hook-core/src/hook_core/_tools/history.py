"""What became of each call, from the ledger's rows about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from hook_core.ledger import Row, text_of
from hook_core.permissions import Ground, Outcome

KINDS = ("session", "call", "ask", "decision", "result")

_BY_GROUND: dict[str, str] = {
    Ground.DENY_RULE: "rule",
    Ground.ALLOW_RULE: "rule",
    Ground.READ_ONLY: "read-only",
}


@dataclass(slots=True)
class Decided:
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
    fold = _Fold(session)
    for row in rows:
        fold.take(row)
    return fold.calls


class _Fold:
    def __init__(self, session: str) -> None:
        self.calls: list[Decided] = []
        self._session, self._project = session, ""
        self._by_id: dict[str, Decided] = {}
        self._by_request: dict[str, Decided] = {}
        # A prompt comes without its call's id, so it is known by its input and its agent.
        self._by_input: dict[tuple[str, str], list[Decided]] = {}

    def take(self, row: Row) -> None:
        match row["kind"]:
            case "session":
                self._project = text_of(row, "project") or self._project
            case "call":
                self._call(row)
            case "ask":
                self._ask(row)
            case "decision":
                self._decision(row)
            case "result" if call := self._by_id.get(text_of(row, "id")):
                _ran(call)

    def _new(self, row: Row) -> Decided:
        agent, tool, subject = (text_of(row, key) for key in ("agent", "tool", "subject"))
        self.calls.append(Decided(row["at"], self._session, self._project, agent, tool, subject))
        return self.calls[-1]

    def _call(self, row: Row) -> None:
        call = self._new(row)
        call.outcome, call.ground = text_of(row, "outcome"), text_of(row, "ground")
        call.rule, call.file, call.part = (text_of(row, key) for key in ("rule", "file", "part"))
        if call.outcome in (Outcome.ALLOW, Outcome.DENY):
            call.by = _BY_GROUND.get(call.ground, "mode")
        if call_id := text_of(row, "id"):
            self._by_id[call_id] = call
        if row.get("hook") != "deny":
            self._by_input.setdefault((text_of(row, "key"), call.agent), []).append(call)

    def _ask(self, row: Row) -> None:
        alike = self._by_input.get((text_of(row, "key"), text_of(row, "agent")), [])
        waiting = (c for c in reversed(alike) if not (c.ran or (c.asked and c.by)))
        # A card that nobody answered may be followed by a prompt for the same call.
        call = min(waiting, key=lambda each: each.asked, default=None)
        if call is None and alike and alike[-1].by == "claude-code":
            call = alike[-1]  # It was answered, and ran, before the hook could note the prompt.
            call.by, call.asked = "terminal", True
        else:
            call = call or self._new(row)
            call.outcome, call.by, call.asked = Outcome.ASK, "", True
        self._by_request[text_of(row, "request")] = call

    def _decision(self, row: Row) -> None:
        known = self._by_request.get(text_of(row, "request")) or self._by_id.get(text_of(row, "id"))
        decision, rules = text_of(row, "decision"), row.get("rules")
        if decision not in (Outcome.ALLOW, Outcome.ASK, Outcome.DENY):
            return
        call = known or self._new(row)
        call.message = text_of(row, "message") or call.message
        call.saved = list(map(str, rules)) if isinstance(rules, list) else []
        if not call.ran:
            call.outcome, call.by = decision, text_of(row, "by") if decision != Outcome.ASK else ""


def _ran(call: Decided) -> None:
    """No hook hears a "Yes" in the terminal, or what auto mode's check says: only the result."""
    if call.outcome != Outcome.ALLOW:
        unasked = "classifier" if call.outcome == Outcome.CLASSIFIER else "claude-code"
        call.outcome, call.by = Outcome.ALLOW, "terminal" if call.asked else unasked
    call.ran = True
