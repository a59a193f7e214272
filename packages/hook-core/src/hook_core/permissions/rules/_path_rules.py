"""`Read(…)`, `Edit(…)` and `Write(…)` specifiers: gitignore patterns under one of four anchors."""

import fnmatch
import functools
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from hook_core._patterns import regex
from hook_core.permissions.rules._wildcard import prefixes

Anchor = Literal["root", "home", "settings", "here"]
"""Where a pattern starts: `//x`, `~/x`, `/x` (the project, or the file's own folder), or `x`."""

_ANCHORS: tuple[tuple[str, Anchor], ...] = (("//", "root"), ("~/", "home"), ("/", "settings"))
_WILDCARD_OR_ESCAPE = regex(r"[*?\[\\]")
_NEEDS_ESCAPE = regex(r"[*?\[\]\\]")
_ESCAPED = regex(r"\\(.)")


@dataclass(frozen=True, slots=True)
class PathPattern:
    """A compiled path specifier."""

    anchor: Anchor
    negated: bool
    """It starts with `!`, and so takes back part of the rules before it."""
    stem: str
    """The leading folders that have no wildcard, which may be reached through a symlink."""
    steps: tuple[Callable[[str], object] | None, ...]
    """A test for each name of a path. None is `**`."""
    folders_only: bool
    names: tuple[str, ...]
    """The text of each step."""

    @property
    def fixed_names(self) -> list[str]:
        """The leading names that have no wildcard."""
        return _fixed(self.names)

    def depths(self, base: str, path: str, *, past_stem: bool = False) -> set[int]:
        """How deep the matched folders, or the file itself, lie in `path`. Empty for no match.

        `base` is the anchor's folder, or with `past_stem` the folder that the stem leads to.
        """
        base = base.rstrip("/")
        if not f"{path}/".startswith(f"{base}/"):
            return set()
        names = _folded(path[len(base) + 1 :]).split("/") if path != base else []
        steps = self.steps[self.stem.count("/") + 1 :] if past_stem else self.steps
        ends = prefixes(steps, names)
        if self.folders_only:
            ends.discard(len(names))
        return {base.count("/") + end for end in ends}


@functools.lru_cache(maxsize=8192)
def path_pattern(tool: str, specifier: str, *, narrow: bool) -> PathPattern:
    """Compile a specifier. `narrow`, for allow rules: `src/**` is no `src` at any depth."""
    specifier = specifier.strip()
    anchor, text = _split_anchor(specifier.removeprefix("!"))
    if anchor == "settings" and tool == "Write":
        anchor = "root"
    is_blank_or_comment = not text.strip("/") or specifier.startswith("#")
    if narrow and is_blank_or_comment:  # As in gitignore. No file has an empty name.
        return PathPattern(anchor, False, "", (_name_matcher(""),), False, ("",))
    is_anchored = anchor != "here" or (narrow and text.endswith("/**"))
    text = text.removesuffix("/**")
    names = [name for name in text.split("/") if name]
    if not is_anchored and len(names) == 1:
        names.insert(0, "**")
    has_stem = anchor in ("root", "home") and ".." not in names
    return PathPattern(
        anchor,
        negated=specifier.startswith("!"),
        stem="/".join(_fixed(names)) if has_stem else "",
        steps=tuple(None if name == "**" else _name_matcher(name) for name in names),
        folders_only=text.endswith("/"),
        names=tuple(names),
    )


def escape_path(path: str) -> str:
    """The pattern that matches `path` and nothing else."""
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", path)


def _split_anchor(text: str) -> tuple[Anchor, str]:
    for prefix, anchor in _ANCHORS:
        if text.startswith(prefix):
            return anchor, text.removeprefix(prefix)
    return "here", text.removeprefix("./")


def _fixed(names: Sequence[str]) -> list[str]:
    return list(takewhile(lambda name: not _WILDCARD_OR_ESCAPE.search(name), names))


def _folded(text: str) -> str:
    """macOS finds a file by either case, and whether or not its accents are composed."""
    return unicodedata.normalize("NFC", text).lower()


def _name_matcher(name: str) -> Callable[[str], object]:
    name = _folded(name)
    if not _WILDCARD_OR_ESCAPE.search(name):
        return name.__eq__
    name = _ESCAPED.sub(_as_fnmatch_literal, name).replace("[^", "[!")
    return re.compile(fnmatch.translate(name)).match  # fnmatch's expressions cannot backtrack.


def _as_fnmatch_literal(escaped: re.Match[str]) -> str:
    character = escaped[1]
    return f"[{character}]" if character in "*?[" else character
