"""`hook-core undo`: take back the rules that we saved last."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from hook_core.cli import print_json
from hook_core.display import short_path, visible
from hook_core.environment import Environment
from hook_core.permissions.store import last_save, undo_save


def undo(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be removed, and change nothing.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, or null when nothing is saved.")
    ] = False,
) -> None:
    """Take back the last saved rule. It may be the panel's or `suggest`'s, in any project.

    Rules that were saved together go together. Run it again to go further back.
    Exits 1 when there is nothing to undo.
    """
    env = Environment.current()
    save = (last_save if dry_run else undo_save)(env)
    if save is None:
        print("null" if as_json else "Nothing to undo: no saved rule is on record.")
        raise typer.Exit(1)
    when = datetime.fromtimestamp(save.at, UTC)
    if as_json:
        about = {"at": save.at, "file": str(save.file), "list": save.kind}
        print_json(about | {"removed": save.rules, "gone": save.gone})
        return
    file, saved = short_path(save.file, env.home), f"saved {when.astimezone():%Y-%m-%d %H:%M}"
    verb = "Would remove" if dry_run else "Removed"
    for rule in save.rules:
        print(visible(f"{verb} the {save.kind} rule {rule} from {file} ({saved})."))
    for rule in save.gone:
        print(visible(f"The {save.kind} rule {rule} is no longer in {file} ({saved})."))
