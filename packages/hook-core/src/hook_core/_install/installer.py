"""Applying an install, an uninstall or mending to a settings file."""

import contextlib
import copy
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_core._install import status_line
from hook_core._install.client import OLDEST, Version
from hook_core._install.editing import replace_entries, shape_fault
from hook_core._install.packages import available_packages
from hook_core._install.plan import Planner
from hook_core._runtime.entries import Entry, Json, Place, registered_in
from hook_core.environment import Environment
from hook_core.files import FileError, edit_json, keep_out_of_git, read_json, remove_lock
from hook_core.permissions.store import LOCAL_FILE_PATTERN, local_file


@dataclass(frozen=True, slots=True)
class Change:
    """The content of a settings file, before and after."""

    path: Path
    before: Json
    after: Json

    @property
    def changed(self) -> bool:
        return self.before != self.after


def settings_path(env: Environment, *, project: bool) -> Path:
    return local_file(env) if project else env.config_dir / "settings.json"


@dataclass(frozen=True, slots=True)
class Installer:
    """Changes our part of the user's settings, or of the project's local ones."""

    env: Environment
    project: bool = False
    dry_run: bool = False

    @property
    def path(self) -> Path:
        return settings_path(self.env, project=self.project)

    def install(
        self, names: Collection[str], client: Version | None, *, with_status_line: bool = False
    ) -> Change:
        """Register `names`, and mend what else is there. For no client, write what all know."""
        planner = self._planner((client or OLDEST).knows)

        def edit(settings: Json) -> None:
            present = registered_in(settings)
            wanted = planner.install(present, names) if names else planner.mend(present)
            self._set_entries(settings, wanted)
            if with_status_line or status_line.has_ours(settings):
                status_line.add_ours(settings, planner.here, self._wider_settings())

        change = self._apply(edit)
        if self.project and not self.dry_run:
            keep_out_of_git(self.path.parent, LOCAL_FILE_PATTERN)
        return change

    def mend(self, client: Version | None) -> Change:
        """Bring the entries up to date. For no client, keep the events that are there."""
        planner = self._planner(client.knows if client else self._knows_present())

        def edit(settings: Json) -> None:
            self._set_entries(settings, planner.mend(registered_in(settings)))

        return self._apply(edit)

    def uninstall(self, names: Collection[str]) -> Change:
        planner = self._planner(self._knows_present())

        def edit(settings: Json) -> None:
            wanted = planner.uninstall(registered_in(settings), names)
            self._set_entries(settings, wanted)
            if not wanted:
                status_line.remove_ours(settings)

        change = self._apply(edit)
        if change.changed and not registered_in(change.after) and not self.dry_run:
            for socket in (self.env.state_dir / "run").glob("*.sock"):
                socket.unlink(missing_ok=True)  # Its resident exits; one still needed starts again.
            if not self.project:  # The user's hooks may still save rules beside a project's file.
                remove_lock(self.path)
        return change

    def _planner(self, client_knows: Callable[[str], bool]) -> Planner:
        here = Place.current()
        return Planner(here, available_packages(), self.project, Place.exists, client_knows)

    def _knows_present(self) -> Callable[[str], bool]:
        present = {entry.route.event for entry in registered_in(read_json(self.path))}
        return lambda event: event in present or OLDEST.knows(event)

    def _wider_settings(self) -> list[Json]:
        if not self.project:
            return []
        shared = self.env.project_dir / ".claude/settings.json"
        return [read_json(shared), read_json(settings_path(self.env, project=False))]

    def _set_entries(self, settings: Json, wanted: Sequence[Entry]) -> None:
        if fault := shape_fault(settings, wanted):
            raise FileError(self.path, fault)
        removes_all = not wanted and registered_in(settings)
        replace_entries(settings, wanted)
        if removes_all and "hooks" in (found := self._recall()):
            settings["hooks"] = found["hooks"] | settings.get("hooks", {})

    def _apply(self, edit: Callable[[Json], None]) -> Change:
        path = self.path
        change = Change(path, before := read_json(path), copy.deepcopy(before))
        edit(change.after)
        if self.dry_run or not change.changed:
            return change
        if not registered_in(before) and not status_line.has_ours(before):
            self._remember(before)
        edit_json(path, edit)
        if self._recall().get("missing") and not read_json(path):
            path.unlink()
        return change

    @property
    def _notes(self) -> Path:
        return self.env.state_dir / "installs.json"

    def _remember(self, settings: Json) -> None:
        """Note what is empty or missing, which an uninstall could not tell from its leavings."""
        path = self.path
        found: Json = {"missing": not (path.exists() or path.is_symlink())}
        if isinstance(events := settings.get("hooks"), dict):
            found["hooks"] = {event: [] for event, groups in events.items() if groups == []}
        with contextlib.suppress(FileError):
            edit_json(self._notes, lambda notes: notes.update({str(path): found}), private=True)

    def _recall(self) -> Json:
        with contextlib.suppress(FileError):
            return dict(read_json(self._notes).get(str(self.path), {}))
        return {}
