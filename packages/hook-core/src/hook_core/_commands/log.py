"""`hook-core log`: what was decided, and by which rule or by whom."""

import contextlib
import math
import os
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from hook_core._commands.output import print_styled
from hook_core._tools.history import KINDS, Decided, history
from hook_core.cli import CommandError, print_json
from hook_core.display import counted, one_line, short_path
from hook_core.environment import Environment
from hook_core.ledger import Session, sessions
from hook_core.permissions import Ground, Outcome

_SHOWN = 50
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_COLOURS = {"allow": "green", "classifier": "cyan", "ask": "yellow", "deny": "red"}
_WHO = {
    "read-only": "read-only",
    "mode": "by the permission mode",
    "panel": "by you, in the panel",
    "terminal": "at Claude Code's own prompt",
    "auto-check": "by the auto-mode check",
    "classifier": "by Claude Code's safety check",
    "claude-code": "in Claude Code",
    "rule": "by a deny rule",
    "": "no answer on record",
}
_WHY_ASKED: dict[str, str] = {
    Ground.PROTECTED: "it writes a protected path",
    Ground.UNREADABLE: "deny rules could not be checked",
}
_INDENT = " " * 17


def log(
    session: Annotated[
        str, typer.Option(metavar="ID", help="Only this session. The start of its id is enough.")
    ] = "",
    project: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Only sessions started in or below this folder."),
    ] = None,
    outcome: Annotated[
        list[Outcome] | None, typer.Option(help="Only calls that ended so. May be repeated.")
    ] = None,
    since: Annotated[
        str, typer.Option(metavar="TIME", help="From an age (30m, 2h, 7d) or an ISO date or time.")
    ] = "",
    until: Annotated[str, typer.Option(metavar="TIME", help="Only before this time.")] = "",
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            "-n",
            min=0,
            metavar="N",
            help=f"Only the last N; 0 for all. By default {_SHOWN}, and all with --json.",
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object a line for each call.")
    ] = False,
) -> None:
    """Show what was decided, and by which rule or by whom. Oldest first."""
    env = Environment.current()
    start, end = _time("--since", since) or 0, _time("--until", until) or math.inf
    most = (0 if as_json else _SHOWN) if limit is None else limit
    found: list[Decided] = []
    for each in _sessions(env, session):
        # A file's clock is coarser than ours, so its time may be a little before its last row's.
        oldest_wanted = found[0].at if 0 < most < len(found) else start
        if each.last_active() + 2 < oldest_wanted:
            break
        calls = history(each.id, each.rows(*KINDS))
        inside = {name for name in {c.project for c in calls} if _is_within(name, project)}
        found += (
            call
            for call in calls
            if start <= call.at < end
            and call.project in inside
            and (not outcome or call.outcome in outcome)
        )
        if most:  # One more is kept, to know that there are earlier ones.
            found = sorted(found, key=lambda call: call.at)[-most - 1 :]
    shown = sorted(found, key=lambda call: call.at)[-most:]
    if as_json:
        for call in shown:
            print_json(_as_json(call))
    elif not shown:
        filtered = session or project or outcome or since or until
        print("No call matches." if filtered else "No calls are on record.")
    else:
        more = f"The last {counted(most, 'call')}; --limit 0 shows all.\n\n"
        print_styled([(more * (len(found) > len(shown)), "dim"), *_lines(shown, env)])


def _time(option: str, text: str) -> float | None:
    if not text:
        return None
    if age := re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhdw])", text):
        return time.time() - float(age[1]) * _SECONDS[age[2]]
    with contextlib.suppress(ValueError, OverflowError):
        return datetime.fromisoformat(text).timestamp()
    raise CommandError(
        f"{option} takes an age such as 30m, 2h or 7d, or a time such as 2026-03-01 or "
        f"2026-03-01T14:30, not {text!r}"
    )


def _sessions(env: Environment, start: str) -> list[Session]:
    found = sessions(env)
    if not start:
        return found
    named = [each for each in found if each == Session.of(env, start)]
    named = named or [each for each in found if each.id.startswith(start)]
    if not named:
        raise CommandError(f"no session on record has an id that starts with {start!r}")
    return named


def _is_within(project: str, folder: Path | None) -> bool:
    if folder is None:
        return True
    return bool(project) and Path(os.path.realpath(project)).is_relative_to(folder.resolve())


def _as_json(call: Decided) -> dict[str, Any]:
    return {key: None if value == "" else value for key, value in asdict(call).items()}


def _lines(calls: Sequence[Decided], env: Environment) -> Iterator[tuple[str, str]]:
    last = ""
    for call in calls:
        when = datetime.fromtimestamp(call.at)
        project = short_path(Path(call.project), env.home) if call.project else "unknown folder"
        if (heading := f"{when:%Y-%m-%d}  {project}  session {call.session[:8]}") != last:
            yield "\n" * bool(last) + one_line(heading) + "\n", "bold"
            last = heading
        label = "auto" if call.outcome == Outcome.CLASSIFIER else one_line(call.outcome)
        yield f"{when:%H:%M:%S}  ", "dim"
        yield f"{label:<7}", _COLOURS.get(call.outcome, "")
        yield one_line(f"{call.tool}{' (subagent)' * bool(call.agent)}  {call.subject}".strip()), ""
        yield f"\n{_INDENT}{'; '.join(map(one_line, _details(call, env)))}\n", "dim"


def _details(call: Decided, env: Environment) -> Iterator[str]:
    rule = call.rule and f"{call.rule} in {short_path(Path(call.file), env.home)}"
    if call.by == "rule" and rule and not call.asked:
        yield f"by {rule}"
        if call.part and call.outcome == Outcome.DENY:
            yield f"for `{call.part}`"
    else:
        yield _WHO.get(call.by, f"by {call.by}")
    if call.ground == Ground.ASK_RULE:
        yield f"the ask rule {rule} matches"
    elif call.ground in _WHY_ASKED:
        yield _WHY_ASKED[call.ground]
    if call.saved:
        yield f"saved {', '.join(call.saved)}"
    if call.message:
        yield f'"{call.message}"'
