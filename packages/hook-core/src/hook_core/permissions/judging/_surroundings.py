"""What a line does before a command that changes the command's meaning."""

import functools
from collections.abc import Mapping, Sequence

from hook_core.permissions.judging._branches import Branches
from hook_core.permissions.judging._scene import Scene
from hook_core.permissions.judging._variables import DECLARERS
from hook_core.permissions.rules import Surroundings
from hook_core.shell import Command, Script


class LineSurroundings(Surroundings):
    """Works each thing out when a rule first asks for it, which few do."""

    def __init__(self, script: Script, scene: Scene) -> None:
        self._script, self._scene = script, scene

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

    def branches(self, command: Command) -> Sequence[str]:
        return self._branches.at(command)

    @functools.cached_property
    def _branches(self) -> Branches:
        return Branches(self._script, self._scene)
