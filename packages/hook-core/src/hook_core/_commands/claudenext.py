"""The `claudenext` command, which acts for every package in the environment."""

from hook_core._commands.doctor import doctor
from hook_core._commands.report import report
from hook_core._commands.status import seen, status
from hook_core._commands.statusline import statusline
from hook_core.cli import make_app, run

app = make_app("claudenext", "Leave Claude Code working, and trust what you come back to.")
app.command()(status)
app.command()(report)
app.command()(seen)
app.command()(statusline)
app.command()(doctor)


def main() -> None:
    run(app)
