"""`claudenext status`: every live session on one screen."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.text import Text

from hook_core.cli import console, named_session, print_json
from hook_core.display import age, one_line, short_path
from hook_core.environment import Environment
from hook_core.ledger import text_of
from hook_core.overview import Follower, Overview, State, Summary

_PROBE_FIELDS = ("check", "outcome", "scope", "command", "detail", "at")
_PULL_FIELDS = ("url", "repo", "number", "branch", "title", "verdict", "green", "why", "next", "at")
_STYLES = {
    State.WAITING: "bold yellow",
    State.WORKING: "cyan",
    State.UNVERIFIED: "yellow",
    **dict.fromkeys((State.VERIFIED, "pass", "ready", "merged"), "green"),
    **dict.fromkeys(("fail", "failing", "merged-failing", "conflict", "changes-requested"), "red"),
}


def status(
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Show this one, even if it has ended.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one object.")] = False,
) -> None:
    """Show every live session. For each: what waits, the evidence and the pull requests."""
    env = Environment.current()
    found = [Follower(named_session(env, session)).read()] if session else Overview(env).read()
    if as_json:
        print_json({"sessions": [_as_json(summary) for summary in found]})
        return
    out = console()
    if not found:
        out.print("No session is live. If one should be, run `claudenext doctor`.")
    for number, summary in enumerate(found):
        if number:
            out.print()
        for line in _lines(summary, env.home):
            out.print(line)


def _as_json(summary: Summary) -> dict[str, Any]:
    return {
        "id": summary.id,
        "project": summary.project,
        "state": summary.state,
        "since": summary.since,
        "waiting": [asdict(wait) for wait in summary.waiting],
        "ending": summary.verdict or None,
        "probes": [{key: row.get(key) for key in _PROBE_FIELDS} for row in summary.probes.values()],
        "pulls": [{key: row.get(key) for key in _PULL_FIELDS} for row in summary.pulls],
    }


def _lines(summary: Summary, home: Path) -> Iterator[Text]:
    yield Text.assemble(
        (one_line(short_path(Path(summary.project), home)), "bold"),
        "  ",
        (summary.state, _STYLES.get(summary.state, "")),
        (f"  {_age(summary.since)}  {summary.id[:8]}", "dim"),
    )
    for wait in summary.waiting:
        where = "in the panel" if wait.has_card else "in the terminal"
        subject = wait.subject.removeprefix(f"{summary.project}/")
        yield _line("waits", where, f"{wait.tool}  {subject}", wait.since, "yellow")
    for check, row in summary.probes.items():
        command = text_of(row, "command") + " (a part)" * (row.get("scope") == "part")
        yield _line(check, text_of(row, "outcome"), command, row["at"])
    for row in summary.pulls:
        name = f"#{row['number']}" if row.get("number") else "CI"
        where = text_of(row, "url") or f"{text_of(row, 'repo')} {text_of(row, 'branch')}"
        yield _line(name, text_of(row, "verdict"), where, row["at"])
        yield Text(f"{'':10}{one_line(text_of(row, 'why'))}", "dim")
    if summary.verdict:
        yield Text(f"  {'ending':<8}{one_line(summary.verdict, 300)}")


def _line(label: str, word: str, detail: str, at: float, style: str = "") -> Text:
    return Text.assemble(
        f"  {one_line(label):<7} ",
        (one_line(word), style or _STYLES.get(word, "yellow")),
        f"  {one_line(detail.strip(), 120)}",
        (f"  {_age(at)}", "dim"),
    )


def _age(at: float) -> str:
    return age(time.time() - at)
