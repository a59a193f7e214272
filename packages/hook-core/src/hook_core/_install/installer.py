"""Applying an install or an uninstall to a settings file."""

import contextlib
import copy
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

from hook_core._install.entries import Entry, Json, Place, registered_in, replace_entries
from hook_core._install.plan import Available, Planner
from hook_core._runtime.dispatch import load_package
from hook_core.environment import Environment
from hook_core.files import FileError, edit_json, keep_out_of_git, read_json, remove_lock
from hook_core.permissions.store import LOCAL_FILE_PATTERN, local_file


@dataclass(frozen=True, slots=True)
class Change:
    path: Path
    before: Sequence[Entry]
    after: Sequence[Entry]
    changed: bool


def available_packages() -> Available:
    found = sorted(entry_points(group="claudenext.packages"), key=lambda point: point.name)
    return {point.name: (point.value, load_package(point.value)) for point in found}


def settings_path(env: Environment, *, project: bool) -> Path:
    return local_file(env) if project else env.config_dir / "settings.json"


def install(env: Environment, names: Collection[str], *, project: bool, dry_run: bool) -> Change:
    planner = Planner(Place.current(), available_packages(), project, Place.exists)
    path = settings_path(env, project=project)
    change = _apply(env, path, lambda present: planner.install(present, names), dry_run)
    if project and not dry_run:
        keep_out_of_git(path.parent, LOCAL_FILE_PATTERN)
    return change


def uninstall(env: Environment, names: Collection[str], *, project: bool, dry_run: bool) -> Change:
    planner = Planner(Place.current(), available_packages(), project, Place.exists)
    path = settings_path(env, project=project)
    change = _apply(env, path, lambda present: planner.uninstall(present, names), dry_run)
    if change.changed and not change.after and not dry_run:
        for socket in (env.state_dir / "run").glob("*.sock"):
            socket.unlink(missing_ok=True)  # Its resident exits; one still needed starts again.
        if not project:  # The user's hooks may still save rules beside a project's file.
            remove_lock(path)
    return change


def _apply(
    env: Environment, path: Path, plan: Callable[[Sequence[Entry]], list[Entry]], dry_run: bool
) -> Change:
    original = read_json(path)
    existed = path.exists() or path.is_symlink()
    found = _recall(env, path)

    def rewrite(settings: Json) -> None:
        wanted = plan(registered_in(settings))
        _check_shape(path, settings, wanted)
        removes_all = not wanted and registered_in(settings)
        replace_entries(settings, wanted)
        if removes_all and "hooks" in found:
            settings["hooks"] = found["hooks"] | settings.get("hooks", {})

    result = copy.deepcopy(original)
    rewrite(result)
    change = Change(path, registered_in(original), registered_in(result), result != original)
    if change.changed and not dry_run:
        if not change.before:
            _remember(env, path, original, existed)
        edit_json(path, rewrite)
        if found.get("missing") and not read_json(path):
            path.unlink()
    return change


def _check_shape(path: Path, settings: Json, wanted: Sequence[Entry]) -> None:
    events = settings.get("hooks", {})
    if wanted and not isinstance(events, dict):
        raise FileError(path, '"hooks" must be an object')
    for event in (entry.route.event for entry in wanted):
        if not isinstance(events.get(event, []), list):
            raise FileError(path, f'"hooks.{event}" must be a list')


def _remember(env: Environment, path: Path, settings: Json, existed: bool) -> None:
    """Note what is empty or missing, which an uninstall could not tell from its own leavings."""
    found: Json = {"missing": not existed}
    if "hooks" in settings:
        found["hooks"] = {event: [] for event, groups in settings["hooks"].items() if groups == []}
    with contextlib.suppress(FileError):
        edit_json(_notes(env), lambda notes: notes.update({str(path): found}), private=True)


def _recall(env: Environment, path: Path) -> Json:
    with contextlib.suppress(FileError):
        return dict(read_json(_notes(env)).get(str(path), {}))
    return {}


def _notes(env: Environment) -> Path:
    return env.state_dir / "installs.json"
