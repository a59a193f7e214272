"""`install` and `uninstall`, for one package or for all."""

import os
from collections.abc import Callable, Sequence
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from hook_core._install import installer
from hook_core._install.entries import Entry
from hook_core._install.plan import CORE
from hook_core.display import short_path, visible
from hook_core.environment import Environment

_Project = Annotated[
    bool,
    typer.Option("--project", help="Use this project's .claude/settings.local.json, not yours."),
]
_DryRun = Annotated[bool, typer.Option("--dry-run", help="Print what would change, and stop.")]


def add_install_commands(
    app: typer.Typer, package: str | None, console: Callable[[], Console]
) -> None:
    whose = f"{package}'s" if package else "every package's"

    def names() -> list[str]:
        return [package] if package else list(installer.available_packages())

    @app.command(help=f"Add {whose} hooks to Claude Code's settings.")
    def install(project: _Project = False, dry_run: _DryRun = False) -> None:
        env, out = Environment.current(), console()
        change = installer.install(env, names(), project=project, dry_run=dry_run)
        _report(out, env, change, dry_run, "Already installed")
        if not dry_run:
            if change.changed:
                out.print("\nRunning sessions pick this up on their next call.")
            packages = installer.available_packages()
            for advice in filter(None, (packages[name][1].after_install for name in names())):
                out.print(advice)
            if "UV_RUN_RECURSION_DEPTH" in os.environ:  # Only `uv run` put us on PATH.
                out.print("Put `uv run` before these commands, as you did with this one.")

    @app.command(help=f"Remove {whose} hooks from Claude Code's settings.")
    def uninstall(project: _Project = False, dry_run: _DryRun = False) -> None:
        env, out = Environment.current(), console()
        change = installer.uninstall(env, names(), project=project, dry_run=dry_run)
        _report(out, env, change, dry_run, "Nothing to remove")
        others = {name for entry in change.after for name, _ in entry.route.packages} - {CORE}
        if others and CORE in names():
            out.print(f"{CORE}'s hooks stay until these go too: {', '.join(sorted(others))}.")


def _report(
    out: Console, env: Environment, change: installer.Change, dry_run: bool, unchanged: str
) -> None:
    path = visible(short_path(change.path, env.home))
    if not change.changed:
        out.print(f"{unchanged}: {path} is unchanged.")
        return
    out.print(f"{'Would change' if dry_run else 'Changed'} {path}", style="bold")
    before, after = _by_event(change.before), _by_event(change.after)
    for event in before | after:
        old, new = before.get(event, {}), after.get(event, {})
        marks = [(f"+ {name}", "green") for name in new if name not in old]
        marks += [(f"- {name}", "red") for name in old if name not in new]
        marks += [(f"~ {name}", "yellow") for name in new if old.get(name, new[name]) != new[name]]
        if marks:
            line = Text("  ").join(Text(visible(mark), style) for mark, style in marks)
            out.print(Text.assemble(f"  {visible(event):<25}  ", line))


def _by_event(entries: Sequence[Entry]) -> dict[str, dict[str, object]]:
    events: dict[str, dict[str, object]] = {}
    for entry in entries:
        label = entry.route.event + (" (background)" if entry.route.background else "")
        for name, reference in entry.route.packages:
            implied = entry.route.implied and name == CORE
            events.setdefault(label, {})[name] = (entry.place, reference, implied)
    return events
