"""The line for Claude Code's status bar: the receipt, the pull request, and who else needs you.

It runs in the resident at every refresh, so it keeps its place in each ledger and never runs git.
"""

import functools
import threading
import unicodedata
from pathlib import Path

from hook_core.display import counted, one_line
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.overview import Overview, Summary, Tone, pull_words, receipt_tone

_COLOURS: dict[Tone, int] = {
    "accent": 35,
    "good": 32,
    "warn": 33,
    "bad": 31,
    "busy": 36,
    "faint": 2,
}
_SEPARATOR = "  "
_USUAL_WIDTH = 80
_MARGIN = 4
"""Columns that the client keeps for itself beside the line."""
_LEAST_CUT = 12
_READING = threading.Lock()

_Piece = tuple[str, Tone]


def status_line(env: Environment, session_id: str) -> str:
    """With colour codes, and no wider than `COLUMNS`. Empty when there is nothing to say."""
    with _READING:
        summaries = _overview(env.state_dir).read()
    own_id = Session.of(env, session_id).id
    pieces: list[_Piece] = []
    for summary in summaries:
        if summary.id == own_id:
            pieces += _own_pieces(summary)
    others = sum(1 for summary in summaries if summary.needs and summary.id != own_id)
    if others:
        pieces.append((f"{counted(others, 'other needs', 'others need')} you", "accent"))
    fitted = _fitted(pieces, _columns(env) - _MARGIN)
    return _SEPARATOR.join(f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m" for text, tone in fitted)


@functools.lru_cache(maxsize=4)
def _overview(state_dir: Path) -> Overview:
    return Overview(Environment({"CLAUDENEXT_HOME": str(state_dir), "HOME": "/"}, state_dir))


def _own_pieces(summary: Summary) -> list[_Piece]:
    pieces: list[_Piece] = []
    if summary.receipt and summary.receipt.state != "unchanged":
        pieces.append((one_line(summary.receipt.line), receipt_tone(summary.receipt)))
    pulls = summary.pull_requests
    broken = [pull for pull in pulls if pull.tone == "bad"]
    for pull in (broken or pulls)[-1:]:
        pieces.append((one_line(pull_words(pull), 40), pull.tone))
    if summary.holds_a_subagent:
        pieces.append(("a subagent's prompt waits in the panel", "accent"))
    return pieces


def _columns(env: Environment) -> int:
    given = env.variables.get("COLUMNS", "")
    is_number = given.isascii() and given.isdigit() and len(given) < 6
    return int(given) if is_number else _USUAL_WIDTH


def _fitted(pieces: list[_Piece], room: int) -> list[_Piece]:
    """The first piece gives way: it is cut short, then to its mark, and at last left out."""
    if not pieces:
        return []
    (text, tone), *rest = pieces
    left = room - sum(_cells(other) + len(_SEPARATOR) for other, _ in rest)
    if _cells(text) <= left:
        return pieces
    if left < _LEAST_CUT:
        mark = text.partition(" ")[0]
        has_room = len(mark) == 1 and not mark.isalnum() and left > 0
        return [(mark, tone), *rest] if has_room else _fitted(rest, room)
    while _cells(text) >= left:
        text = text[:-1]
    return [(text.rstrip() + "…", tone), *rest]


def _cells(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)
