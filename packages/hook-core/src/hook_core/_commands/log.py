"""`claudenext log`: what was decided, and by which rule or by whom."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from hook_core._commands.output import print_styled
from hook_core._commands.sessions import may_be_active_since
from hook_core._tools.history import KINDS, Decided, history
from hook_core.cli import TIME_HELP, CommandError, parse_time, print_json
from hook_core.display import counted, one_line, short_path
from hook_core.environment import Environment
from hook_core.ledger import Session, sessions
from hook_core.permissions import Ground, Outcome

_SHOWN = 50
_COLOURS = {"allow": "green", "classifier": "cyan", "ask": "yellow", "deny": "red"}
_WHO = {
    "read-only": "read-only",
    "mode": "by the permission mode",
    "panel": "by you, in the panel",
    "phone": "by you, from your phone",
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
    since: Annotated[str, typer.Option(metavar="TIME", help=f"From {TIME_HELP}.")] = "",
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
    wanted = _Filter(
        start=parse_time("--since", since) or 0,
        end=parse_time("--until", until) or math.inf,
        folder=project,
        outcomes=tuple(outcome or ()),
    )
    if limit is None:
        limit = 0 if as_json else _SHOWN
    found = _latest_calls(_sessions(env, session), wanted, limit)
    shown = found[-limit:]
    if as_json:
        for call in shown:
            print_json(_as_json(call))
    elif not shown:
        filtered = session or project or outcome or since or until
        print("No call matches." if filtered else "No calls are on record.")
    else:
        if len(found) > len(shown):
            print_styled([(f"The last {counted(limit, 'call')}; --limit 0 shows all.\n\n", "dim")])
        print_styled(_lines(shown, env))


@dataclass(frozen=True, slots=True)
class _Filter:
    start: float
    end: float
    folder: Path | None
    outcomes: tuple[Outcome, ...]

    def matching(self, calls: Sequence[Decided]) -> list[Decided]:
        projects = {call.project for call in calls}
        inside = {project for project in projects if _is_within(project, self.folder)}
        return [
            call
            for call in calls
            if self.start <= call.at < self.end
            and call.project in inside
            and (not self.outcomes or call.outcome in self.outcomes)
        ]


def _latest_calls(newest_first: list[Session], wanted: _Filter, limit: int) -> list[Decided]:
    """Oldest first. One more than a `limit` is kept, to show that there are earlier ones."""
    found: list[Decided] = []
    for session in newest_first:
        has_enough = 0 < limit < len(found)
        if not may_be_active_since(session, found[0].at if has_enough else wanted.start):
            break
        found += wanted.matching(history(session.id, session.rows(*KINDS)))
        if limit:
            found = sorted(found, key=lambda call: call.at)[-limit - 1 :]
    return sorted(found, key=lambda call: call.at)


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
            if last:
                yield "\n", ""
            yield f"{one_line(heading)}\n", "bold"
            last = heading
        label = "auto" if call.outcome == Outcome.CLASSIFIER else one_line(call.outcome)
        yield f"{when:%H:%M:%S}  ", "dim"
        yield f"{label:<7}", _COLOURS.get(call.outcome, "")
        tool = f"{call.tool} (subagent)" if call.agent else call.tool
        yield one_line(f"{tool}  {call.subject}".strip()), ""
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
