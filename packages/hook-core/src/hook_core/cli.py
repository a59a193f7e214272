"""What every package's command shares: `--version`, completion, `install`, and how it fails."""

import gc
import io
import os
import sys
from typing import Annotated

import orjson
import typer

from hook_core._console import CommandError, console
from hook_core._install.commands import add_install_commands
from hook_core._times import TIME_HELP, parse_time
from hook_core.display import visible
from hook_core.environment import Environment
from hook_core.files import FileError
from hook_core.ledger import Session, sessions
from hook_core.log import log_error, log_path

__all__ = [
    "TIME_HELP",
    "CommandError",
    "console",
    "make_app",
    "named_session",
    "parse_time",
    "print_json",
    "run",
    "version_option",
]

_FAILED = 2
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""A command is mostly imports, which leave no garbage to find."""


def print_json(value: object) -> None:
    """One value on one line of stdout."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # JSON is that, whatever the terminal shows.
    sys.stdout.write(orjson.dumps(value).decode() + "\n")


def named_session(env: Environment, start: str) -> Session:
    """The session that the user means by an id, or by the start of one."""
    found = [session for session in sessions(env) if session.id.startswith(start)]
    found = [session for session in found if session.id == start] or found
    if len(found) != 1:
        how_many = "Several sessions have" if found else "No session has"
        raise CommandError(f"{how_many} an id that starts with {start}.")
    return found[0]


def version_option(name: str) -> typer.models.OptionInfo:
    """`--version`, for a command that replaces `make_app`'s callback with its own."""

    def show(asked: bool) -> None:
        if asked:
            from importlib.metadata import version

            print(name, version(name if name != "claudenext" else "hook-core"))
            raise typer.Exit

    option: typer.models.OptionInfo = typer.Option(
        "--version", callback=show, is_eager=True, help="Show the version and exit."
    )
    return option


def make_app(name: str, summary: str) -> typer.Typer:
    """The command of the package `name`, with `install` and `uninstall` already in it."""
    app = typer.Typer(
        name=name,
        help=summary,
        no_args_is_help=True,
        rich_markup_mode=None,  # The boxed help shows `<bool>` beside each flag, as if it took one.
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )

    @app.callback()
    def _(_version: Annotated[bool, version_option(name)] = False) -> None: ...

    add_install_commands(app, None if name == "claudenext" else name)
    return app


def run(app: typer.Typer) -> None:
    """Run a command. A failure prints one line and exits 2; a bug is logged too."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CommandError, FileError, OSError) as error:
        _fail(str(error))
    except Exception as error:
        env = Environment.current()
        log_error(env, f"{app.info.name} failed", error)
        _fail(f"this is a bug in ClaudeNext: {error!r}. The details are in {log_path(env)}")
    finally:
        gc.freeze()  # Else the interpreter walks every object again on its way out.


def _fail(message: str) -> None:
    console(stderr=True).print(f"Error: {visible(message)}", style="red")
    sys.exit(_FAILED)
