"""Which working tree a folder belongs to."""

import functools
from pathlib import Path

from done_gate._live.state import tree_file
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.repository import GitError, find_repository, run_git


def root_of(folder: Path, env: Environment) -> str:
    """Its checkout, or the project's folder if that has no git of its own. Empty for neither."""
    project, repository = env.project_dir, find_repository(folder)
    in_project = folder.is_relative_to(project)
    if repository is None:
        return str(project) if in_project else ""
    root = repository.root
    if root.is_relative_to(project):
        return str(root)
    # People keep their dotfiles in a repository at their home folder. It is no project's.
    is_home = env.home.is_relative_to(root)
    if not in_project:
        return "" if is_home else str(root)
    is_apart = is_home or _ignores(root, project, tuple(env.variables.items()))
    return str(project if is_apart else root)


@functools.lru_cache(maxsize=32)
def _ignores(root: Path, project: Path, variables: tuple[tuple[str, str], ...]) -> bool:
    try:
        run_git(root, "check-ignore", "-q", f"{project}/", variables=dict(variables), seconds=2)
    except GitError:  # Its status is 1 for a path that is not ignored.
        return False
    return True


def is_fingerprinted(folder: Path, env: Environment, session: Session) -> bool:
    root = root_of(folder, env)
    return bool(root) and tree_file(session, root).exists()
