"""`claudenext undo`: take back our last change to the rules."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any

import typer

from hook_core.cli import print_json
from hook_core.display import short_path, visible
from hook_core.environment import Environment
from hook_core.permissions.store import Fix, Removal, Save, last_change, undo_last


def undo(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be removed, and change nothing.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object, or null when nothing is saved.")
    ] = False,
) -> None:
    """Take back the last saved rule, or the last `lint --fix`, in any project.

    Rules that were changed together go together. Run it again to go further back.
    Exits 1 when there is nothing to undo.
    """
    env = Environment.current()
    change = last_change(env) if dry_run else undo_last(env)
    if change is None:
        print("null" if as_json else "Nothing to undo: no saved rule is on record.")
        raise typer.Exit(1)
    if as_json:
        print_json(_as_json(change))
        return
    if isinstance(change, Save):
        lines = _about_save(change, env, dry_run)
    else:
        lines = _about_fix(change, env, dry_run)
    for line in lines:
        print(visible(line))


def _as_json(change: Save | Fix) -> dict[str, Any]:
    if isinstance(change, Save):
        place = {"file": str(change.file), "list": change.kind}
        rules = {"removed": change.rules, "gone": change.gone, "restored": [], "withheld": []}
        return {"at": change.at, **place, **rules}
    return {
        "at": change.at,
        "file": str(change.file),
        "list": "allow",
        "removed": [],
        "gone": [],
        "restored": [_removal_as_json(each) for each in change.removals if not each.is_masked],
        "withheld": [_removal_as_json(each) for each in change.removals if each.is_masked],
    }


def _removal_as_json(removal: Removal) -> dict[str, str]:
    return {
        "rule": removal.rule.encode(errors="backslashreplace").decode(),
        "file": str(removal.file),
    }


def _when(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC).astimezone():%Y-%m-%d %H:%M}"


def _about_save(save: Save, env: Environment, dry_run: bool) -> Iterator[str]:
    place = f"{short_path(save.file, env.home)} (saved {_when(save.at)})"
    verb = "Would remove" if dry_run else "Removed"
    for rule in save.rules:
        yield f"{verb} the {save.kind} rule {rule} from {place}."
    for rule in save.gone:
        yield f"The {save.kind} rule {rule} is no longer in {place}."


def _about_fix(fix: Fix, env: Environment, dry_run: bool) -> Iterator[str]:
    if not fix.removals:
        yield f"Nothing is left to put back of what `lint --fix` removed at {_when(fix.at)}."
    verb = "Would put" if dry_run else "Put"
    for removal in fix.removals:
        place = f"{short_path(removal.file, env.home)} (removed {_when(fix.at)})"
        if removal.is_masked:
            yield f"The allow rule {removal.rule} held a credential, and stays out of {place}."
        else:
            yield f"{verb} the allow rule {removal.rule} back into {place}."
