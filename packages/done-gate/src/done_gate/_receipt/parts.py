"""The parts of a project. A part is a folder with its own manifest, in one checkout."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hook_core.records.gate import PartRow

_NESTED_WORKTREE = re.compile(r".*/(?:\.claude/|\.)worktrees/[^/]+")
"""As in `/shop/.claude/worktrees/fix` and `/shop/.worktrees/fix`."""


class Part(NamedTuple):
    folder: str
    checkout: str
    tested: tuple[str, ...] = ("any",)
    """The languages in which it has tests. `any` stands for tests of an unknown language."""
    guessed: bool = True
    """Nobody looked at the disk: it is only a folder in which a check ran."""


_ELSEWHERE = Part("", "")


class Parts:
    """Those that a live session recorded. Failing that, the root and the folders of the checks."""

    def __init__(self, root: str, recorded: Iterable[PartRow], checked: Iterable[str]) -> None:
        self._root = root
        last = {row.folder: row for row in recorded}
        self.recorded = {
            row.folder: Part(row.folder, row.checkout, row.tested, guessed=False)
            for row in last.values()
        }
        self.gone = {row.checkout for row in last.values() if row.gone}
        """The checkouts that were removed."""
        self._guessed = {root, *checked}
        self._found: dict[str, Part] = {}

    def is_like(self, other: "Parts") -> bool:
        ours = (self.recorded, self.gone, self._guessed)
        return ours == (other.recorded, other.gone, other._guessed)

    def of(self, path: str) -> Part:
        """The part that holds a file or a folder. An unnamed file is taken to be at the root."""
        if path not in self._found:
            self._found[path] = self._find(path or self._root)
        return self._found[path]

    def _find(self, path: str) -> Part:
        folders = list(_folders_around(path))
        if known := next((each for each in folders if each in self.recorded), None):
            return self.recorded[known]
        if worktree := _NESTED_WORKTREE.match(path):
            inside = [each for each in folders if len(each) > len(worktree[0])]
            guessed = [*(each for each in inside if each in self._guessed), worktree[0]]
        else:
            guessed = [each for each in folders if each in self._guessed]
        return Part(guessed[0], checkout=guessed[-1]) if guessed else _ELSEWHERE


def _folders_around(path: str) -> Iterator[str]:
    """The path itself, and then each folder above it."""
    while path:
        yield path
        path = path.rpartition("/")[0]
