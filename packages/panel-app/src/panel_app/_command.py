"""The `panel-app` command."""

import os
import sys
from enum import StrEnum
from typing import Annotated

import typer

from hook_core.cli import console, make_app, run, version_option
from hook_core.display import short_path, visible
from hook_core.environment import Environment
from panel_app._autostart import entry_content, entry_path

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
    face = "terminal" if terminal or not _has_display() else "desktop"
    argv = [sys.executable, "-P", "-m", "panel_app._run", face, theme.value]
    os.execv(sys.executable, [*argv, "demo"] if demo else argv)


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


def main() -> None:
    run(app)
