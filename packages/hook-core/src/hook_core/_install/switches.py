"""The settings that keep installed hooks from running."""

from collections.abc import Iterator, Sequence

from hook_core.environment import Environment
from hook_core.hooks import Finding
from hook_core.permissions.store import SettingsFile, read_settings, settings_paths
from hook_core.repository import find_repository

_ADMINISTRATOR = "Only your administrator can change that."


def settings_files(env: Environment) -> list[SettingsFile]:
    sources = settings_paths(env, find_repository(env.project_dir))
    return [file for source in sources.items() if (file := read_settings(*source))]


def hooks_stopped(files: Sequence[SettingsFile]) -> Iterator[Finding]:
    switch = next((file for file in files if file.hooks_off is not None), None)
    if switch and switch.hooks_off:
        fix = _ADMINISTRATOR if switch.scope == "managed" else "Remove that key."
        detail = f'"disableAllHooks" in {switch.path} stops every hook'
        yield Finding("settings", "problem", detail, fix)
    for file in files:
        if file.managed_hooks_only:
            detail = f'"allowManagedHooksOnly" in {file.path} stops the hooks that you install'
            yield Finding("settings", "problem", detail, _ADMINISTRATOR)
