"""The arguments of an installed hook entry, and what the shim sends with them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_core._shim.claudenext_shim import BACKGROUND, VARIABLES
from hook_core.environment import Environment

_PROJECT = "--project"
_IMPLIED = "--implied"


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

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> "Route":
        pairs = (a.partition("=") for a in arguments[1:] if not a.startswith("-"))
        packages = tuple((name, reference) for name, _, reference in pairs)
        flags = (flag in arguments for flag in (BACKGROUND, _PROJECT, _IMPLIED))
        return cls(arguments[0], packages, *flags)

    def arguments(self) -> list[str]:
        flags = {BACKGROUND: self.background, _PROJECT: self.project, _IMPLIED: self.implied}
        packages = [f"{name}={reference}" for name, reference in self.packages]
        return [self.event, *(flag for flag, on in flags.items() if on), *packages]


def parse_fields(fields: bytes) -> tuple[Environment, Route]:
    cwd, *rest = os.fsdecode(fields).split("\0")
    variables = {name: value for name, value in zip(VARIABLES, rest, strict=False) if value}
    return Environment(variables, Path(cwd)), Route.parse(rest[len(VARIABLES) :])
