"""The real file system, for the length of one call."""

import contextlib
import fnmatch
import glob
import itertools
import os
from collections.abc import Sequence

_MOST_ENTRIES = 20_000


class RealDisk:
    def __init__(self) -> None:
        self._resolved: dict[str, str] = {"/": "/", "": "/"}
        self._entries_left = _MOST_ENTRIES

    def resolve(self, path: str) -> str:
        if path not in self._resolved:
            folder, _, name = path.rpartition("/")
            # Paths in one call share their folders, so most need a single look at the disk.
            if name not in ("", ".", "..") and path.count("/") < 40:
                joined = os.path.join(self.resolve(folder), name)
                self._resolved[path] = _real(joined) if os.path.islink(joined) else joined
            else:
                self._resolved[path] = _real(path)
        return self._resolved[path]

    def expand(self, pattern: str) -> Sequence[str] | None:
        found = ["/"]
        names = pattern.strip("/").split("/")
        if len(pattern) > 1000 or "[[:" in pattern:
            return None
        for depth, name in enumerate(names, start=1):
            if not glob.has_magic(name):
                found = [os.path.join(folder, name) for folder in found]
                continue
            # Before bash 5.2, `.*` also matches `..`.
            dots = [".."] * (depth < len(names))
            found = [
                os.path.join(folder, entry)
                for folder in found
                for entry in fnmatch.filter(self._list(folder) + dots, name.replace("[^", "[!"))
                if name.startswith(".") or not entry.startswith(".")
            ]
            if self._entries_left <= 0:
                return None
        return found

    def _list(self, folder: str) -> list[str]:
        names = []
        with contextlib.suppress(OSError, ValueError), os.scandir(folder) as entries:
            names = [entry.name for entry in itertools.islice(entries, max(self._entries_left, 0))]
        self._entries_left -= len(names) + 1
        return names


def _real(path: str) -> str:
    try:
        return os.path.realpath(path)
    except (OSError, ValueError, RecursionError):
        return path
