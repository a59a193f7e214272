"""`Read(…)` and `Edit(…)` rules that do not name the files they seem to."""

import glob
import re
from collections.abc import Sequence
from dataclasses import replace

from hook_core._tools.lint.model import Fault, Flaw, RuleItem
from hook_core._tools.lint.paths import pattern_of, settings_base
from hook_core._tools.lint.survey import Survey
from hook_core.permissions.judging import Scene, needs_no_rule, protection, under
from hook_core.permissions.rules import write_rule

_SYSTEM_FOLDERS = frozenset(
    "etc usr var tmp opt home root proc sys dev mnt srv boot sbin nix private Users Volumes "
    "Library System Applications".split()
)
"""Not `bin`, `lib` or `media`, which projects have too."""
_IN_CONFIG_FOLDER = frozenset(
    "agents commands hooks plans plugins projects rules skills CLAUDE.md settings.json "
    ".credentials.json".split()
)
_BRACES = re.compile(r"(?<!\\)\{[^{}]*,[^{}]*\}")  # `*.{js,ts}`
_LEADING_VARIABLE = re.compile(r"/*\$(?:\{([A-Z_]+)\}|([A-Z_]+))(?=/|\Z)")  # `$HOME/x`, `${A}`
_NAMES_FILES = re.compile(r"[*.][^/]*\Z")  # `.env`, `a/*.py`; not `src`


def path_flaw(item: RuleItem, scene: Scene) -> Flaw | None:
    """The flaw of a `Read(…)` or `Edit(…)` rule."""
    path = _path(item)
    if item.allows and pattern_of(item).names == ("",):
        reason = "As in gitignore, a blank pattern or one that starts with `#` matches nothing."
        return Flaw(Fault.IGNORED, reason, "Name a folder, or write `./#` for such a name.")
    if _BRACES.search(path):
        reason = "Braces are plain text in a path rule."
        return Flaw(Fault.IGNORED, reason, "Give each choice a rule of its own.")
    if ".." in path.split("/"):
        reason = "A path rule cannot go up a folder with `..`."
        return Flaw(Fault.IGNORED, reason, "Give the whole path, from `//` or from `~/`.")
    if variable := _LEADING_VARIABLE.match(path):
        return _variable_flaw(item, variable[1] or variable[2], path[variable.end() :])
    if path.endswith(":*"):
        return _prefix_flaw(item, path.removesuffix(":*"))
    if _has_one_slash(item) and (flaw := _one_slash_flaw(item, scene)):
        return flaw
    if item.allows and item.tool == "Edit" and not item.is_exception and _is_protected(item, scene):
        reason = "Claude Code asks before it writes there, whatever the allow rules say."
        return Flaw(Fault.IGNORED, reason)
    return None


def names_nothing(item: RuleItem, survey: Survey) -> Flaw | None:
    """The flaw of a one-slash path that works, but starts with a name which the project lacks."""
    if not (item.is_path and item.in_project and _has_one_slash(item)):
        return None
    names = pattern_of(item).fixed_names
    if is_under_its_base(item, survey.scene) or names[0] in survey.ignored_by_git:
        return None
    reason = f"One leading slash starts from the project, and that has no {names[0]}."
    fix = "Keep it if that is still to come. An absolute path starts with `//`."
    return Flaw(Fault.IGNORED, reason, fix)


def is_under_its_base(item: RuleItem, scene: Scene) -> bool:
    """Whether the first name of a one-slash path exists where that path starts."""
    return _exists(settings_base(item, scene), pattern_of(item).fixed_names[:1], scene)


def looks_absolute(item: RuleItem, scene: Scene) -> bool:
    """Whether a one-slash path makes more sense from the root than from where it starts."""
    names = pattern_of(item).fixed_names
    own_folders = [folder for folder in (scene.home, scene.project) if folder.count("/") > 1]
    if under(_path(item), own_folders):
        return True
    if _exists(settings_base(item, scene), names, scene):
        return False
    if len(names) > 1 and _exists("", names, scene):
        return True
    if is_under_its_base(item, scene):
        return False
    return names[0] in _SYSTEM_FOLDERS or (len(names) > 1 and _exists("", names[:2], scene))


