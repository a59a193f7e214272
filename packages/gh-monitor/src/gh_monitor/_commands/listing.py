"""`gh-monitor list`: what sessions follow, from their ledgers alone."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rich.table import Column, Table
from rich.text import Text

from gh_monitor._commands import view
from gh_monitor._quoting import LONGEST_SENTENCE, inline
from gh_monitor._settings import load_settings
from gh_monitor._watching.history import History
from gh_monitor._watching.process import is_watching
from hook_core.display import age
from hook_core.environment import Environment
from hook_core.ledger import sessions

_RECENT = 3600


@dataclass(frozen=True, slots=True)
class Listed:
    """One target of one session. The field names are those of `--json`."""

    session: str
    project: str | None
    target: str
    url: str | None
    verdict: str
    green: bool
    why: str
    at: float
    watching: bool
    wakes: int
    max_wakes: int


def listed(env: Environment, *, ended_too: bool) -> Iterator[Listed]:
    for session in sessions(env):
        history = History(session)
        history.catch_up()
        if not history.followed:
            continue
        watching = is_watching(session)
        is_recent = time.time() - session.last_active() < _RECENT and not history.ended_at
        is_open = watching or is_recent or session.is_live()
        if not (is_open or ended_too):
            continue
        settings = load_settings(env, Path(history.project or env.project_dir))
        for followed in history.followed:
            yield Listed(
                session=session.id,
                project=history.project or None,
                target=str(followed.target),
                url=followed.target.url,
                verdict=followed.row.verdict or "unknown",
                green=followed.row.green,
                why=followed.row.why,
                at=followed.row.at or followed.touched_at,
                watching=watching,
                wakes=followed.wakes,
                max_wakes=settings.max_wakes,
            )


def as_table(entries: list[Listed]) -> Table:
    headings = ("Target", "Verdict", "Green", "Age", "Wakes", "Session", "Why")
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=None, pad_edge=False, header_style="bold")
    for entry in entries:
        session = Text(entry.session[:8])
        if entry.watching:
            session.append(" (watching)")
        table.add_row(
            Text(inline(entry.target)),
            view.verdict_text(inline(entry.verdict), entry.green),
            "yes" if entry.green else "no",
            age(time.time() - entry.at),
            f"{entry.wakes}/{entry.max_wakes}",
            session,
            Text(inline(entry.why, LONGEST_SENTENCE)),
        )
    return table
