"""Which git branch is checked out as each command of a line runs."""

from dataclasses import replace
from typing import NamedTuple

from hook_core import programs
from hook_core.permissions.judging._locating import Locator
from hook_core.permissions.judging._scene import Scene
from hook_core.shell import Command, Move, Script

_UNKNOWN = ""


class _Head(NamedTuple):
    """The branches that one checkout may be on, and those that `git switch -` may return to."""

    current: tuple[str, ...] = ()
    previous: tuple[str, ...] = ()


class Branches:
    """Starts from what is on disk, and follows the line's own switches in each checkout."""

    def __init__(self, script: Script, scene: Scene) -> None:
        self._disk, self._locator = scene.disk, Locator(scene)
        self._heads: dict[str, _Head] = {}
        """By the top of the checkout. A folder that cannot be known gets the latest switch."""
        self._current: dict[int, tuple[str, ...]] = {}
        """By the identity of the command."""
        for command in script.walk():
            self._follow(command)

    def at(self, command: Command) -> tuple[str, ...]:
        return tuple(filter(None, self._current.get(id(command), ())))

    def _follow(self, command: Command) -> None:
        switch = programs.switch_of(command)
        if not (switch or command.name == "git"):
            return
        folder = self._folder(command)
        top, branch = (folder and self._disk.checkout(folder)) or (folder, "")
        head = self._heads.get(top, _Head((branch,)))
        self._current[id(command)] = head.current
        if switch:
            self._heads[top] = self._heads[_UNKNOWN] = self._after(head, switch, folder)

    def _after(self, head: _Head, switch: programs.Switch, folder: str) -> _Head:
        if switch.branch == programs.PREVIOUS:
            return _Head(head.previous, head.current)
        if switch.may_be_a_path and self._disk.exists(f"{folder}/{switch.branch}"):
            return _Head(tuple(dict.fromkeys((switch.branch, *head.current))), head.current)
        return _Head((switch.branch,), head.current)

    def _folder(self, command: Command) -> str:
        """Where the command most likely works: each `cd` succeeds, and `cd -` takes one back."""
        moves: list[Move] = []
        for move in command.moves:
            if move.target:
                moves.append(move)
            else:
                del moves[-1:]
        folders, complete = self._locator.folders(replace(command, moves=tuple(moves)))
        folders = self._locator.working_folders(command, folders)
        is_known = bool(folders) and (complete or self._disk.exists(folders[-1]))
        return folders[-1] if is_known else _UNKNOWN
