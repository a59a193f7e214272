"""Which working tree a folder belongs to, and what we call it."""

import functools
import os
from pathlib import Path

from done_gate._calls import respelled
from done_gate._live.state import tree_file
from done_gate._paths import expanded, is_within
from done_gate._probes.line import Step, read_line
from done_gate._settings import Settings
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.repository import GitError, find_repository, run_git

_TOP_LEVEL = "$(git rev-parse --show-toplevel)"


def spelled(path: str, env: Environment) -> str:
    """The one name that we use for a place, whichever link or variable leads there."""
    project = str(env.project_dir)
    path = expanded(path, str(env.home), project)
    if "/../" in path:
        path = os.path.normpath(path)
    if not os.path.isabs(path) or is_within(path, project) or "\0" in path:
        return path
    real, real_project = os.path.realpath(path), os.path.realpath(project)
    return project + real.removeprefix(real_project) if is_within(real, real_project) else real


def steps_in(command: str, cwd: str, env: Environment, settings: Settings) -> list[Step]:
    """A line's steps, with each place under the name that we use for it."""

    def spell(path: str) -> str:
        if path.startswith(_TOP_LEVEL) and (root := root_of(Path(cwd), env)):
            return root + path.removeprefix(_TOP_LEVEL)
        return spelled(path, env)

    return respelled(read_line(command, spelled(cwd, env), settings.probes), spell)


def checkout_around(root: str, env: Environment) -> str:
    """A submodule, or any repository inside the project but a worktree, is of its checkout."""
    repository = find_repository(Path(root))
    is_a_worktree = repository is not None and repository.git_dir != repository.common_dir
    is_inside = Path(root).is_relative_to(env.project_dir)
    return root_of(env.project_dir, env) if is_inside and not is_a_worktree else root


def root_of(folder: Path, env: Environment) -> str:
    """Its checkout, or the project's folder if that has no git of its own. Empty for neither."""
    folder = Path(spelled(str(folder), env))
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
