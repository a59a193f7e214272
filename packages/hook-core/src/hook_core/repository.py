"""Finding a folder's git repository from its files alone: starting git is too slow for a hook."""

import os
from dataclasses import dataclass
from pathlib import Path

__all__ = ["Repository", "find_repository"]


@dataclass(frozen=True, slots=True)
class Repository:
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
        """The branch that is checked out; empty when HEAD is detached."""
        return _first_line(self.git_dir / "HEAD").partition("ref: refs/heads/")[2]


def find_repository(folder: Path) -> Repository | None:
    for root in (folder, *folder.parents):
        marker = root / ".git"
        if os.path.isdir(marker):
            return Repository(root, marker, marker)
        if (line := _first_line(marker)).startswith("gitdir: "):
            git_dir = Path(os.path.normpath(root / line.removeprefix("gitdir: ")))
            common = Path(os.path.normpath(git_dir / _first_line(git_dir / "commondir")))
            return Repository(root, git_dir, common)
    return None


def _first_line(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).partition("\n")[0].strip()
    except (OSError, ValueError):
        return ""
