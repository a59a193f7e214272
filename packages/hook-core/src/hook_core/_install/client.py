"""The Claude Code on this machine, and which hook events each version knows.

An event that a client does not know costs the user dearly: its terminal opens on a warning that
must be dismissed, and before 2.1.101 it drops the whole settings file, deny rules included.
"""

import re
import shutil
import subprocess
from dataclasses import dataclass
from typing import NamedTuple

from hook_core.environment import Environment


class Version(NamedTuple):
    """A version of Claude Code."""

    major: int
    minor: int
    patch: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    def knows(self, event: str) -> bool:
        """An event that is not listed here is taken to have come with the tested version."""
        return event in _EVENTS_OF_OLDEST or self >= _FIRST_WITH.get(event, TESTED)


OLDEST = Version(2, 1, 139)
"""The first that passes a hook its `args`."""
TESTED = Version(2, 1, 358)

_EVENTS_OF_OLDEST = frozenset(
    """ConfigChange CwdChanged Elicitation ElicitationResult FileChanged InstructionsLoaded
    Notification PermissionDenied PermissionRequest PostCompact PostToolBatch PostToolUse
    PostToolUseFailure PreCompact PreToolUse SessionEnd SessionStart Setup Stop StopFailure
    SubagentStart SubagentStop TaskCompleted TaskCreated TeammateIdle UserPromptExpansion
    UserPromptSubmit WorktreeCreate WorktreeRemove""".split()
)
_FIRST_WITH = {"Interrupt": Version(2, 1, 335)}
# As in "2.1.358 (Claude Code)". A wrapper script may print lines of its own first.
_VERSION_LINE = re.compile(rb"^(\d+)\.(\d+)\.(\d+)", re.MULTILINE)
_SECONDS_TO_ANSWER = 20


@dataclass(frozen=True, slots=True)
class Client:
    """The `claude` on PATH."""

    program: str | None
    version: Version | None
    """None when there is no program, or it does not say."""

    @property
    def is_too_old(self) -> bool:
        return self.version is not None and self.version < OLDEST


def find_client(env: Environment) -> Client:
    program = shutil.which("claude", path=env.variables.get("PATH"))
    return Client(program, _version_of(program) if program else None)


def _version_of(program: str) -> Version | None:
    try:
        said = subprocess.check_output(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_SECONDS_TO_ANSWER,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    found = _VERSION_LINE.search(said)
    return Version(*map(int, found.groups())) if found else None
