"""What a line does before a command that changes the command's meaning."""

import functools
from collections.abc import Mapping

from hook_core import programs
from hook_core.permissions.judging._locating import Locator
from hook_core.permissions.judging._scene import Scene
from hook_core.permissions.judging._variables import DECLARERS
from hook_core.permissions.rules import Surroundings
from hook_core.shell import Command, Script


class LineSurroundings(Surroundings):
    """Works each thing out when a rule first asks for it, which few do."""

    def __init__(self, script: Script, scene: Scene) -> None:
        self._script, self._scene = script, scene
        self._locator = Locator(scene)

    @functools.cached_property
    def variables(self) -> Mapping[str, str]:
        """Those that are exported, or set for a wrapper, anywhere in the line."""
        found: dict[str, str] = {}
        for command in self._script.walk():
            if command.name in DECLARERS:
                settings = (text.partition("=") for text in command.argv[1:])
                found |= {name: value for name, equals, value in settings if equals}
            elif command.inner:
                found |= {a.name: a.values[0].text for a in command.assignments if a.values}
        return found

    def branch(self, command: Command) -> str:
        switched = self._switched_before.get(id(command))
        if switched is not None:
            return switched
        folders, complete = self._locator.folders(command)
        folders = self._locator.working_folders(command, folders)
        return self._scene.disk.branch(folders[-1]) if complete and folders else ""

    @functools.cached_property
    def _switched_before(self) -> dict[int, str | None]:
        """For each command, by identity, the branch that an earlier one checked out."""
        found: dict[int, str | None] = {}
        current = None
        for command in self._script.walk():
            found[id(command)] = current
            if (branch := programs.branch_after(command)) is not None:
                current = branch
        return found
