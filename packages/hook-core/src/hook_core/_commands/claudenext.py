"""The `claudenext` command, which reaches every package in the environment."""

from typing import Annotated

import typer

from hook_core._commands import hook_core
from hook_core._commands.menu import with_menu
from hook_core.cli import console, make_app, run, version_option
from hook_core.environment import Environment
from hook_core.hooks import Subcommand
from hook_core.ledger import sessions

_SUBCOMMANDS = (
    Subcommand("status", "hook_core._commands.status:status", "watch"),
    Subcommand("report", "hook_core._commands.report:report", "watch"),
    Subcommand("focus", "hook_core._commands.focus:focus", "watch"),
    Subcommand("seen", "hook_core._commands.status:seen", "watch"),
    *hook_core.SUBCOMMANDS,
    Subcommand("doctor", "hook_core._commands.doctor:doctor", "setup"),
    Subcommand("statusline", "hook_core._commands.statusline:statusline", "setup"),
)


def _of_other_packages() -> list[Subcommand]:
    from hook_core._install.packages import available_packages

    return [each for _, package in available_packages().values() for each in package.commands]


app = make_app("claudenext", "Leave Claude Code working, and trust what you come back to.")
app.info.no_args_is_help = False
with_menu(app, _SUBCOMMANDS, _of_other_packages)


@app.callback(invoke_without_command=True)
def _with_no_subcommand(
    context: typer.Context, _version: Annotated[bool, version_option("claudenext")] = False
) -> None:
    if context.invoked_subcommand:
        return
    env = Environment.current()
    if sessions(env):
        from hook_core._commands.status import status

        status()
    else:
        console().print(f"{_first_step(env)}\n`claudenext --help` lists the commands.")


def _first_step(env: Environment) -> str:
    from hook_core._doctor.registration import find_registrations
    from hook_core._install.plugin import find_plugin

    if find_registrations(env) or find_plugin(env):
        return "No session yet. Give Claude Code some work, and run this again to see its state."
    return "ClaudeNext is not set up yet. Run `claudenext install` to add its hooks."


def main() -> None:
    run(app)
