"""`claudenext report`: what each session was asked, what it did and what it needs."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from hook_core._commands.markdown import markdown
from hook_core._commands.output import print_styled
from hook_core._commands.sessions import (
    STYLES,
    Line,
    fitted,
    heading,
    in_blocks,
    may_be_active_since,
    summary_json,
)
from hook_core.cli import TIME_HELP, CommandError, console, named_session, parse_time, print_json
from hook_core.display import one_line
from hook_core.environment import Environment
from hook_core.ledger import sessions
from hook_core.overview import Report, by_need, read_report, read_reports

_A_DAY = 86400
_LABEL_WIDTH = 10
_LONGEST_LINE = 20_000


def report(
    since: Annotated[
        str,
        typer.Option(
            metavar="TIME",
            help=f"Sessions active since {TIME_HELP}. By default the last day's, and live ones.",
        ),
    ] = "",
    session: Annotated[
        str, typer.Option(metavar="ID", help="Only this session, with no line cut short.")
    ] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print one object.")] = False,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print evidence to paste into a pull request.")
    ] = False,
    details: Annotated[
        bool,
        typer.Option("--details", help="Add prompts, messages and denied calls to the Markdown."),
    ] = False,
) -> None:
    """Tell what each session was asked, what it did and what it needs."""
    if as_json and as_markdown:
        raise CommandError("give --json or --markdown, not both.")
    if details and not as_markdown:
        raise CommandError("--details goes with --markdown.")
    env = Environment.current()
    start = parse_time("--since", since)
    reports = [read_report(named_session(env, session))] if session else _recent(env, start)
    if as_json:
        print_json({"sessions": [_as_json(each) for each in reports]})
    elif not reports:
        print(f"No session was active in {'that time' if since else 'the last day'}.")
    elif as_markdown:
        print(markdown(reports, details=details))
    else:
        width = None if session else console().width
        print_styled(in_blocks(_lines(each, env.home, width) for each in reports))


def _recent(env: Environment, start: float | None) -> list[Report]:
    """Sessions that were opened and never used are left out."""
    earliest = time.time() - _A_DAY if start is None else start
    recorded = sessions(env)
    live = {each.id for each in recorded if start is None and each.is_live()}
    likely = (each for each in recorded if each.id in live or may_be_active_since(each, earliest))
    used = (each for each in read_reports(likely) if each.was_used)
    found = (each for each in used if each.summary.id in live or each.summary.active_at >= earliest)
    return sorted(found, key=lambda each: by_need(each.summary))


def _as_json(each: Report) -> dict[str, Any]:
    return summary_json(each.summary) | {
        "asked": each.asked or None,
        "last_asked": each.last_asked or None,
        "files": each.files,
        "commits": each.commits,
        "denied": each.denied,
        "sent_back": each.sent_back,
        "waited": round(each.waited, 1),
    }


def _lines(each: Report, home: Path, width: int | None) -> Iterator[Line]:
    yield heading(each.summary, home, width)
    for line in each.lines(in_full=width is None):
        text = one_line(line.text, _LONGEST_LINE)
        if width is not None:
            text = fitted(text, width - _LABEL_WIDTH - 2)
        yield [(f"  {line.label:<{_LABEL_WIDTH}}", "dim"), (text, STYLES[line.tone])]
