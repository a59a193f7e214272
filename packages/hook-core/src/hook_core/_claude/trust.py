"""Whether the user has trusted a folder, which its allow rules depend on."""

import functools
import os
from pathlib import Path

from hook_core._claude.json_values import as_object
from hook_core.environment import Environment
from hook_core.files import FileError, read_bytes, read_json
from hook_core.repository import GitError, Repository, find_repository, run_git

_Stamp = tuple[int, ...]
"""Changes whenever a file does, and so ends the life of what was cached about it."""

_LOCAL_FILE_OR_ITS_LINK = frozenset({b".claude/settings.local.json", b".claude"})


def trust_record(env: Environment) -> Path:
    """The file in which Claude Code notes the trusted folders."""
    folder = env.config_dir if "CLAUDE_CONFIG_DIR" in env.variables else env.home
    return folder / ".claude.json"


def is_trusted(env: Environment, repository: Repository | None) -> bool:
    """Whether the launch folder, or its repository, is trusted. One further up does not count."""
    record = trust_record(env)
    trusted = _trusted_folders(record, _stamp(record))
    folders = [env.project_dir]
    if repository:
        folders.append(repository.root)
        if _is_registered(repository):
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
    if repository.root == file.parent:  # `.claude` is a submodule, or a clone.
        return True
    search_path = env.variables.get("PATH", os.defpath)
    return _is_tracked(file, search_path, _stamp(repository.git_dir / "index"))


def _stamp(path: Path) -> _Stamp:
    try:
        about = path.stat()
    except OSError:
        return ()
    return about.st_ino, about.st_mtime_ns, about.st_ctime_ns, about.st_size


@functools.lru_cache(maxsize=8)
def _trusted_folders(record: Path, _record_stamp: _Stamp) -> frozenset[str]:
    try:
        projects = as_object(read_json(record).get("projects"))
    except FileError:
        return frozenset()
    return frozenset(
        folder
        for folder, state in projects.items()
        if as_object(state).get("hasTrustDialogAccepted") is True
    )


@functools.lru_cache(maxsize=64)
def _is_tracked(file: Path, search_path: str, _index_stamp: _Stamp) -> bool:
    arguments = ("ls-files", "-z", "--", ":(icase).claude")
    try:
        listed = run_git(file.parents[1], *arguments, variables={"PATH": search_path}, seconds=1)
    except GitError:
        return True
    return not _LOCAL_FILE_OR_ITS_LINK.isdisjoint(listed.lower().split(b"\0"))
