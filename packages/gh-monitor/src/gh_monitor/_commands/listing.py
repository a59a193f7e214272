"""`gh-monitor list`: what sessions follow, from their ledgers alone."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.table import Column, Table
from rich.text import Text

from gh_monitor._commands import view
from gh_monitor._quoting import inline
from gh_monitor._settings import load_settings
from gh_monitor._watching.history import History
from gh_monitor._watching.process import is_watching
from hook_core.display import age
from hook_core.environment import Environment
from hook_core.ledger import sessions


def listed(env: Environment, *, ended_too: bool) -> Iterator[dict[str, Any]]:
    for session in sessions(env):
        watching = is_watching(session)
        history = History(session)
        history.catch_up()
        recent = time.time() - session.last_active() < 3600 and not history.ended_at
        if not history.followed or not (ended_too or watching or recent or session.is_live()):
            continue
        starts = [row.get("project") for row in session.rows("session")]
        project = next((folder for folder in reversed(starts) if isinstance(folder, str)), None)
        for followed in history.followed:
            target, row = followed.target, followed.row
            yield {
                "session": session.id,
                "project": project,
                "target": str(target),
                "url": target.url,
                "verdict": str(row.get("verdict", "unknown")),
                "green": row.get("green") is True,
                "why": str(row.get("why", "It has not been read yet.")),
                "at": row.get("at", followed.touched_at),
                "watching": watching,
                "wakes": followed.wakes,
                "max_wakes": load_settings(env, Path(project or env.project_dir)).max_wakes,
            }


def as_table(entries: list[dict[str, Any]]) -> Table:
    headings = ("Target", "Verdict", "Green", "Age", "Wakes", "Session", "Why")
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=None, pad_edge=False, header_style="bold")
    for entry in entries:
        table.add_row(
            Text(inline(entry["target"])),
            view.verdict_text(inline(entry["verdict"]), entry["green"]),
            "yes" if entry["green"] else "no",
            age(time.time() - entry["at"]),
            f"{entry['wakes']}/{entry['max_wakes']}",
            Text(entry["session"][:8] + (" (watching)" if entry["watching"] else "")),
            Text(inline(entry["why"], 600)),
        )
    return table
