"""Paths that no allow rule opens for writing, and Claude Code's own files, which need no rule."""

from collections.abc import Iterator
from enum import IntEnum

from hook_core._patterns import regex
from hook_core.permissions.judging._scene import Scene, Target, under

_STARTUP_FILES = frozenset(
    ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv "
    ".zprofile .zlogin .zlogout".split()
)
_OTHER_STARTUP_FILES = regex(r"/\.(?:kshrc|cshrc|tcshrc|config/fish)/")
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
_WORKING_FILES = regex(
    r"/\.claude/(?:worktrees|agent-memory[\w-]*|projects/[^/]+/memory)/|^/\.claude/plans/"
)
_MEMORY_FOLDER = regex(r"/\.claude/(?:agent-memory[\w-]*|projects/[^/]+/memory)/")
_MEMORY = regex(_MEMORY_FOLDER.pattern + r".*\.md/\Z")
_EXTENSIONS = regex(r"/\.claude/(?:skills|commands|agents)/")
_SETTINGS = regex(r"/\.claude(?:/settings(?:\.local)?\.json|/claudenext\.json|\.json)?/\Z")
"""The settings files, our project file, the record of trust, and the folder that holds them."""
_RUN_BY_GIT = regex(r"/\.git/(?:(?:modules|worktrees)/.+/)?(?:hooks/|config(?:\.worktree)?/\Z)")
_HISTORY = regex(r"(.*)/\.git(?:/objects|/refs)?")
_HOLDING_FOLDER = regex(r"/(?:\.claude|\.git/hooks)/\Z")


class Protection(IntEnum):
    """When a write to a path needs a person."""

    NONE = 0
    ORDINARY = 1
    """In every mode but bypassPermissions."""
    ALWAYS = 2


class Stake(IntEnum):
    """What a write to a path could do beyond the session."""

    NONE = 0
    LASTING = 1
    """It would run later, or lose the project's history."""
    THE_RULES = 2
    """It could switch the rules, the hooks or the gate off."""


def protection(target: Target, scene: Scene) -> Protection:
    paths = _paths(target, scene)
    if _is_ours(target, scene) or any(map(_OTHER_STARTUP_FILES.search, paths)):
        return Protection.ALWAYS
    return max(map(_by_the_client, paths))


def is_protected_by_the_client(target: Target, scene: Scene) -> bool:
    """Claude Code does not know of our state, or of where a settings file's symlink leads."""
    return any(map(_by_the_client, _paths(target, scene)))


def stake_in(target: Target, scene: Scene, *, only_creates: bool) -> Stake:
    """`only_creates` is for `mkdir` and `touch`, which cannot replace what a folder holds."""
    paths = [_WORKING_FILES.sub("/", path) for path in _paths(target, scene)]
    if only_creates and all(map(_HOLDING_FOLDER.search, paths)):
        return Stake.NONE
    if _is_ours(target, scene) or any(map(_SETTINGS.search, paths)):
        return Stake.THE_RULES
    if any(map(_runs_later, paths)):
        return Stake.LASTING
    return Stake.LASTING if not only_creates and _holds_history(target, scene) else Stake.NONE


def linked_settings_in(folder: Target, scene: Scene) -> Iterator[Target]:
    """The files in `folder` that the symlinks of settings files outside it lead to."""
    for name in scene.settings_files:
        real = scene.disk.resolve(name)
        if under(real, folder.forms) and not under(name, folder.forms):
            yield Target((real,))


def _holds_history(target: Target, scene: Scene) -> bool:
    """Whether it is the project's own `.git`, and not that of a clone that the agent has made."""
    checkouts = [match[1] for form in target.forms if (match := _HISTORY.fullmatch(form))]
    return any(under(project, checkouts) for project in scene.forms(scene.project))


def _is_ours(target: Target, scene: Scene) -> bool:
    """Whether it is in our state or the managed settings, or is a settings file by another name."""
    guarded = scene.forms(scene.state_dir, scene.managed_dir, *scene.settings_files)
    return any(under(form.lower(), map(str.lower, guarded)) for form in target.forms)


def _runs_later(path: str) -> bool:
    is_startup_file = _names(path)[-1] in _STARTUP_FILES or _OTHER_STARTUP_FILES.search(path)
    return bool(is_startup_file or _RUN_BY_GIT.search(path))


def _by_the_client(path: str) -> Protection:
    path = _WORKING_FILES.sub("/", path)
    names = _names(path)
    if _CLAUDE in _EXTENSIONS.sub("/", path) or not _ALWAYS_FOLDERS.isdisjoint(names):
        return Protection.ALWAYS
    if names[-1] in _STARTUP_FILES or names[-1] == ".claude.json":
        return Protection.ALWAYS
    is_listed = names[-1] in _FILES or not _FOLDERS.isdisjoint(names)
    if is_listed or _CLAUDE in path or "/.config/git/" in path:
        return Protection.ORDINARY
    return Protection.NONE


def _names(path: str) -> list[str]:
    return path.strip("/").split("/")


def _paths(target: Target, scene: Scene) -> list[str]:
    return [_as_claude_sees(form, scene) for form in target.forms]


def needs_no_rule(target: Target, scene: Scene, *, planning: bool, reading: bool) -> bool:
    """Memory always; the plan in plan mode; and what the session itself saved, for reading."""
    own: tuple[str, ...] = ()
    if reading:
        own = ("/.claude/plans/", "/.claude/projects/")
    elif planning:
        own = ("/.claude/plans/",)
    paths = _paths(target, scene)
    is_near = scene.is_inside(target) or all(path.startswith(_CLAUDE) for path in paths)
    return is_near and all(_MEMORY.search(path) or path.startswith(own) for path in paths)


def is_stray_memory(target: Target, scene: Scene) -> bool:
    """In a memory folder, Claude Code asks about any file that is not Markdown."""
    paths = _paths(target, scene)
    return any(_MEMORY_FOLDER.search(path) and not _MEMORY.search(path) for path in paths)


def _as_claude_sees(path: str, scene: Scene) -> str:
    """In lower case, with a closing slash, and with the user's folder as `/.claude`."""
    for folder in scene.forms(scene.config_dir):
        if under(path, [folder]) and not under(scene.project, [folder]):
            path = "/.claude" + path[len(folder) :]
            break
    return path.lower() + "/"
