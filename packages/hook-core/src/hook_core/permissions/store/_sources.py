"""Finding and reading the settings files. Each is read on every call and compiled on a change."""

import functools
import os
import plistlib
import sys
from collections.abc import Sequence
from pathlib import Path

from hook_core._claude.trust import came_with_repository, is_trusted
from hook_core.environment import Environment
from hook_core.files import FileError, parse_json, read_bytes
from hook_core.permissions._verdict import Scope
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import Policy
from hook_core.permissions.store._disk import RealDisk
from hook_core.permissions.store._settings import SettingsFile, combine
from hook_core.repository import Repository, find_repository

_MAC_PROFILE = Path("/Library/Managed Preferences/com.anthropic.claudecode.plist")
_SERVER_MANAGED = "remote-settings.json"
_LOCAL = ".claude/settings.local.json"

_combine = functools.lru_cache(maxsize=32)(combine)


def local_file(env: Environment) -> Path:
    """Where Claude Code saves a project's rules: at the top of the repository's main checkout."""
    return _local_file(env, find_repository(env.project_dir))


def _local_file(env: Environment, repository: Repository | None) -> Path:
    shared = repository and repository.main_root != env.home
    return (repository.main_root if repository and shared else env.project_dir) / _LOCAL


def settings_paths(env: Environment, repository: Repository | None) -> dict[Path, Scope]:
    """Every file that may hold rules, in order of precedence."""
    drop_ins = env.managed_dir / "managed-settings.d"
    managed = [_MAC_PROFILE] if sys.platform == "darwin" else []
    managed += sorted(drop_ins.glob("[!.]*.json"), reverse=True) if drop_ins.is_dir() else []
    paths: dict[Path, Scope] = dict.fromkeys(managed, "managed")
    paths[env.managed_dir / "managed-settings.json"] = "managed"
    paths[env.config_dir / _SERVER_MANAGED] = "managed"
    paths[env.project_dir / _LOCAL] = paths[_local_file(env, repository)] = "local"
    paths[env.project_dir / ".claude/settings.json"] = "project"
    paths[env.config_dir / "settings.json"] = "user"
    return paths


def read_settings(path: Path, scope: Scope) -> SettingsFile | None:
    try:
        data = read_bytes(path)
    except FileError as error:
        return SettingsFile(path, scope, problem=str(error))
    return _compile(path, scope, data) if data else None


@functools.lru_cache(maxsize=64)
def _compile(path: Path, scope: Scope, data: bytes) -> SettingsFile:
    try:
        content = plistlib.loads(data) if path == _MAC_PROFILE else parse_json(path, data)
    except FileError as error:
        return SettingsFile(path, scope, problem=str(error))
    except ValueError:
        return SettingsFile(path, scope, problem=f"{path}: it is not a valid property list")
    return SettingsFile.read(path, scope, content)


def load_policy(env: Environment, flags: Sequence[SettingsFile] = ()) -> Policy:
    """`flags` is what `--settings` gave, which a hook never learns."""
    repository = find_repository(env.project_dir)
    found = (read_settings(*source) for source in settings_paths(env, repository).items())
    files = [file for file in found if file]
    managed = sum(file.scope == "managed" for file in files)
    files[managed:managed] = flags
    # The copy of an organisation's settings may be stale, so it only restricts.
    distrusted = [file for file in files if file.path.name == _SERVER_MANAGED]
    suspects = [file for file in files if file.scope in ("project", "local") and file.widens]
    if suspects and not is_trusted(env, repository):
        distrusted += (
            f for f in suspects if f.scope == "project" or came_with_repository(f.path, env)
        )
    return _combine(tuple(files), tuple(distrusted))


def load_scene(env: Environment, cwd: Path, policy: Policy) -> Scene:
    folders = (cwd, env.project_dir, env.home, env.config_dir, env.state_dir, env.managed_dir)
    here, project, home, config, state, managed = map(os.path.normpath, folders)
    cdpath = "CDPATH" in env.variables
    return Scene(
        here, project, home, config, state, managed, policy.directories, cdpath, RealDisk()
    )
