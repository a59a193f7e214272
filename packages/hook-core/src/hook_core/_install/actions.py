"""What `install` and `uninstall` do, and what they say of it."""

import os
from collections.abc import Iterator

from rich.text import Text

from hook_core._console import CommandError, console
from hook_core._install import status_line
from hook_core._install.client import OLDEST, Client, find_client
from hook_core._install.installer import Change, Installer, settings_path
from hook_core._install.packages import available_packages
from hook_core._install.plugin import find_plugin, runs_from_plugin
from hook_core._install.switches import hooks_stopped, settings_files
from hook_core._runtime.entries import Json, packages_in, registered_in
from hook_core._runtime.request import CORE
from hook_core.display import short_path, visible
from hook_core.environment import Environment
from hook_core.files import FileError, read_json

_TRY_FIRST = "Try first: give Claude Code some work, and run `claudenext` in another terminal."


def install(package: str | None, *, project: bool, dry_run: bool, with_status_line: bool) -> None:
    env, out = Environment.current(), console()
    client = find_client(env)
    if client.is_too_old:
        raise CommandError(
            f"{client.program} is Claude Code {client.version}, and ClaudeNext needs {OLDEST} or "
            "later. Nothing was changed. Run `claude update`, and then this command again."
        )
    packages = available_packages()
    names = [package] if package else list(packages)
    if runs_from_plugin():
        names = []
        out.print("The plugin brings the hooks, so your settings need no entries for them.")
    installer = Installer(env, project, dry_run)
    change = installer.install(names, client.version, with_status_line=with_status_line)
    _report(installer, change, "Already installed")
    if dry_run or not names:
        return
    if stopped := next(hooks_stopped(settings_files(env)), None):
        out.print(visible(f"Nothing will run yet: {stopped.detail}. {stopped.fix}"), style="yellow")
        return
    known = _parts(change.before)
    hints = [packages[name][1].after_install for name in names if name not in known]
    last = "" if package else _TRY_FIRST
    only_uv_finds_us = "UV_RUN_RECURSION_DEPTH" in os.environ
    if only_uv_finds_us and any((*hints, last)):
        hints.append("Put `uv run` before these commands, as you did with this one.")
    pick_up = "Running sessions pick this up on their next call." if change.changed else ""
    for line in filter(None, (pick_up, _about(client), *hints, last)):
        out.print(visible(line))


def _about(client: Client) -> str:
    if client.version:
        return ""
    cause = f"{client.program} gave no version" if client.program else "`claude` is not on PATH"
    return f"{cause}, so only the events that every client since {OLDEST} knows are used."


def uninstall(package: str | None, *, project: bool, dry_run: bool) -> None:
    env, out = Environment.current(), console()
    packages = available_packages()
    names = [package] if package else list(packages)
    installer = Installer(env, project, dry_run)
    change = installer.uninstall(names)
    _report(installer, change, "Nothing to remove")
    others = [name for name in packages_in(registered_in(change.after)) if name != CORE]
    if others and CORE in names:
        out.print(f"{CORE}'s hooks stay until these go too: {', '.join(others)}.")
    if not dry_run and not project:  # What a package set up for the user is no project's.
        for name in names:
            if clean_up := packages[name][1].on_uninstall:
                for line in clean_up(env):
                    out.print(visible(line))
    if not project and _project_has_hooks(env, names):
        out.print("This project has hooks of its own. To remove them, add --project.")
    if plugin := find_plugin(env):
        out.print(
            visible(f"The plugin is still on. To remove it: claude plugin uninstall {plugin.id}")
        )


def _project_has_hooks(env: Environment, names: list[str]) -> bool:
    try:
        entries = registered_in(read_json(settings_path(env, project=True)))
    except FileError:
        return False
    return any(name in names for name in packages_in(entries))


def _report(installer: Installer, change: Change, unchanged: str) -> None:
    out = console()
    path = visible(short_path(change.path, installer.env.home))
    if not change.changed:
        out.print(f"{unchanged}: {path} is unchanged.")
        return
    out.print(f"{'Would change' if installer.dry_run else 'Changed'} {path}", style="bold")
    marks = _marks(_parts(change.before), _parts(change.after))
    out.print(Text.assemble(*((f"  {visible(mark)}", style) for mark, style in marks)))


def _parts(settings: Json) -> dict[str, object]:
    """Each package in the settings, and the status line, with all that tells one state of it."""
    states: dict[str, set[object]] = {}
    for entry in registered_in(settings):
        place, route = entry.place, entry.route
        for name, reference in route.packages:
            implied = route.implied and name == CORE
            state = (route.event, route.background, place, place.launcher, reference, implied)
            states.setdefault(name, set()).add(state)
    if status_line.has_ours(settings):
        return {**states, "status line": settings["statusLine"]}
    return dict(states)


def _marks(before: dict[str, object], after: dict[str, object]) -> Iterator[tuple[str, str]]:
    for name in before | after:
        if name not in before:
            yield f"+ {name}", "green"
        elif name not in after:
            yield f"- {name}", "red"
        elif before[name] != after[name]:
            yield f"~ {name}", "yellow"
