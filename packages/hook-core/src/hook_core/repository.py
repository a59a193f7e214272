"""A folder's git repository: found from its files alone, and asked through the one git runner.

Starting git is too slow for most hooks, so prefer `find_repository` to `run_git`.
"""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

__all__ = ["GitError", "Repository", "find_repository", "run_git"]

_ONLY_READING = ("--no-optional-locks", "-c", "core.fsmonitor=false")
"""The user's index is never refreshed, and the repository's file-watching program is not run."""
_NO_NETWORK = {"GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
_HEAD_IN_REFTABLE = "ref: refs/heads/.invalid"
"""What the file HEAD holds when the references are kept in a table that only git can read."""


class GitError(Exception):
    """git is missing, failed, or ran out of time."""


@dataclass(frozen=True, slots=True)
class Repository:
    """One checkout, and where git keeps its data."""

    root: Path
    """The top of this checkout."""
    git_dir: Path
    common_dir: Path
    """What all the repository's worktrees share."""

    @property
    def main_root(self) -> Path:
        """The main checkout, when this one is a linked worktree of it."""
        linked = self.common_dir != self.git_dir and self.common_dir.name == ".git"
        return self.common_dir.parent if linked else self.root

    def branch(self) -> str:
        """The whole name of the branch that is checked out; empty when HEAD is detached."""
        head = _first_line(self.git_dir / "HEAD")
        if head == _HEAD_IN_REFTABLE:
            head = self._head_from_git()
        return head.partition("ref: refs/heads/")[2]

    def _head_from_git(self) -> str:
        variables = {"PATH": os.environ.get("PATH", os.defpath)}
        try:
            name = run_git(self.root, "symbolic-ref", "-q", "HEAD", variables=variables, seconds=1)
        except GitError:
            return ""
        return f"ref: {os.fsdecode(name).strip()}"


def find_repository(folder: Path) -> Repository | None:
    """The checkout that holds `folder`, if one does."""
    for root in (folder, *folder.parents):
        marker = root / ".git"
        if os.path.isdir(marker):
            return Repository(root, marker, marker)
        if (line := _first_line(marker)).startswith("gitdir: "):
            git_dir = Path(os.path.normpath(root / line.removeprefix("gitdir: ")))
            common = Path(os.path.normpath(git_dir / _first_line(git_dir / "commondir")))
            return Repository(root, git_dir, common)
    return None


def run_git(
    folder: Path | str,
    *arguments: str,
    variables: Mapping[str, str],
    seconds: float = 15,
    given: bytes = b"",
) -> bytes:
    """What a git command that only reads prints in `folder`. Raises `GitError`.

    `variables` is git's whole environment, and `given` is its standard input.
    """
    try:
        return subprocess.run(
            ("git", *_ONLY_READING, *arguments),
            cwd=folder,
            env={**variables, **_NO_NETWORK},
            input=given,
            capture_output=True,
            timeout=seconds,
            check=True,
        ).stdout
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise GitError(f"git {arguments[0]} failed in {folder}") from error


def _first_line(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).partition("\n")[0].strip()
    except (OSError, ValueError):
        return ""
