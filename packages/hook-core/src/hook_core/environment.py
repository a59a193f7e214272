"""Where things are, for one request.

The resident serves many sessions, so no handler reads `os.environ`, `Path.home()` or the working
directory. It asks the `Environment` that came with its event.
"""

import functools
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from hook_core._shim.claudenext_shim import VARIABLES, state_folder

__all__ = ["Environment"]

_MANAGED = Path(
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)


@functools.lru_cache(maxsize=256)
def _path(*parts: str | Path) -> Path:
    """A call asks for the same few folders many times over, and paths are slow to build."""
    return Path(*parts)


@dataclass(frozen=True, slots=True)
class Environment:
    """The variables and the working folder of one hook call or command."""

    variables: Mapping[str, str]
    """The few variables that the shim passes on. None is a secret."""
    cwd: Path
    managed_dir: Path = _MANAGED

    @classmethod
    def current(cls) -> "Environment":
        """This process's own environment: for commands, not for handlers."""
        found = {name: os.environ[name] for name in VARIABLES if os.environ.get(name)}
        return cls(found, Path.cwd())

    @property
    def home(self) -> Path:
        return _path(self.variables.get("HOME") or Path.home())

    @property
    def config_dir(self) -> Path:
        """Claude Code's user folder."""
        chosen = self.variables.get("CLAUDE_CONFIG_DIR")
        return _path(self.cwd, chosen) if chosen else _path(self.cwd, self.home, ".claude")

    @property
    def state_dir(self) -> Path:
        """ClaudeNext's own folder. It may not exist yet."""
        return _path(self.cwd, state_folder(self.variables.get("CLAUDENEXT_HOME"), str(self.home)))

    @property
    def project_dir(self) -> Path:
        """The folder that Claude Code was started in."""
        return _path(self.cwd, self.variables.get("CLAUDE_PROJECT_DIR", ""))
