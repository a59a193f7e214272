"""Where a session works, in the words that cards and rows use."""

from dataclasses import dataclass
from pathlib import Path

from hook_core.display import one_line, short_path
from hook_core.repository import find_repository


@dataclass(frozen=True, slots=True)
class Place:
    project: str
    """The repository's name, even from one of its worktrees."""
    folder: str
    """The project and the folder within it, as in `shop › api`."""
    branch: str


def locate(folder: str, project: str, home: Path) -> Place:
    """The place of `folder`. Outside a repository, `project` is the top folder."""
    here = Path(folder)
    repository = find_repository(here) if here.is_absolute() else None
    if repository:
        root, name, branch = repository.root, repository.main_root.name, repository.branch()
    else:
        root = Path(project or folder)
        name, branch = root.name, ""
    name = name or folder or "unknown folder"
    if here == root:
        whole = name
    elif here.is_relative_to(root):
        whole = f"{name} › {here.relative_to(root)}"
    else:
        whole = f"{name} › {short_path(here, home)}"
    return Place(one_line(name, 60), one_line(whole, 120), one_line(branch, 60))
