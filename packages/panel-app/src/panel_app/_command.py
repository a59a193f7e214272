"""The `panel-app` command."""

import contextlib
import os
import sys
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from hook_core.cli import CommandError, console, make_app, run, version_option
from hook_core.display import short_path, visible
from hook_core.environment import Environment
from panel_app._autostart import entry_content, entry_path
from panel_app._presence import Presence, lock_path

if TYPE_CHECKING:
    from panel_app._panel import Panel

app = make_app("panel-app", "Answer every waiting Claude Code session from one place.")
app.info.no_args_is_help = False


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Switch(StrEnum):
    ON = "on"
    OFF = "off"


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Run in this terminal, as it does with no display.")
    ] = False,
    demo: Annotated[
        bool, typer.Option("--demo", help="Show sample cards, which touch no real settings.")
    ] = False,
    theme: Annotated[Theme, typer.Option(help="The panel's colours.")] = Theme.SYSTEM,
    _version: Annotated[bool, version_option("panel-app")] = False,
) -> None:
    if context.invoked_subcommand:
        return
    from panel_app._start import AlreadyRunning, serving

    env, face = Environment.current(), "terminal" if terminal or not _has_display() else "desktop"
    if demo:
        from panel_app._demo import demo_panel  # A real panel is spared the matcher's memory.
    try:
        with demo_panel() if demo else serving(env, face) as panel:
            _load_face(face)(panel, theme.value, demo)
    except AlreadyRunning as running:
        _point_to(env, running.presence)


@app.command()
def autostart(switch: Annotated[Switch, typer.Argument(metavar="on|off")]) -> None:
    """Start the panel at login, or stop doing so."""
    env = Environment.current()
    path = entry_path(env)
    shown = visible(short_path(path, env.home))
    if switch == Switch.ON:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(entry_content(env, sys.executable))
        console().print(f"Wrote {shown}\nThe panel will start at login. For now, run `panel-app`.")
    elif path.exists():
        path.unlink()
        console().print(f"Removed {shown}\nThe panel will no longer start at login.")
    else:
        console().print("The panel was not set to start at login.")


def _has_display() -> bool:
    if sys.platform == "darwin":
        return "SSH_CONNECTION" not in os.environ
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def _load_face(face: str) -> "Callable[[Panel, str, bool], None]":
    if face == "terminal":
        # Over SSH these often claim 16 colours, in which a diff is grey. All have 256.
        if os.environ.get("TERM") in ("xterm", "screen") and "COLORTERM" not in os.environ:
            os.environ.setdefault("TEXTUAL_COLOR_SYSTEM", "256")
        from panel_app._terminal.app import run_terminal

        return run_terminal
    try:
        from panel_app._desktop.app import run_desktop
    except ImportError as error:
        fix = "Install that, or run `panel-app --terminal`."
        raise CommandError(f"the desktop panel cannot load ({error}). {fix}") from error
    return run_desktop


def _point_to(env: Environment, running: Presence) -> None:
    where = "in another terminal" if running.face == "terminal" else "on your desktop"
    with contextlib.suppress(OSError):
        os.utime(lock_path(env))  # The desktop panel shows its window when it sees this.
    console().print(
        f"The panel is already running {where} (process {running.pid}, port {running.port})."
    )


def main() -> None:
    run(app)
