"""Paths that no allow rule opens for writing, and Claude Code's own files, which need no rule."""

import re
from enum import IntEnum

from hook_core.permissions.judging._scene import Scene, Target, under

_STARTUP_FILES = frozenset(
    ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv "
    ".zprofile .zlogin .zlogout".split()
)
_OTHER_STARTUP_FILES = re.compile(r"/\.(?:kshrc|cshrc|tcshrc|config/fish)/")
"""Those that Claude Code does not protect."""
_ALWAYS_FOLDERS = frozenset({".git", ".vscode"})
_FOLDERS = frozenset({".idea", ".husky", ".devcontainer", ".cargo", ".yarn", ".mvn"})
_FILES = frozenset(
    ".envrc .gitconfig .gitmodules .mcp.json .npmrc .yarnrc .yarnrc.yml .ripgreprc .pnp.cjs "
    ".pnpmfile.cjs bunfig.toml .bunfig.toml .bazelrc .bazelversion .pre-commit-config.yaml "
    "lefthook.yml .lefthook.yml gradle-wrapper.properties maven-wrapper.properties "
    "pyrightconfig.json .devcontainer.json".split()
)
_CLAUDE = "/.claude/"
_WORKING_FILES = re.compile(
    r"/\.claude/(?:worktrees|agent-memory[\w-]*|projects/[^/]+/memory)/|^/\.claude/plans/"
)
_MEMORY_FOLDER = re.compile(r"/\.claude/(?:agent-memory[\w-]*|projects/[^/]+/memory)/")
_MEMORY = re.compile(_MEMORY_FOLDER.pattern + r".*\.md/\Z")
_EXTENSIONS = re.compile(r"/\.claude/(?:skills|commands|agents)/")


class Protection(IntEnum):
    NONE = 0
    ORDINARY = 1
    """Protected, except in bypassPermissions."""
    ALWAYS = 2
    """It could switch the rules off, or run later."""
    OURS = 3
    """As ALWAYS, and Claude Code does not know of it."""


def protection(target: Target, scene: Scene) -> Protection:
    ours = [folder.lower() for folder in scene.forms(scene.state_dir, scene.managed_dir)]
    if any(under(form.lower(), ours) for form in target.forms):
        return Protection.OURS
    return max(_by_name(_as_claude_sees(form, scene)) for form in target.forms)


def _by_name(path: str) -> Protection:
    path = _WORKING_FILES.sub("/", path)
    names = path.strip("/").split("/")
    if _OTHER_STARTUP_FILES.search(path):
        return Protection.OURS
    if _CLAUDE in _EXTENSIONS.sub("/", path) or not _ALWAYS_FOLDERS.isdisjoint(names):
        return Protection.ALWAYS
    if names[-1] in _STARTUP_FILES or names[-1] == ".claude.json":
        return Protection.ALWAYS
    listed = names[-1] in _FILES or not _FOLDERS.isdisjoint(names)
    ordinary = listed or _CLAUDE in path or "/.config/git/" in path
    return Protection.ORDINARY if ordinary else Protection.NONE


def needs_no_rule(target: Target, scene: Scene, *, planning: bool, reading: bool) -> bool:
    """Memory always; the plan in plan mode; and what the session itself saved, for reading."""
    own = ["/.claude/plans/"] * (planning or reading) + ["/.claude/projects/"] * reading
    paths = [_as_claude_sees(form, scene) for form in target.forms]
    near = scene.is_inside(target) or all(path.startswith(_CLAUDE) for path in paths)
    return near and all(_MEMORY.search(path) or path.startswith(tuple(own)) for path in paths)


def is_stray_memory(target: Target, scene: Scene) -> bool:
    """In a memory folder, Claude Code asks about any file that is not Markdown."""
    paths = (_as_claude_sees(form, scene) for form in target.forms)
    return any(_MEMORY_FOLDER.search(path) and not _MEMORY.search(path) for path in paths)


def _as_claude_sees(path: str, scene: Scene) -> str:
    """In lower case, with a closing slash, and with the user's folder as `/.claude`."""
    for folder in scene.forms(scene.config_dir):
        if under(path, [folder]) and not under(scene.project, [folder]):
            path = "/.claude" + path[len(folder) :]
            break
    return path.lower() + "/"
