"""The arguments of an installed hook entry, and what the shim sends with them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_core._shim.claudenext_shim import BACKGROUND, VARIABLES
from hook_core.environment import Environment

CORE = "hook-core"
STATUS_LINE = "StatusLine"
"""Stands for the event in the status line's command, which is no hook but takes the same path."""

_FLAGS = {
    "background": BACKGROUND,
    "project": "--project",
    "implied": "--implied",
    "plugin": "--plugin",
}
_NOTICE = "--notice="


@dataclass(frozen=True, slots=True)
class Route:
    """Which handlers an entry runs. This is a stored format: see docs/architecture.md."""

    event: str
    packages: tuple[tuple[str, str], ...]
    """Each package's name and the reference to its `Package`."""
    background: bool = False
    project: bool = False
    """The entry is in a project's settings and not the user's."""
    implied: bool = False
    """hook-core is here only because another package needs it."""
    plugin: bool = False
    """The entry is the plugin's."""
    notice: str = ""
    """What the plugin's launcher has to tell the person at this call. It is never stored."""

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> "Route":
        event, *words = arguments
        pairs = (word.partition("=") for word in words if not word.startswith("-"))
        packages = tuple((name, reference) for name, _, reference in pairs)
        flags = {field: flag in words for field, flag in _FLAGS.items()}
        notices = (word.removeprefix(_NOTICE) for word in words if word.startswith(_NOTICE))
        return cls(event, packages, notice="\n".join(notices), **flags)

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.packages]

    def arguments(self) -> list[str]:
        flags = [flag for field, flag in _FLAGS.items() if getattr(self, field)]
        packages = [f"{name}={reference}" for name, reference in self.packages]
        return [self.event, *flags, *packages]


def parse_fields(fields: bytes) -> tuple[Environment, Route]:
    cwd, *rest = os.fsdecode(fields).split("\0")
    variables = {name: value for name, value in zip(VARIABLES, rest, strict=False) if value}
    return Environment(variables, Path(cwd)), Route.parse(rest[len(VARIABLES) :])
