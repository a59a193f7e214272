"""How a card ended, in words. The ledger knows: a rule or the terminal may have come first."""

from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.overview import call_key
from hook_core.records import read
from hook_core.records.panel import AskRow, DecisionRow
from panel_app._wire.messages import Request

_VERBS = {"allow": "Allowed", "deny": "Denied"}
_PLACES = {
    "phone": "from your phone",
    "panel": "in the panel",
    "terminal": "in the terminal",
    "rule": "by a rule",
}
_UNANSWERED = {
    "panel": "Left to the terminal",
    "terminal": "Answered in the terminal",
    "timeout": "Timed out",
}
GONE = "No longer waiting"


def recorded_outcome(env: Environment, request: Request, since: float) -> str:
    """Empty while the hook has not recorded an end to this call's card after `since`."""
    rows = read(Session.of(env, request.session_id), AskRow, DecisionRow)
    key = call_key(request.tool_name, request.tool_input)
    prompts = {row.request for row in rows if isinstance(row, AskRow) and row.key == key}
    for row in reversed(rows):
        if isinstance(row, DecisionRow) and row.request in prompts and row.at >= since:
            return outcome_words(row.decision, row.by)
    return ""


def outcome_words(decision: str, by: str) -> str:
    if decision in _VERBS:
        return f"{_VERBS[decision]} {_PLACES.get(by, '')}".strip()
    return _UNANSWERED.get(by, GONE)
