"""The commands and their options. Each imports its own work, so that all start quickly."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hook_core.cli import TIME_HELP, make_app, run

app = make_app("done-gate", 'Holds an agent\'s "done" and "all tests pass" to what really ran.')

_Session = Annotated[
    str | None,
    typer.Option(
        "--session",
        metavar="ID",
        help="A session's id, or its start. By default the one that runs this command, or else "
        "the latest in this folder.",
    ),
]


class _Kind(StrEnum):
    TEST = "test"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    RUN = "run"


class _Only(StrEnum):
    BLOCK = "block"
    WARN = "warn"
    PASS = "pass"
    FAILING = "failing"
    RUNNING = "running"
    VERIFIED = "verified"
    PARTIAL = "partial"
    UNCHECKED = "unchecked"
    UNCHANGED = "unchanged"


@app.command()
def init(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write them without asking.")] = False,
) -> None:
    """Find this project's checks, and have the gate require them. Asks before it writes."""
    from done_gate._commands.init import init_project

    raise typer.Exit(init_project(yes=yes))


@app.command()
def replay(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help="Transcripts, folders of them, or a session's ledger. By default, your history.",
            show_default=False,
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one line for each ending, passes included.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on any block.")] = False,
    example: Annotated[bool, typer.Option("--example", help="Replay a small example.")] = False,
    since: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help=f"Only endings since {TIME_HELP}."),
    ] = None,
    project: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Only sessions in this folder, or one of this name."),
    ] = None,
    only: Annotated[
        list[_Only] | None,
        typer.Option(
            metavar="WHAT",
            help="List only endings with this verdict (block, warn, pass) or receipt (such as "
            "failing or unchecked). It may be repeated.",
        ),
    ] = None,
) -> None:
    """Show what the gate would have said about past sessions. Changes nothing."""
    from done_gate._commands.replay import replay_paths, selection_of

    chosen = selection_of(since, project, [each.value for each in only or ()])
    status = replay_paths(paths or [], chosen, as_json=as_json, strict=strict, example=example)
    raise typer.Exit(status)


@app.command(context_settings={"allow_interspersed_args": False})
def probe(
    command: Annotated[
        list[str], typer.Argument(metavar="CMD", help="The command and its arguments, after `--`.")
    ],
    kind: Annotated[
        _Kind | None, typer.Option("--kind", "-k", help="By default, told from the command.")
    ] = None,
    session: _Session = None,
) -> None:
    """Run a command and record an exact probe. Its output and status pass through."""
    from done_gate._commands.probe import run_probe

    raise typer.Exit(run_probe(command, kind.value if kind else "", session))


@app.command()
def status(
    session: _Session = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show a session's evidence. That is each kind's last probe, and what changed since."""
    from done_gate._commands.status import show_status

    show_status(session, as_json=as_json)


def main() -> None:
    run(app)
