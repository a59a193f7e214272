"""Where Claude Code looks for settings."""

import functools
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from hook_core._claude.settings._file import Scope
from hook_core.environment import Environment
from hook_core.repository import Repository, find_repository

LOCAL_FILE_PATTERN = "**/.claude/settings.local.json"
"""The line with which git is told to ignore every local settings file."""

MAC_PROFILE = Path("/Library/Managed Preferences/com.anthropic.claudecode.plist")
_SERVER_COPY = "remote-settings.json"
_LOCAL = ".claude/settings.local.json"


def local_file(env: Environment) -> Path:
    """Where Claude Code saves a project's rules: at the top of the repository's main checkout."""
    return _shared_folder(env, find_repository(env.project_dir)) / _LOCAL


def _shared_folder(env: Environment, repository: Repository | None) -> Path:
    """The folder whose local settings all the checkouts and subfolders of a project share."""
    if repository is None or repository.main_root == env.home:
        return env.project_dir
    return repository.main_root


def is_server_copy(path: Path) -> bool:
    """Whether this is the client's copy of the settings that an organisation's server sends."""
    return path.name == _SERVER_COPY


def settings_paths(env: Environment, repository: Repository | None) -> Mapping[Path, Scope]:
    """Every file that may hold rules, in order of precedence."""
    shared = _shared_folder(env, repository)
    drop_ins = _drop_ins(env.managed_dir)
    return _paths(env.project_dir, shared, env.config_dir, env.managed_dir, drop_ins)


def _drop_ins(managed: Path) -> tuple[Path, ...]:
    folder = os.path.join(managed, "managed-settings.d")
    if not os.path.isdir(folder):
        return ()
    return tuple(sorted(Path(folder).glob("[!.]*.json"), reverse=True))


@functools.lru_cache(maxsize=32)  # Building paths is a good part of a hook's time.
def _paths(
    project: Path, shared: Path, config: Path, managed: Path, drop_ins: tuple[Path, ...]
) -> Mapping[Path, Scope]:
    profile = [MAC_PROFILE] if sys.platform == "darwin" else []
    administrators = [*profile, *drop_ins, managed / "managed-settings.json"]
    paths: dict[Path, Scope] = dict.fromkeys(administrators, "managed")
    paths[config / _SERVER_COPY] = "managed"
    paths[project / _LOCAL] = "local"
    paths[shared / _LOCAL] = "local"
    paths[project / ".claude/settings.json"] = "project"
    paths[config / "settings.json"] = "user"
    return paths
