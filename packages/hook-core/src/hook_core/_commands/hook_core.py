"""The `hook-core` command."""

from hook_core._commands.menu import with_menu
from hook_core.cli import make_app, run
from hook_core.hooks import Subcommand

SUBCOMMANDS = (
    Subcommand("check", "hook_core._commands.check:check", "rules"),
    Subcommand("explain", "hook_core._commands.explain:explain", "rules"),
    Subcommand("lint", "hook_core._commands.lint:lint", "rules"),
    Subcommand("log", "hook_core._commands.log:log", "watch"),
    Subcommand("suggest", "hook_core._commands.suggest:suggest", "rules"),
    Subcommand("undo", "hook_core._commands.undo:undo", "rules"),
)

app = make_app("hook-core", "Hold Claude Code's tool calls to your own permission rules.")
with_menu(app, SUBCOMMANDS)


def main() -> None:
    run(app)
