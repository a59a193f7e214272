"""The `hook-core` command."""

from hook_core._commands.check import check
from hook_core._commands.explain import explain
from hook_core._commands.lint import lint
from hook_core._commands.log import log
from hook_core._commands.suggest import suggest
from hook_core._commands.undo import undo
from hook_core.cli import make_app, run

app = make_app("hook-core", "Hold Claude Code's tool calls to your own permission rules.")
app.command()(check)
app.command()(explain)
app.command()(lint)
app.command()(log)
app.command()(undo)
app.command()(suggest)


def main() -> None:
    run(app)
