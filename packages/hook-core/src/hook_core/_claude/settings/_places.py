"""Where Claude Code looks for settings."""

import sys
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
    return _local_file(env, find_repository(env.project_dir))


def _local_file(env: Environment, repository: Repository | None) -> Path:
    if repository is None or repository.main_root == env.home:
        return env.project_dir / _LOCAL
    return repository.main_root / _LOCAL


def is_server_copy(path: Path) -> bool:
    """Whether this is the client's copy of the settings that an organisation's server sends."""
    return path.name == _SERVER_COPY


def settings_paths(env: Environment, repository: Repository | None) -> dict[Path, Scope]:
    """Every file that may hold rules, in order of precedence."""
    project, config = env.project_dir, env.config_dir
    paths: dict[Path, Scope] = dict.fromkeys(_administrators_files(env), "managed")
    paths[config / _SERVER_COPY] = "managed"
    paths[project / _LOCAL] = "local"
    paths[_local_file(env, repository)] = "local"
    paths[project / ".claude/settings.json"] = "project"
    paths[config / "settings.json"] = "user"
    return paths


def _administrators_files(env: Environment) -> list[Path]:
    files = [MAC_PROFILE] if sys.platform == "darwin" else []
    drop_ins = env.managed_dir / "managed-settings.d"
    if drop_ins.is_dir():
        files += sorted(drop_ins.glob("[!.]*.json"), reverse=True)
    return [*files, env.managed_dir / "managed-settings.json"]
