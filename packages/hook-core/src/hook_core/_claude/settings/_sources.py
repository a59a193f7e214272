"""All the settings of one session, and which of them may allow something.

Deny and ask rules count from every source. Allow rules and further folders count only from a
file that the client has loaded, since a hook's `allow` overrides the client's own choice.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_core._claude.settings._file import SettingsFile
from hook_core._claude.settings._launch import Launch
from hook_core._claude.settings._places import MAC_PROFILE, is_server_copy, settings_paths
from hook_core._claude.settings._reading import read_flag_settings, read_settings
from hook_core._claude.trust import came_with_repository, is_trusted, trust_record
from hook_core.environment import Environment
from hook_core.repository import Repository, find_repository


@dataclass(frozen=True, slots=True)
class Sources:
    """The settings that apply in one folder, for one launch of the client."""

    files: tuple[SettingsFile, ...]
    """Those that exist, in order of precedence."""
    from_launch: tuple[SettingsFile, ...]
    """Those on the client's command line, which only restrict.

    The client reads such a file when it starts, and it may have been changed since.
    """
    widening: frozenset[SettingsFile]
    """The files whose allow rules and folders are in force."""
    is_complete: bool
    """False when the client may have left some of those out, for a reason that we cannot see."""
    paths: tuple[Path, ...]
    """Every file that could change any of this, whether it exists or not."""


def find_sources(env: Environment, launch: Launch, flags: Sequence[SettingsFile] = ()) -> Sources:
    """Read the settings. `flags` are further ones, which count as `--settings` would."""
    repository = find_repository(env.project_dir)
    paths = settings_paths(env, repository)
    on_disk = [file for path, scope in paths.items() if (file := read_settings(path, scope))]
    managed = [file for file in on_disk if file.scope == "managed"]
    files = (*managed, *flags, *on_disk[len(managed) :])
    from_launch = tuple(_from_launch(launch, env))
    policy_files = [*managed, *(file for file in from_launch if file.scope == "managed")]

    widening = _winning_policy(managed)
    if not any(file.managed_rules_only for file in policy_files):
        loaded = [file for file in on_disk if file.scope in launch.scopes]
        widening += [*flags, *_trusted(loaded, env, repository)]

    has_unseen_policy = any(file.adds_unseen_policy or file.fault for file in policy_files)
    flag_paths = (file.path for file in from_launch if file.path.is_absolute())
    return Sources(
        files,
        from_launch,
        frozenset(file for file in widening if not file.fault),
        is_complete=launch.is_known and not has_unseen_policy,
        paths=(*paths, *flag_paths, trust_record(env)),
    )


def _from_launch(launch: Launch, env: Environment) -> Iterator[SettingsFile]:
    for value in launch.managed_settings:
        yield read_flag_settings("--managed-settings", value, env.project_dir, "managed")
    for value in launch.settings:
        yield read_flag_settings("--settings", value, env.project_dir, "flag")
    if launch.denied:
        yield _denying(launch.denied)


@functools.lru_cache(maxsize=16)
def _denying(rules: tuple[str, ...]) -> SettingsFile:
    return SettingsFile(Path("--disallowedTools"), "flag", {"permissions": {"deny": list(rules)}})


def _winning_policy(managed: Sequence[SettingsFile]) -> list[SettingsFile]:
    """Of an organisation's server, its macOS profile and its files, only the first counts."""
    present = [file for file in managed if file.content]
    if any(is_server_copy(file.path) for file in present):
        return []  # The copy may be stale, so it only restricts.
    return [file for file in present if file.path == MAC_PROFILE] or present


def _trusted(
    files: list[SettingsFile], env: Environment, repository: Repository | None
) -> list[SettingsFile]:
    """`files` less those that came with a folder which the user has not trusted."""
    suspects = [file for file in files if file.in_project and file.widens]
    if not suspects or is_trusted(env, repository):
        return files
    distrusted = [
        file for file in suspects if file.scope == "project" or came_with_repository(file.path, env)
    ]
    return [file for file in files if file not in distrusted]
