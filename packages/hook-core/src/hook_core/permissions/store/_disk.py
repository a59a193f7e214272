"""The real file system, for the length of one call."""

import contextlib
import fnmatch
import glob
import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from hook_core.repository import find_repository

_MOST_ENTRIES = 20_000
"""How many names one call may list before its globs count as unknown."""
_LONGEST_PATTERN = 1000
_DEEPEST_RECURSION = 40
_ANY_DEPTH = ("**", "***")
"""To zsh these are any number of folders, and the second follows links. To bash they are `*`."""


class RealDisk:
    """Resolves links and expands globs, and remembers what it has looked up."""

    def __init__(self) -> None:
        self._resolved: dict[str, str] = {"/": "/", "": "/"}
        self._checkouts: dict[str, tuple[str, str] | None] = {}
        self._entries_left = _MOST_ENTRIES

    def resolve(self, path: str) -> str:
        if path not in self._resolved:
            self._resolved[path] = self._look_up(path)
        return self._resolved[path]

    def _look_up(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        if name in ("", ".", "..") or path.count("/") >= _DEEPEST_RECURSION:
            return _real(path)
        # Paths in one call share their folders, so most need a single look at the disk.
        joined = os.path.join(self.resolve(folder), name)
        return _real(joined) if os.path.islink(joined) else joined

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def expand(self, pattern: str) -> Sequence[str] | None:
        """What the glob matches in bash or in zsh; None when that is too much to list."""
        has_named_class = "[[:" in pattern
        if len(pattern) > _LONGEST_PATTERN or has_named_class:
            return None
        found = ["/"]
        names = pattern.strip("/").split("/")
        for depth, name in enumerate(names, start=1):
            is_last = depth == len(names)
            if name in _ANY_DEPTH and not is_last:
                found = self._with_folders_below(found, follow_links=name == "***")
            else:
                found = [path for at in found for path in self._step(at, name, is_last=is_last)]
            if glob.has_magic(name) and self._entries_left <= 0:
                return None
        return found

    def _step(self, folder: str, name: str, *, is_last: bool) -> list[str]:
        """The paths in `folder` that one name of a glob matches."""
        if not glob.has_magic(name):
            return [os.path.join(folder, name)]
        entries = [entry.name for entry in self._list(folder)]
        if not is_last:
            entries.append("..")  # Before bash 5.2, `.*` matches it.
        if not name.startswith("."):
            entries = [entry for entry in entries if not entry.startswith(".")]
        matched = fnmatch.filter(entries, name.replace("[^", "[!"))
        return [os.path.join(folder, entry) for entry in matched]

    def _with_folders_below(self, tops: Sequence[str], *, follow_links: bool) -> list[str]:
        found = list(tops)
        unlisted = list(tops)
        while unlisted and self._entries_left > 0:
            for entry in self._list(unlisted.pop()):
                if entry.name.startswith(".") or not _is_folder(entry):
                    continue
                found.append(entry.path)
                if follow_links or not entry.is_symlink():
                    unlisted.append(entry.path)
        return found

    def checkout(self, folder: str) -> tuple[str, str] | None:
        if folder not in self._checkouts:
            found = find_repository(Path(self.resolve(folder)))
            self._checkouts[folder] = (str(found.root), found.branch()) if found else None
        return self._checkouts[folder]

    def _list(self, folder: str) -> list[os.DirEntry[str]]:
        entries = []
        with contextlib.suppress(OSError, ValueError), os.scandir(folder) as listing:
            entries = list(itertools.islice(listing, max(self._entries_left, 0)))
        self._entries_left -= len(entries) + 1
        return entries


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A loop of links.
        return False


def _real(path: str) -> str:
    try:
        return os.path.realpath(path)
    except (OSError, ValueError, RecursionError):
        return path
