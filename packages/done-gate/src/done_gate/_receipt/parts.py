"""The parts of a project. A part is a folder with its own manifest, in one checkout."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from done_gate._paths import fits, relative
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
    name: str = ""
    """What its manifest calls it."""


_ELSEWHERE = Part("", "")


class Parts:
    """Those that a live session recorded. Failing that, the root and the folders of the checks."""

    def __init__(self, root: str, recorded: Iterable[PartRow], checked: Iterable[str]) -> None:
        self._root = root
        self._rows = last = {row.folder: row for row in recorded}
        self.recorded = {
            row.folder: Part(row.folder, row.checkout, row.tested, guessed=False, name=row.name)
            for row in last.values()
        }
        self.gone = {row.checkout for row in last.values() if row.gone}
        """The checkouts that were removed."""
        self._guessed = {root, *checked}
        self._found: dict[str, Part] = {}
        self._used: dict[Part, set[str]] = {}

    def is_like(self, other: "Parts") -> bool:
        return (self._rows, self._guessed) == (other._rows, other._guessed)

    def uses(self, user: Part, used: Part) -> bool:
        """Whether one part depends on another, by the manifests of the parts that are known."""
        if user not in self._used:
            self._used[user] = self._used_by(user)
        return used.folder in self._used[user]

    def _used_by(self, user: Part) -> set[str]:
        others = [row for row in self._rows.values() if row.checkout == user.checkout]
        pending = [row for row in others if row.folder == user.folder]
        found: set[str] = set()
        while pending:
            needs = pending.pop().needs
            for row in others:
                name = row.name or row.folder.rpartition("/")[2]
                if name in needs and row.folder not in found:
                    found.add(row.folder)
                    pending.append(row)
        return found - {user.folder}

    def is_member(self, inner: Part, outer: Part) -> bool:
        """Whether a part is in the workspace that another declares."""
        row, path = self._rows.get(outer.folder), relative(inner.folder, outer.folder)
        patterns = row.members if row else ()
        is_left_out = any(fits(path, each[1:]) for each in patterns if each.startswith("!"))
        return not is_left_out and any(fits(path, each) for each in patterns)

    def keeps_going(self, part: Part) -> bool:
        """Whether its task for tests goes on to the next package when one has failed."""
        row = self._rows.get(part.folder)
        return bool(row and row.keeps_going)

    def pytest_looks_in(self, inner: Part, outer: Part) -> bool:
        """Whether a pytest that is started in one part, with no path, finds the other's tests."""
        row, path = self._rows.get(outer.folder), relative(inner.folder, outer.folder)
        if not row or not row.test_paths:
            return True
        # `packages/*/tests` leads into `packages/core`, and `packages` holds it.
        return any(
            each == "." or all(map(fnmatchcase, path.split("/"), each.split("/")))
            for each in row.test_paths
        )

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
