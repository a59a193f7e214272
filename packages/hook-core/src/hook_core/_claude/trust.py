"""Whether the user has trusted a folder, which its allow rules depend on."""

import functools
import os
import subprocess
from pathlib import Path

from hook_core.environment import Environment
from hook_core.files import FileError, read_bytes, read_json
from hook_core.repository import Repository, find_repository


def is_trusted(env: Environment, repository: Repository | None) -> bool:
    folder = env.config_dir if "CLAUDE_CONFIG_DIR" in env.variables else env.home
    record = folder / ".claude.json"
    trusted = _trusted_folders(record, _stamp(record))
    # Trust in a folder further up does not count, as it does not for Claude Code.
    folders = [env.project_dir, *([repository.root] if repository else [])]
    if repository and _is_registered(repository):
        folders.append(repository.main_root)
    return any(str(folder) in trusted or os.path.realpath(folder) in trusted for folder in folders)


def _is_registered(worktree: Repository) -> bool:
    """Whether the main checkout lists this worktree. Any folder can claim to be one."""
    if worktree.git_dir.parent != worktree.common_dir / "worktrees":
        return False
    try:
        listed = os.fsdecode(read_bytes(worktree.git_dir / "gitdir")).strip()
        return os.path.samefile(worktree.git_dir / listed, worktree.root / ".git")
    except (FileError, OSError, ValueError):
        return False


def came_with_repository(file: Path, env: Environment) -> bool:
    """Whether git tracks a local settings file. When git cannot say, it might."""
    repository = find_repository(file.parent)
    if repository is None:
        return False
    path, index = env.variables.get("PATH", os.defpath), repository.git_dir / "index"
    return repository.root == file.parent or _tracked(file, path, _stamp(index))


def _stamp(path: Path) -> tuple[int, ...]:
    try:
        about = path.stat()
    except OSError:
        return ()
    return about.st_ino, about.st_mtime_ns, about.st_ctime_ns, about.st_size


@functools.lru_cache(maxsize=8)
def _trusted_folders(record: Path, _stamp: tuple[int, ...]) -> frozenset[str]:
    try:
        projects = read_json(record).get("projects")
    except FileError:
        return frozenset()
    return frozenset(
        folder
        for folder, state in (projects.items() if isinstance(projects, dict) else ())
        if isinstance(state, dict) and state.get("hasTrustDialogAccepted") is True
    )


@functools.lru_cache(maxsize=64)
def _tracked(file: Path, path: str, _index: tuple[int, ...]) -> bool:
    # The repository is not trusted, so its configuration must not get to run a program.
    argv = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--", ":(icase).claude"]
    try:
        listed = subprocess.run(
            argv,
            cwd=file.parents[1],
            env={"PATH": path},
            capture_output=True,
            timeout=1,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return True
    return not {b".claude", b".claude/settings.local.json"}.isdisjoint(
        listed.stdout.lower().split(b"\0")
    )
