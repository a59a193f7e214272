"""Whether one path rule covers every file that another names, wherever the shell is."""

import functools
import re
from collections.abc import Sequence

from hook_core._tools.lint.model import Entry
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import PathPattern, escape_path, path_pattern, prefixes

Names = tuple[str, ...]

_TOKEN = re.compile(r"\\.|\[[!^]?\]?[^\]]*\]|.", re.S)


def pattern_of(entry: Entry) -> PathPattern:
    return path_pattern(entry.tool, entry.specifier or "", narrow=entry.rule.kind == "allow")


def settings_base(entry: Entry, scene: Scene) -> str:
    """Where `/x` starts."""
    rule = entry.rule
    return scene.project if rule.scope in ("project", "local") else str(rule.file.parent)


def path_covers(outer: Entry, inner: Entry, scene: Scene) -> bool:
    wide, narrow = pattern_of(outer), pattern_of(inner)
    if wide.anchor == "here" == narrow.anchor:
        return _covers(outer, _lower(wide.names), _lower(narrow.names), narrow.folders_only)
    if wide.anchor == "here" and outer.rule.kind == "allow":
        return False  # It moves with the shell, and the other does not.
    names = _from(_base(outer, scene)) + _lower(wide.names)
    return all(_covers(outer, names, place, narrow.folders_only) for place in places(inner, scene))


def places(entry: Entry, scene: Scene) -> list[Names]:
    """The rule's patterns from the root. The shell may be anywhere in a working folder."""
    pattern = pattern_of(entry)
    names = _lower(pattern.names)
    if pattern.anchor == "here":
        return [(*_from(folder), "**", *names) for folder in _working_folders(scene)]
    # An organisation's `/x` restricts the project's `x` as well.
    managed = entry.rule.scope == "managed" and entry.rule.kind != "allow"
    also = [scene.project] * (managed and pattern.anchor == "settings")
    return [_from(base) + names for base in (_base(entry, scene), *also)]


def is_inside(entry: Entry, scene: Scene) -> bool:
    """Whether all that it names can be read without any rule."""
    folders = [_from(folder) for folder in _working_folders(scene)]
    return all(any(place[: len(f)] == f for f in folders) for place in places(entry, scene))


def _working_folders(scene: Scene) -> list[str]:
    extra = (scene.locate(scene.from_home(f), scene.project).path for f in scene.extra_dirs)
    return [scene.project, *extra]


def _base(entry: Entry, scene: Scene) -> str:
    anchor = pattern_of(entry).anchor
    if anchor == "settings":
        return settings_base(entry, scene)
    return {"root": "/", "home": scene.home, "here": scene.project}[anchor]


@functools.lru_cache(maxsize=64)
def _from(folder: str) -> Names:
    return _lower([name for name in escape_path(folder).split("/") if name])


def _lower(names: Sequence[str]) -> Names:
    return tuple(name.lower() for name in names)


def _covers(outer: Entry, wide: Names, narrow: Names, narrow_folders_only: bool) -> bool:
    folders_only = pattern_of(outer).folders_only
    if wide[-1:] == ("*",) and not folders_only:
        wide = (*wide[:-1], "**", "*")  # The same, since a matched folder covers its contents.
    steps = [None if name == "**" else functools.partial(_name_covers, name) for name in wide]
    for end in prefixes(steps, narrow):
        is_folder = narrow_folders_only or any(name != "**" for name in narrow[end:])
        if (is_folder or not folders_only) and not _taken_back(outer, narrow[:end]):
            return True
    return False


def _taken_back(outer: Entry, matched: Names) -> bool:
    """Whether a later `!` rule may undo a match that ends at the last of these names."""
    if outer.exceptions and (outer.rule.kind == "allow" or not matched):
        return True
    lasts = (path_pattern(outer.tool, text, narrow=False).names[-1:] for text in outer.exceptions)
    return any(not last or _may_meet(last[0].lower(), matched[-1]) for last in lasts)


def _may_meet(one: str, other: str) -> bool:
    if "**" in (one, other) or all(re.search(r"[*?\[]", name) for name in (one, other)):
        return True
    return _name_covers(one, other) or _name_covers(other, one)


def _name_covers(wide: str, narrow: str) -> bool:
    if narrow == "**":
        return False
    if wide == narrow or not re.search(r"[*?\[\\]", wide):
        return wide == narrow
    tokens = _TOKEN.findall(wide)
    steps = [None if token == "*" else functools.partial(_token_covers, token) for token in tokens]
    given = _TOKEN.findall(narrow)
    return len(given) in prefixes(steps, given)


def _token_covers(wide: str, narrow: str) -> bool:
    """A token is a character, a `?` or a class. Only `narrow` can be a `*`."""
    if narrow == "*" or wide in ("?", narrow):
        return narrow != "*"
    if narrow == "?" or not (members := re.fullmatch(r"\\?(.)|\[(\w+)\]", narrow, re.S)):
        return False
    [step] = path_pattern("Read", f"//x{wide}x", narrow=True).steps
    return step is not None and all(step(f"x{each}x") for each in members[1] or members[2])
