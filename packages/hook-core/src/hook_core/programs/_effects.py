"""What a command can do, in the one vocabulary that every consumer shares."""

import functools
from dataclasses import dataclass
from enum import Flag, auto
from typing import TYPE_CHECKING, Literal

from hook_core._script.model import Word


class Effect(Flag):
    """The things that a command does. They combine with `|`, and are tested with `&`."""

    NONE = 0
    UNKNOWN = auto()
    """It does something that no row describes."""

    TESTS = auto()
    LINTS = auto()
    TYPES = auto()
    BUILDS = auto()
    CHECKS_FORMAT = auto()
    """All that it lints is the formatting."""
    RUNS_TASK = auto()
    """It runs something that the project defines, and that is no check by its name."""
    RUNS_CODE = auto()
    """It runs a command, a script or code that its arguments name."""

    RECORDS = auto()
    """A small change that is easy to undo and leaves the code alone, such as staging a file."""
    WRITES = auto()
    """It changes files that it does not name."""
    OVERWRITES = auto()
    """It changes the content of files that it names."""
    FORMATS = auto()
    INSTALLS = auto()
    MOVES_BRANCH = auto()
    COMMITS = auto()
    MERGES = auto()
    SKIPS_HOOKS = auto()
    SETS_SHELL = auto()
    """It changes the shell for the commands after it."""

    DELETES = auto()
    """It deletes files."""
    DESTROYS = auto()
    """It deletes data for good: a database, a disk or a volume."""
    DISCARDS = auto()
    """It loses work of which git has no other copy."""
    REWRITES = auto()
    """It overwrites or deletes history on a remote."""
    CHANGES_REMOTE = auto()
    """It changes another system, perhaps for good."""
    DEPLOYS = auto()

    NETWORK = auto()
    LOOKS_UP = auto()
    """It reads over the network, with the user's account."""
    SHARES = auto()
    """Other people will see what it sends."""
    PUSHES = auto()
    UPLOADS = auto()

    READS_SECRETS = auto()
    STOPS_PROCESSES = auto()
    SYSTEM = auto()
    """It changes this machine beyond the project."""
    ROOT = auto()

    if not TYPE_CHECKING:
        # `Flag` works each of these out anew in Python, and a command takes dozens of them.
        __hash__ = object.__hash__
        __and__ = functools.cache(Flag.__and__)
        __or__ = functools.cache(Flag.__or__)
        __contains__ = functools.cache(Flag.__contains__)
        __bool__ = functools.cache(Flag.__bool__)


CHECKS = Effect.TESTS | Effect.LINTS | Effect.TYPES | Effect.BUILDS
COMPILES = Effect.BUILDS | Effect.TYPES
SHIPS = Effect.CHANGES_REMOTE | Effect.DEPLOYS

DESTRUCTIVE = (
    Effect.DELETES | Effect.DESTROYS | Effect.DISCARDS | Effect.REWRITES | Effect.CHANGES_REMOTE
)
"""What cannot be taken back."""

MAY_CHANGE_FILES = (
    Effect.UNKNOWN
    | CHECKS
    | Effect.RUNS_TASK
    | Effect.RUNS_CODE
    | Effect.WRITES
    | Effect.OVERWRITES
    | Effect.FORMATS
    | Effect.INSTALLS
    | Effect.DELETES
    | Effect.DESTROYS
    | Effect.DISCARDS
    | Effect.SYSTEM
)

Use = Literal["list", "read", "create", "mode", "write", "edit", "move", "delete"]
"""What happens to a file.

`list` shows only its name, size or entries. `create` makes it if it is missing, and `mode` changes
its permissions or its owner: neither touches its content. `edit` reads it and writes it back, and
`move` takes it away to another name.
"""

EFFECT_OF_USE: dict[Use, Effect] = {
    "list": Effect.NONE,
    "read": Effect.NONE,
    "create": Effect.RECORDS,
    "mode": Effect.RECORDS,
    "write": Effect.OVERWRITES,
    "edit": Effect.OVERWRITES,
    "move": Effect.OVERWRITES,
    "delete": Effect.DELETES,
}


@dataclass(frozen=True, slots=True)
class File:
    """A file or a folder that a command's arguments name."""

    word: Word
    use: Use
    source: Word | None = None
    """For the destination of a copy or a move, what is put there."""
    implied: bool = False
    """It is named inside another argument, as `w log` is in a sed script."""

    @property
    def is_read(self) -> bool:
        return self.use in ("list", "read", "edit", "move")

    @property
    def is_changed(self) -> bool:
        return self.use not in ("list", "read")
