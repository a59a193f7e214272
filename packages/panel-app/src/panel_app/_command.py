"""The `panel-app` command, and `claudenext panel`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from hook_core.cli import console, make_app, run, version_option
from hook_core.environment import Environment
from panel_app._autostart import remove_entry, write_entry
from panel_app._launch import Launch, become_panel, has_display, start_in_background
from panel_app._wire.presence import running_panel

app = make_app("panel-app", "Answer every waiting Claude Code session from one place.")
app.info.no_args_is_help = False


class Theme(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class OnOrOff(StrEnum):
    ON = "on"
    OFF = "off"


_Terminal = Annotated[
    bool, typer.Option("--terminal", help="Run in this terminal, as it does with no display.")
]
_Demo = Annotated[
    bool, typer.Option("--demo", help="Show sample sessions, which touch no real settings.")
]
_Theme = Annotated[Theme, typer.Option(help="The panel's colours.")]


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    terminal: _Terminal = False,
    demo: _Demo = False,
    theme: _Theme = Theme.SYSTEM,
    _version: Annotated[bool, version_option("panel-app")] = False,
) -> None:
    if not context.invoked_subcommand:
        become_panel(Launch(_face(terminal), theme.value, demo))


def start_detached(
    terminal: _Terminal = False,
    demo: _Demo = False,
    theme: _Theme = Theme.SYSTEM,
) -> None:
    """Start the panel, which shows what needs you."""
    env = Environment.current()
    launch = Launch(_face(terminal), theme.value, demo)
    # A second panel only points to the first, and a demo is to end with its terminal.
    if launch.face == "terminal" or demo or running_panel(env):
        become_panel(launch)
    start_in_background(launch, env)
    console().print("The panel is running. Click its icon to open it, and quit it from its menu.")


@app.command()
def autostart(switch: Annotated[OnOrOff, typer.Argument(metavar="on|off")]) -> None:
    """Start the panel at login, or stop doing so."""
    env = Environment.current()
    if switch == OnOrOff.ON:
        written = write_entry(env, sys.executable)
        console().print(f"Wrote {written}\nThe panel will start at your next login.")
    elif removed := remove_entry(env):
        console().print(f"Removed {removed}\nThe panel will no longer start at login.")
    else:
        console().print("The panel was not set to start at login.")


def _face(terminal: bool) -> str:
    return "desktop" if has_display() and not terminal else "terminal"


def main() -> None:
    run(app)
