"""`panel.lock`: the flock that tells hooks that a panel runs, and on which port.

A panel binds its port and writes the file before it takes the lock, so whoever finds the lock
held reads a port that is ours.
"""

import contextlib
import fcntl
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import orjson

from hook_core.config import load_config
from hook_core.environment import Environment


@dataclass(frozen=True, slots=True)
class Presence:
    """Where a running panel is."""

    port: int
    pid: int = 0
    face: str = ""


def lock_path(env: Environment) -> Path:
    return env.state_dir / "panel.lock"


def running_panel(env: Environment) -> Presence | None:
    with contextlib.suppress(OSError), lock_path(env).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return _parse(file.read(1000)) or Presence(load_config(env).port)
    return None


@contextlib.contextmanager
def announced(env: Environment, presence: Presence) -> Iterator[None]:
    """Hold the lock. The caller has bound the port, and knows that no other panel runs."""
    with open(lock_path(env), "wb", opener=_open_private) as file:
        file.write(orjson.dumps(presence))
        file.flush()
        fcntl.flock(file, fcntl.LOCK_EX)  # Waits only for a hook that is having a look.
        yield


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _parse(data: bytes) -> Presence | None:
    with contextlib.suppress(orjson.JSONDecodeError):
        match orjson.loads(data):
            case {"port": int(port), "pid": int(pid), "face": str(face)}:
                return Presence(port, pid, face)
    return None
