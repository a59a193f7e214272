"""`Read(…)`, `Edit(…)` and `Write(…)` specifiers: gitignore patterns under one of four anchors."""

import fnmatch
import functools
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from hook_core.permissions.rules._wildcard import prefixes

Anchor = Literal["root", "home", "settings", "here"]

_ANCHORS: tuple[tuple[str, Anchor], ...] = (("//", "root"), ("~/", "home"), ("/", "settings"))


@dataclass(frozen=True, slots=True)
class PathPattern:
    anchor: Anchor
    negated: bool
    stem: str
    """The leading folders that have no wildcard, which may be reached through a symlink."""
    steps: tuple[Callable[[str], object] | None, ...]
    folders_only: bool
    names: tuple[str, ...]
    """The text of each step."""

    def depths(self, base: str, path: str, *, past_stem: bool = False) -> set[int]:
        """How deep the matched folders, or the file itself, lie in `path`. Empty for no match."""
        base = base.rstrip("/")
        if not f"{path}/".startswith(f"{base}/"):
            return set()
        names = _folded(path[len(base) + 1 :]).split("/") if path != base else []
        steps = self.steps[self.stem.count("/") + 1 :] if past_stem else self.steps
        ends = prefixes(steps, names) - ({len(names)} if self.folders_only else set())
        return {base.count("/") + end for end in ends}


@functools.lru_cache(maxsize=8192)
def path_pattern(tool: str, specifier: str, *, narrow: bool) -> PathPattern:
    """`narrow`, for allow rules: `src/**` is the `src` here and not one at any depth."""
    text = specifier.strip().removeprefix("!")
    prefix, anchor = next(((p, a) for p, a in _ANCHORS if text.startswith(p)), ("./", "here"))
    text = text.removeprefix(prefix)
    if anchor == "settings" and tool == "Write":
        anchor = "root"
    if narrow and (not text.strip("/") or specifier.lstrip().startswith("#")):
        # A blank or a comment, as in gitignore: no file has an empty name.
        return PathPattern(anchor, False, "", (_name_matcher(""),), False, ("",))
    anchored = anchor != "here" or (narrow and text.endswith("/**"))
    text = text.removesuffix("/**")
    names = [name for name in text.split("/") if name]
    if not anchored and len(names) == 1:
        names.insert(0, "**")
    plain = next((n for n, name in enumerate(names) if re.search(r"[*?\[\\]", name)), len(names))
    stem = "/".join(names[:plain]) if anchor in ("root", "home") and ".." not in names else ""
    steps = tuple(None if name == "**" else _name_matcher(name) for name in names)
    negated = specifier.strip().startswith("!")
    return PathPattern(anchor, negated, stem, steps, text.endswith("/"), tuple(names))


def _folded(text: str) -> str:
    """macOS finds a file by either case, and whether or not its accents are composed."""
    return unicodedata.normalize("NFC", text).lower()


def _name_matcher(name: str) -> Callable[[str], object]:
    name = _folded(name)
    if not re.search(r"[*?\[\\]", name):
        return name.__eq__
    name = re.sub(r"\\(.)", lambda m: f"[{m[1]}]" if m[1] in "*?[" else m[1], name)
    # fnmatch builds expressions that cannot backtrack.
    return re.compile(fnmatch.translate(name.replace("[^", "[!"))).match


def escape_path(path: str) -> str:
    return re.sub(r"[*?\[\]\\]", r"\\\g<0>", path)
