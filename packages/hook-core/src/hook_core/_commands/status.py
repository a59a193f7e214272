"""`claudenext status`, every live session on one screen, and `claudenext seen`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from hook_core._commands.output import print_styled
from hook_core._commands.sessions import (
    STYLES,
    Line,
    ago,
    heading,
    in_blocks,
    recorded_since,
    summary_json,
)
from hook_core.cli import TIME_HELP, CommandError, console, named_session, parse_time, print_json
from hook_core.display import counted, one_line
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.overview import (
    Follower,
    Overview,
    State,
    Summary,
    Tone,
    by_need,
    call_words,
    mark_seen,
    receipt_tone,
)
from hook_core.records import decode
from hook_core.records.gate import ProbeRow

_OUTCOME_TONES: dict[str, Tone] = {"pass": "good", "fail": "bad"}


def status(
    session: Annotated[
        str | None, typer.Option(metavar="ID", help="Show this one, even if it has ended.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one object.")] = False,
    every: Annotated[
        bool, typer.Option("--all", help="Show every session on record, ended ones too.")
    ] = False,
    since: Annotated[
        str, typer.Option(metavar="TIME", help=f"Show all that were active since {TIME_HELP}.")
    ] = "",
) -> None:
    """Show every live session, with those that need you first."""
    env = Environment.current()
    start = parse_time("--since", since)
    if session:
        found = [Follower(named_session(env, session)).read()]
        nothing = ""
    elif every or start is not None:
        found = _active_since(env, start or 0)
        nothing = "No session was active in that time." if since else "No session is on record."
    else:
        found = Overview(env).read()
        nothing = "No session is live. If one should be, run `claudenext doctor`."
    if as_json:
        print_json({"sessions": [summary_json(summary) for summary in found]})
    elif found:
        width = None if session else console().width
        print_styled(in_blocks(_lines(summary, env.home, width) for summary in found))
    else:
        print(nothing)


def seen(
    session: Annotated[
        str | None, typer.Argument(metavar="[SESSION]", help="The start of its id is enough.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every session that needs you.")] = False,
) -> None:
    """Mark what a session needs as seen. A prompt that waits stays until you answer it."""
    env = Environment.current()
    if session:
        chosen = [named_session(env, session)]
        if Follower(chosen[0]).read().waiting:
            print("A prompt waits there, and stays until you answer it.")
            return
    elif every:
        in_need = (each for each in Overview(env).read() if each.needs and not each.waiting)
        chosen = [Session.of(env, each.id) for each in in_need]
    else:
        raise CommandError("name a session, or give --all.")
    for each in chosen:
        if not mark_seen(each):
            raise CommandError(f"{each.ledger} cannot be written.")
    print(f"Marked {counted(len(chosen), 'session')} as seen.")


def _active_since(env: Environment, start: float) -> list[Summary]:
    found = (Follower(session).read() for session in recorded_since(env, start))
    return sorted((summary for summary in found if summary.active_at >= start), key=by_need)


def _lines(summary: Summary, home: Path, width: int | None) -> Iterator[Line]:
    yield heading(summary, home, width)
    for wait in summary.waiting:
        where = "in the panel" if wait.has_card else "in the terminal"
        call = call_words(wait.tool, wait.subject, summary.project)
        yield _timed_line("waits", where, "warn", call, wait.since)
    receipt = summary.receipt
    receipt_line = receipt.line if receipt else ""
    is_a_wait = any(wait.since == summary.need_since for wait in summary.waiting)
    if summary.needs and not is_a_wait and summary.need_detail != receipt_line:
        yield _line(summary.needs.caption, summary.need_detail, summary.tone)
    if summary.needs and summary.state == State.ENDED:
        yield _line("closed", f"claude --resume {summary.id}", "faint")
    if summary.activity:
        yield _line("now", summary.activity)
    if summary.offer:
        yield _line("offers", summary.offer)
    if receipt:
        yield _line("receipt", receipt.line, receipt_tone(receipt))
    for probe in decode(summary.probes.values(), ProbeRow):
        yield _probe_line(probe, is_stale=probe.check in summary.stale)
    for pull in summary.pull_requests:
        name = f"#{pull.number}" if pull.number else "CI"
        where = pull.url or f"{pull.repo} {pull.branch}"
        yield _timed_line(name, pull.verdict, pull.tone, where, pull.at)
        yield _line("", pull.why, "faint")


def _probe_line(probe: ProbeRow, *, is_stale: bool) -> Line:
    command = f"{probe.command} (a part)" if probe.scope == "part" else probe.command
    if is_stale:
        return _timed_line(probe.check, f"{probe.outcome}, stale", "warn", command, probe.at)
    tone = _OUTCOME_TONES.get(probe.outcome, "warn")
    return _timed_line(probe.check, probe.outcome, tone, command, probe.at)


def _line(label: str, text: str, tone: Tone | None = None) -> Line:
    return [(f"  {label:<7} ", ""), (one_line(text, 300), STYLES[tone])]


def _timed_line(label: str, word: str, tone: Tone, detail: str, at: float) -> Line:
    shown = one_line(detail.strip(), 120)
    return [*_line(label, word, tone), (f"  {shown}", ""), (f"  {ago(at)}", "dim")]
