"""Whether one path rule covers every file that another names, wherever the shell is."""

import functools
import re
from collections.abc import Sequence

from hook_core._tools.lint.model import RuleItem
from hook_core.permissions.judging import Scene
from hook_core.permissions.rules import PathPattern, escape_path, path_pattern, prefixes

Names = tuple[str, ...]
"""The steps of a pattern, in lower case."""

_TOKEN = re.compile(r"\\.|\[[!^]?\]?[^\]]*\]|.", re.S)
"""One place in a name: `\\*`, `[a-z]`, or any one character."""
_SPELLED_OUT = re.compile(r"\\?(.)|\[(\w+)\]", re.S)
"""A token whose characters can be listed: `a`, `\\*` or `[abc]`."""
_WILDCARD = re.compile(r"[*?\[]")


def pattern_of(item: RuleItem) -> PathPattern:
    return path_pattern(item.tool, item.specifier or "", narrow=item.allows)


def settings_base(item: RuleItem, scene: Scene) -> str:
    """The folder that `/x` starts from."""
    return scene.project if item.in_project else str(item.rule.file.parent)


def path_covers(outer: RuleItem, inner: RuleItem, scene: Scene) -> bool:
    """Whether `outer` names every path that `inner` does."""
    wide, narrow = pattern_of(outer), pattern_of(inner)
    if wide.anchor == "here" and narrow.anchor == "here":
        return _covers(outer, _lower(wide.names), _lower(narrow.names), narrow.folders_only)
    if wide.anchor == "here" and outer.allows:
        return False  # It moves with the shell, and the other does not.
    names = _from(_base(outer, scene)) + _lower(wide.names)
    return all(_covers(outer, names, place, narrow.folders_only) for place in places(inner, scene))


def places(item: RuleItem, scene: Scene) -> list[Names]:
    """The rule's patterns from the root. The shell may be anywhere in a working folder."""
    pattern = pattern_of(item)
    names = _lower(pattern.names)
    if pattern.anchor == "here":
        return [(*_from(folder), "**", *names) for folder in _working_folders(scene)]
    bases = [_base(item, scene)]
    if item.rule.scope == "managed" and not item.allows and pattern.anchor == "settings":
        bases.append(scene.project)  # An organisation's `/x` restricts the project's `x` as well.
    return [_from(base) + names for base in bases]


def is_inside(item: RuleItem, scene: Scene) -> bool:
    """Whether all that it names can be read without any rule."""
    folders = [_from(folder) for folder in _working_folders(scene)]
    return all(_starts_with_any(place, folders) for place in places(item, scene))


def _starts_with_any(place: Names, folders: Sequence[Names]) -> bool:
    return any(place[: len(folder)] == folder for folder in folders)


def _working_folders(scene: Scene) -> list[str]:
    extra = (scene.locate(scene.from_home(f), scene.project).path for f in scene.extra_dirs)
    return [scene.project, *extra]


def _base(item: RuleItem, scene: Scene) -> str:
    anchor = pattern_of(item).anchor
    if anchor == "settings":
        return settings_base(item, scene)
    return {"root": "/", "home": scene.home, "here": scene.project}[anchor]


@functools.lru_cache(maxsize=64)
def _from(folder: str) -> Names:
    return _lower([name for name in escape_path(folder).split("/") if name])


def _lower(names: Sequence[str]) -> Names:
    return tuple(name.lower() for name in names)


def _covers(outer: RuleItem, wide: Names, narrow: Names, narrow_folders_only: bool) -> bool:
    folders_only = pattern_of(outer).folders_only
    if wide[-1:] == ("*",) and not folders_only:
        wide = (*wide[:-1], "**", "*")  # The same, since a matched folder covers its contents.
    steps = [None if name == "**" else functools.partial(_name_covers, name) for name in wide]
    for end in prefixes(steps, narrow):
        is_folder = narrow_folders_only or any(name != "**" for name in narrow[end:])
        is_right_type = is_folder or not folders_only
        if is_right_type and not _taken_back(outer, narrow[:end]):
            return True
    return False


def _taken_back(outer: RuleItem, matched: Names) -> bool:
    """Whether a later `!` rule may undo a match that ends at the last of these names."""
    if not outer.exceptions:
        return False
    if outer.allows or not matched:
        return True
    lasts = (path_pattern(outer.tool, text, narrow=False).names[-1:] for text in outer.exceptions)
    return any(not last or _may_meet(last[0].lower(), matched[-1]) for last in lasts)


def _may_meet(one: str, other: str) -> bool:
    """Whether some name could match both."""
    both_are_open = _WILDCARD.search(one) and _WILDCARD.search(other)
    if "**" in (one, other) or both_are_open:
        return True
    return _name_covers(one, other) or _name_covers(other, one)


def _name_covers(wide: str, narrow: str) -> bool:
    if narrow == "**":
        return False
    if wide == narrow:
        return True
    if not _WILDCARD.search(wide) and "\\" not in wide:
        return False
    tokens = _TOKEN.findall(wide)
    steps = [None if token == "*" else functools.partial(_token_covers, token) for token in tokens]
    given = _TOKEN.findall(narrow)
    return len(given) in prefixes(steps, given)


def _token_covers(wide: str, narrow: str) -> bool:
    """A token is a character, a `?` or a class. Only `narrow` can be a `*`."""
    if narrow == "*":
        return False
    if wide in ("?", narrow):
        return True
    members = _SPELLED_OUT.fullmatch(narrow)
    if narrow == "?" or not members:
        return False
    [step] = path_pattern("Read", f"//x{wide}x", narrow=True).steps
    return step is not None and all(step(f"x{each}x") for each in members[1] or members[2])
