"""`install` and `uninstall`, which every package's command has.

Every start of every command declares them, so their work is imported only when one runs.
"""

from typing import Annotated

import typer

_Project = Annotated[
    bool,
    typer.Option("--project", help="Use this project's .claude/settings.local.json, not yours."),
]
_DryRun = Annotated[bool, typer.Option("--dry-run", help="Print what would change, and stop.")]
_StatusLine = Annotated[
    bool, typer.Option("--statusline", help="Also add the status line, after any that you have.")
]


def add_install_commands(app: typer.Typer, package: str | None) -> None:
    """`package` is None for the command that acts for all of them."""
    whose = f"{package}'s" if package else "every package's"

    @app.command(help=f"Add {whose} hooks to Claude Code's settings.")
    def install(
        project: _Project = False, dry_run: _DryRun = False, statusline: _StatusLine = False
    ) -> None:
        from hook_core._install import actions

        actions.install(package, project=project, dry_run=dry_run, with_status_line=statusline)

    @app.command(help=f"Remove {whose} hooks from Claude Code's settings.")
    def uninstall(project: _Project = False, dry_run: _DryRun = False) -> None:
        from hook_core._install import actions

        actions.uninstall(package, project=project, dry_run=dry_run)