def _path(item: RuleItem) -> str:
    return (item.specifier or "").removeprefix("!")


def _has_one_slash(item: RuleItem) -> bool:
    return pattern_of(item).anchor == "settings"


def _with_path(item: RuleItem, path: str) -> tuple[str]:
    mark = "!" if item.is_exception else ""
    return (write_rule(item.tool, mark + path),)


def _variable_flaw(item: RuleItem, name: str, rest: str) -> Flaw:
    reason = "Variables are not expanded in a path rule."
    flaw = Flaw(Fault.IGNORED, reason, "Give the whole path, from `//` or from `~/`.")
    if name == "HOME":
        return flaw._replace(meant=_with_path(item, "~" + (rest or "/**")))
    if name == "CLAUDE_PROJECT_DIR" and item.in_project:
        return flaw._replace(meant=_with_path(item, rest or "/**"))
    return flaw


def _prefix_flaw(item: RuleItem, stem: str) -> Flaw:
    reason = "`:*` makes a prefix of a command only. In a path the colon is plain text."
    path = stem if _NAMES_FILES.search(stem) and stem != "." else f"{stem.rstrip('/')}/**"
    return Flaw(Fault.IGNORED, reason, "Leave out the `:*`.", _with_path(item, path))


def _one_slash_flaw(item: RuleItem, scene: Scene) -> Flaw | None:
    base = "the project" if item.in_project else "this file's folder"
    reason = f"One leading slash is not absolute: it starts from {base}."
    if looks_absolute(item, scene):
        fix = "An absolute path starts with `//`."
        return Flaw(Fault.IGNORED, reason, fix, _with_path(item, "/" + _path(item)))
    if item.rule.scope != "user" or is_under_its_base(item, scene):
        return None
    if pattern_of(item).fixed_names[0] in _IN_CONFIG_FOLDER:
        return None
    fix = "Move it to the settings of the project that you mean."
    # Without its slash, an allow rule would open that path in every project.
    meant = () if item.allows else _with_path(item, _path(item).removeprefix("/"))
    return Flaw(Fault.IGNORED, reason, fix, meant)


def _exists(folder: str, names: Sequence[str], scene: Scene) -> bool:
    """Whether these names lead to something, in either case, as rules ignore that."""
    if not names:
        return True
    pattern = glob.escape(folder) + "".join(f"/{_in_any_case(name)}" for name in names)
    found = scene.disk.expand(pattern)
    return found is None or bool(found)


def _in_any_case(name: str) -> str:
    """A glob for `name`. It always has a class, so that the disk is asked."""
    dot = "." if name.startswith(".") and len(name) > 1 else ""
    classes = (f"[{c.lower()}{c.upper()}]" if c not in "!^" else c for c in name.removeprefix(dot))
    return dot + "".join(classes)


def _is_protected(item: RuleItem, scene: Scene) -> bool:
    """Only inside the project: elsewhere the rule still permits reading."""
    pattern = pattern_of(item)
    starts_in_project = pattern.anchor == "here" or (_has_one_slash(item) and item.in_project)
    names = pattern.fixed_names or _fixed_at_any_depth(item)
    if not starts_in_project or not any(name.startswith(".") for name in names):
        return False
    if names == [".claude"]:  # Parts of it are open.
        return False
    target = scene.locate("/".join(names), scene.project)
    is_free = needs_no_rule(target, scene, planning=False, reading=False)
    return bool(protection(target, scene)) and not is_free


def _fixed_at_any_depth(item: RuleItem) -> list[str]:
    """The `.git` of `**/.git/*`."""
    pattern = pattern_of(item)
    if pattern.names[:1] != ("**",):
        return []
    return replace(pattern, names=pattern.names[1:]).fixed_names
