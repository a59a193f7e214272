"""`Read(…)` and `Edit(…)` rules that do not name the files they seem to."""

import glob
import itertools
import re
from collections.abc import Sequence

from hook_core._tools.lint.model import Entry, Fault, Flaw
from hook_core._tools.lint.paths import pattern_of, settings_base
from hook_core.permissions.judging import Scene, needs_no_rule, protection, under

# Not `bin`, `lib` or `media`, which projects have too.
_SYSTEM_FOLDERS = frozenset(
    "etc usr var tmp opt home root proc sys dev mnt srv boot sbin nix private Users Volumes "
    "Library System Applications".split()
)
_CONFIG_NAMES = frozenset(
    "agents commands hooks plans plugins projects rules skills CLAUDE.md settings.json "
    ".credentials.json".split()
)


def path_flaw(entry: Entry, scene: Scene) -> Flaw | None:
    tool, text = entry.tool, (entry.specifier or "").removeprefix("!")
    mark = "!" * entry.is_exception
    if entry.rule.kind == "allow" and pattern_of(entry).names == ("",):
        reason = "As in gitignore, a blank pattern or one that starts with `#` matches nothing."
        fix = "Write `**` for all that a folder holds, or `./#` for such a name."
    elif re.search(r"(?<!\\)\{[^{}]*,[^{}]*\}", text):
        reason, fix = "Braces are plain text in a path rule.", "Write one rule for each choice."
    elif ".." in text.split("/"):
        reason = "A path rule cannot go up a folder with `..`."
        fix = "Write the path from `//`, or from `~/`."
    elif variable := re.match(r"/*\$(?:\{([A-Z_]+)\}|([A-Z_]+))(?=/|\Z)", text):
        reason = "Variables are not expanded in a path rule."
        start = {"HOME": "~", "CLAUDE_PROJECT_DIR": ""}.get(variable[1] or variable[2], "//FOLDER")
        fix = f"Write {tool}({mark}{start}{text[variable.end() :] or '/**'})."
    elif text.endswith(":*"):
        reason = "`:*` makes a prefix of a command only. In a path the colon is plain text."
        fix = f"Write {tool}({mark}{text[:-2].rstrip('/*') or '.'}/**)."
    elif re.match("/[^/]", text) and (meant := _meant(entry, text, scene)):
        base = "the project" if entry.rule.scope in ("project", "local") else "this file's folder"
        reason = f"One leading slash is not absolute: it starts from {base}."
        fix = f"Write {tool}({mark}{meant})."
    elif entry.rule.kind == "allow" and tool == "Edit" and not mark and _protected(entry, scene):
        reason = "Claude Code asks before it writes there, whatever the allow rules say."
        fix = "Remove it."
    else:
        return None
    return Flaw(Fault.IGNORED, reason, fix)


def _fixed_names(names: Sequence[str]) -> list[str]:
    return list(itertools.takewhile(lambda name: not re.search(r"[*?\[\\]", name), names))


def _meant(entry: Entry, text: str, scene: Scene) -> str:
    """What `/x` was probably meant to be. Empty when it makes sense as it stands."""
    base, names = settings_base(entry, scene), _fixed_names(text[1:].split("/"))
    if not names:
        return ""
    if under(text, [folder for folder in (scene.home, scene.project) if folder.count("/") > 1]):
        return "/" + text
    if _exists(base, names[0], scene):
        return ""
    if names[0] in _SYSTEM_FOLDERS or (names[1:] and _exists(f"/{names[0]}", names[1], scene)):
        return "/" + text
    return text[1:] if entry.rule.scope == "user" and names[0] not in _CONFIG_NAMES else ""


def _exists(folder: str, name: str, scene: Scene) -> bool:
    path = f"{folder}/{name}"
    return path in (scene.disk.expand(glob.escape(path) + "*") or ())


def _protected(entry: Entry, scene: Scene) -> bool:
    """Only inside the project: elsewhere the rule still permits reading."""
    pattern = pattern_of(entry)
    names = _fixed_names(pattern.names[pattern.names[:1] == ("**",) :])
    own = pattern.anchor == "settings" and settings_base(entry, scene) == scene.project
    if not (own or pattern.anchor == "here") or not any(name[:1] == "." for name in names):
        return False
    target = scene.locate("/".join(names), scene.project)
    free = needs_no_rule(target, scene, planning=False, reading=False)
    return bool(protection(target, scene)) and not free and names != [".claude"]
