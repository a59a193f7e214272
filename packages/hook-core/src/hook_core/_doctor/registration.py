"""Whether each package has its entries and they still lead to it, mending those that we can."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from hook_core._claude.trust import came_with_repository, is_trusted
from hook_core._install.client import Client
from hook_core._install.installer import Installer, settings_path
from hook_core._install.plan import Available
from hook_core._install.plugin import Plugin
from hook_core._runtime.entries import Entry, Place, packages_in, registered_in
from hook_core.environment import Environment
from hook_core.files import FileError, read_json
from hook_core.hooks import Finding
from hook_core.repository import find_repository


@dataclass(frozen=True, slots=True)
class Registration:
    """Our entries in one settings file."""

    path: Path
    entries: Sequence[Entry]
    project: bool

    @property
    def flag(self) -> str:
        """What `install` needs in order to write this file."""
        return " --project" if self.project else ""


def find_registrations(env: Environment) -> list[Registration]:
    """The user's and the project's.

    An entry names a program, so one that came with an untrusted repository is left alone.
    """
    local = settings_path(env, project=True)
    trusted = is_trusted(env, find_repository(env.project_dir))
    is_local_safe = trusted or not came_with_repository(local, env)
    found = []
    for project in (False, True) if is_local_safe else (False,):
        path = settings_path(env, project=project)
        with contextlib.suppress(FileError):  # The settings check reports it.
            if entries := registered_in(read_json(path)):
                found.append(Registration(path, entries, project))
    return found


def mend(env: Environment, client: Client) -> Iterator[Finding]:
    """Bring the entries up to date with the packages and the client, and say what that changed."""
    for found in find_registrations(env):
        try:
            change = Installer(env, found.project).mend(client.version)
        except FileError as error:
            fix = f"Correct that, and run `claudenext install{found.flag}`."
            yield Finding("hooks", "problem", f"the entries are out of date, but {error}", fix)
            continue
        old, new = found.entries, registered_in(change.after)
        if changed := _missing_from(new, old) + _missing_from(old, new):
            names = ", ".join(packages_in(changed))
            detail = f"{found.path} had the wrong hooks for {names}; they are mended now"
            yield Finding("hooks", "note", detail)


def _missing_from(entries: Sequence[Entry], others: Sequence[Entry]) -> list[Entry]:
    stored = [entry.to_json() for entry in entries]
    return [other for other in others if other.to_json() not in stored]


def diagnose(
    env: Environment,
    registrations: Sequence[Registration],
    plugin: Plugin | None,
    packages: Available,
) -> Iterator[Finding]:
    if not registrations and not plugin:
        detail = f"none is installed in {settings_path(env, project=False)}"
        yield Finding("hooks", "problem", detail, "Run `claudenext install`.")
        return
    for found in registrations:
        by_place: dict[Place, list[Entry]] = {}
        for entry in found.entries:
            by_place.setdefault(entry.place, []).append(entry)
        for place, entries in by_place.items():
            yield _of_place(found, place, packages_in(entries), packages)
    entries = [entry for found in registrations for entry in found.entries]
    if plugin:
        yield from _of_plugin(env, plugin, [entry for entry in entries if entry.place.exists()])
        return
    for name in packages:
        if name not in packages_in(entries):
            fix = f"Run `{name} install` to use it."
            yield Finding("hooks", "note", f"{name} has no hooks", fix)


def _of_place(found: Registration, place: Place, names: list[str], packages: Available) -> Finding:
    listed = ", ".join(names)
    needed = (place.interpreter, place.shim_dir, place.launcher or place.interpreter)
    if gone := next((path for path in needed if not os.path.exists(path)), None):
        detail = f"{found.path} runs {listed} from {gone}, which is gone"
        return Finding("hooks", "problem", detail, _reinstall(found, names, packages))
    if place != Place.current():
        return Finding("hooks", "ok", f"{listed} from {place.interpreter}")
    if absent := [name for name in names if name not in packages]:
        detail = f"{found.path} has hooks for {', '.join(absent)}, which this environment lacks"
        return Finding("hooks", "problem", detail, _reinstall(found, absent, packages))
    versions = ", ".join(f"{name} {version(name)}" for name in names)
    return Finding("hooks", "ok", f"{versions} in {found.path}")


def _reinstall(found: Registration, names: Sequence[str], packages: Available) -> str:
    if absent := [name for name in names if name not in packages]:
        return (
            f"Install {', '.join(absent)} again and run its `install{found.flag}`, "
            f"or delete its entries from {found.path}."
        )
    return f"Run `claudenext install{found.flag}`."


def _of_plugin(env: Environment, plugin: Plugin, beside: Sequence[Entry]) -> Iterator[Finding]:
    names = packages_in(plugin.entries())
    if not names:
        detail = f"the plugin {plugin.id} is on, but its environment is not built"
        fix = "Send a prompt in Claude Code, which builds it. That needs uv and the network."
        yield Finding("hooks", "note" if beside else "problem", detail, fix)
        return
    yield Finding("hooks", "ok", f"{', '.join(names)} from the plugin {plugin.id}")
    if doubled := [name for name in packages_in(beside) if name in names]:
        detail = f"the plugin leaves {', '.join(doubled)} to the entries in your settings"
        fix = "Nothing runs twice, but `claudenext uninstall` would save a process on each call."
        yield Finding("hooks", "note", detail, fix)
    if not shutil.which("claudenext", path=env.variables.get("PATH")):
        fix = f"To have them in your shell, add {plugin.commands_dir} to it."
        yield Finding("commands", "note", "ClaudeNext's commands are not on your PATH", fix)
