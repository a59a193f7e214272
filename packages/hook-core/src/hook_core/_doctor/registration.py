"""Whether each package has its entries, and they still lead to it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from hook_core._claude.trust import came_with_repository, is_trusted
from hook_core._install.entries import Entry, Place, registered_in
from hook_core._install.installer import settings_path
from hook_core._install.plan import Available
from hook_core.environment import Environment
from hook_core.files import FileError, read_json
from hook_core.hooks import Finding
from hook_core.repository import find_repository


@dataclass(frozen=True, slots=True)
class Install:
    path: Path
    entries: Sequence[Entry]
    flag: str
    """What `install` needs in order to write this file."""


def find_installs(env: Environment) -> list[Install]:
    """An entry names a program, so one that came with an untrusted repository is left alone."""
    files = {settings_path(env, project=False): ""}
    local = settings_path(env, project=True)
    if is_trusted(env, find_repository(env.project_dir)) or not came_with_repository(local, env):
        files[local] = " --project"
    found = []
    for path, flag in files.items():
        with contextlib.suppress(FileError):  # The settings check reports it.
            if entries := registered_in(read_json(path)):
                found.append(Install(path, entries, flag))
    return found


def diagnose(
    env: Environment, installs: Sequence[Install], packages: Available
) -> Iterator[Finding]:
    if not installs:
        detail = f"none is installed in {settings_path(env, project=False)}"
        yield Finding("hooks", "problem", detail, "Run `claudenext install`.")
        return
    missing = dict.fromkeys(packages)
    for install in installs:
        for place in dict.fromkeys(entry.place for entry in install.entries):
            entries = [entry for entry in install.entries if entry.place == place]
            names = sorted({name for entry in entries for name, _ in entry.route.packages})
            missing = {name: None for name in missing if name not in names}
            yield _of_place(install, place, names, packages)
    for name in missing:
        yield Finding("hooks", "note", f"{name} has no hooks", f"Run `{name} install` to use it.")


def _of_place(install: Install, place: Place, names: list[str], packages: Available) -> Finding:
    if not place.exists():
        gone = place.shim_dir if Path(place.interpreter).exists() else place.interpreter
        detail = f"{install.path} runs {', '.join(names)} from {gone}, which is gone"
        return Finding("hooks", "problem", detail, _reinstall(install, names, packages))
    if place != Place.current():
        return Finding("hooks", "ok", f"{', '.join(names)} from {place.interpreter}")
    if stale := [name for name in names if _is_stale(name, install.entries, packages)]:
        detail = f"{install.path} has the wrong hooks for {', '.join(stale)}"
        return Finding("hooks", "problem", detail, _reinstall(install, stale, packages))
    versions = ", ".join(f"{name} {version(name)}" for name in names)
    return Finding("hooks", "ok", f"{versions} in {install.path}")


def _is_stale(name: str, entries: Sequence[Entry], packages: Available) -> bool:
    if name not in packages:
        return True
    routes = (entry.route for entry in entries if name in dict(entry.route.packages))
    declared = {(handler.event, handler.background) for handler in packages[name][1].handlers}
    return declared != {(route.event, route.background) for route in routes}


def _reinstall(install: Install, names: Sequence[str], packages: Available) -> str:
    if absent := [name for name in names if name not in packages]:
        return (
            f"Install {', '.join(absent)} again and run its `install{install.flag}`, "
            f"or delete its entries from {install.path}."
        )
    return f"Run `claudenext install{install.flag}`."
