"""What `status` and `report` share: which sessions to show, and how each is headed."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from rich.cells import cell_len, set_cell_size

from hook_core.display import age, one_line, short_path
from hook_core.environment import Environment
from hook_core.ledger import Session, sessions
from hook_core.overview import Summary, Tone

Line = list[tuple[str, str]]
"""Texts with their styles."""

STYLES: dict[Tone | None, str] = {
    "accent": "bold magenta",
    "good": "green",
    "warn": "yellow",
    "bad": "red",
    "busy": "cyan",
    "faint": "dim",
    None: "",
}

_PROBE_FIELDS = ("check", "outcome", "scope", "command", "detail", "at")
_PULL_FIELDS = ("url", "repo", "number", "branch", "title", "verdict", "green", "why", "next", "at")
_LEAST_ROOM = 20
_CLOCK_SLACK = 2
"""A file's clock is coarser than ours, so its time may be a little before its last row's."""


def may_be_active_since(session: Session, start: float) -> bool:
    """Judged without reading its ledger."""
    return session.last_active() + _CLOCK_SLACK >= start


def recorded_since(env: Environment, start: float) -> list[Session]:
    """The sessions whose ledgers were written to since then."""
    recorded = (session for session in sessions(env) if session.last_active())
    return [session for session in recorded if may_be_active_since(session, start)]


def ago(at: float) -> str:
    return age(time.time() - at)


def fitted(text: str, cells: int) -> str:
    """Cut to that width, though never to so little that it says nothing."""
    room = max(_LEAST_ROOM, cells)
    return text if cell_len(text) <= room else set_cell_size(text, room - 1) + "…"


def heading(summary: Summary, home: Path, width: int | None) -> Line:
    """As in `~/shop  Fix the cart  needs an answer  5m  7c1e09ab`. The title gives way to fit."""
    place = f"{one_line(short_path(Path(summary.project), home))}  "
    age_and_id = f"  {ago(summary.need_since or summary.since)}  {summary.id[:8]}"
    title = one_line(summary.title, 80)
    if width is not None:
        title = fitted(title, width - cell_len(f"{place}  {summary.label}{age_and_id}"))
    return [
        (place, "bold"),
        (f"{title}  " if title else "", ""),
        (summary.label, STYLES[summary.tone]),
        (age_and_id, "dim"),
    ]


def in_blocks(blocks: Iterable[Iterable[Line]]) -> Iterator[tuple[str, str]]:
    """The pieces to print, with an empty line between blocks."""
    for number, lines in enumerate(blocks):
        if number:
            yield "\n", ""
        for line in lines:
            yield from line
            yield "\n", ""


def summary_json(summary: Summary) -> dict[str, Any]:
    receipt = summary.receipt
    return {
        "id": summary.id,
        "project": summary.project,
        "title": summary.title or None,
        "state": summary.state,
        "since": summary.since,
        "needs": summary.needs,
        "need_since": summary.need_since or None,
        "need_detail": summary.need_detail or None,
        "activity": summary.activity or None,
        "receipt": {"state": receipt.state, "line": receipt.line} if receipt else None,
        "last_words": summary.last_words or None,
        "offer": summary.offer or None,
        "waiting": list(summary.waiting),
        "ending": summary.verdict or None,
        "probes": [
            {key: row.get(key) for key in _PROBE_FIELDS} | {"stale": check in summary.stale}
            for check, row in summary.probes.items()
        ],
        "pulls": [{key: row.get(key) for key in _PULL_FIELDS} for row in summary.pulls],
    }
