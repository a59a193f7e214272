"""Where a process sits: its terminal device, and the program at the other end of that.

Variables such as `TMUX` and `WINDOWID` are inherited, so they may name the terminal from which
this one was started. They only say whom to ask. The proof is the device, or the process.
"""

import contextlib
import itertools
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from hook_core.display import one_line

_SECONDS = 4
_RELAYS = frozenset({"script", "sudo", "asciinema", "vim", "nvim"})
"""Programs that give their child a device of its own, and show it in the terminal around them."""
_PASSED_ON = (
    *("HOME", "LANG", "TMPDIR", "XDG_RUNTIME_DIR", "DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY"),
    *("WEZTERM_UNIX_SOCKET", "VSCODE_IPC_HOOK_CLI"),
)
"""What a terminal's own command needs to find it. The client's secrets are not passed on."""


class FocusError(Exception):
    """The terminal cannot be brought up. The message says why, in a sentence for the person."""


class Process(NamedTuple):
    pid: int
    parent: int
    tty: str
    """Its terminal device, such as `/dev/pts/3`. Empty when it has none."""
    name: str


@dataclass(frozen=True, slots=True)
class Seat:
    """One process's place in a terminal."""

    tty: str
    inside: frozenset[int]
    """The process, and its ancestors in the same terminal."""
    host: Process
    """The ancestor that made the terminal: xterm, kitty, a tmux server, or sshd."""
    variables: Mapping[str, str]
    cwd: Path

    def variable(self, name: str) -> str:
        return self.variables.get(name, "")

    def find(self, program: str) -> str | None:
        """A program's path. A panel that was started at login may have a poorer PATH than it."""
        folders = [*os.get_exec_path(), *self.variable("PATH").split(os.pathsep)]
        return shutil.which(program, path=os.pathsep.join(filter(os.path.isabs, folders)))

    def run(self, program: str, *arguments: str, given: str = "", seconds: float = _SECONDS) -> str:
        """What a program prints, when run for this seat's display. No shell reads its arguments."""
        path = self.find(program)
        if path is None:
            raise FocusError(f"Going to this terminal needs {program}, which is not on PATH.")
        variables = {name: self.variables[name] for name in _PASSED_ON if name in self.variables}
        variables["PATH"] = os.environ.get("PATH", os.defpath)
        return _output([path, *arguments], variables, given, seconds)


def seat_of(pid: int) -> Seat:
    """Raises `FocusError` when the process has gone."""
    try:
        process = psutil.Process(pid)
        variables, cwd = process.environ(), Path(process.cwd())
    except psutil.AccessDenied:
        raise FocusError("The session runs as another user.") from None
    except psutil.Error:
        raise FocusError("The session has closed.") from None
    lineage = _lineage(pid)
    if len(lineage) < 2:
        raise FocusError("The session has closed.")
    top = _top_of_terminal(lineage)
    inside = [each.pid for each in lineage[: top + 1]]
    for ancestor in inside[1:]:
        # What `sudo` or `env -i` has dropped, the shell above still has.
        with contextlib.suppress(psutil.Error):
            variables = psutil.Process(ancestor).environ() | variables
    return Seat(lineage[top].tty, frozenset(inside), lineage[top + 1], variables, cwd)


def _top_of_terminal(lineage: Sequence[Process]) -> int:
    """The place of the last ancestor that is still in the terminal. Its parent is the host."""
    for place, (process, parent) in enumerate(itertools.pairwise(lineage)):
        shares_device = bool(process.tty) and parent.tty == process.tty
        is_relayed = bool(process.tty) and parent.name in _RELAYS
        is_part_of_relay = place > 0 and not process.tty  # As nvim's server is.
        if not (shares_device or is_relayed or is_part_of_relay):
            return place
    return len(lineage) - 2


def _lineage(pid: int) -> list[Process]:
    """The process and its ancestors.

    Not from psutil, which names only the devices that existed when it was first asked for one.
    """
    columns = ("-o", "pid=", "-o", "ppid=", "-o", "tty=", "-o", "comm=")
    listing = _output(["ps", "-A", *columns], {"PATH": os.environ.get("PATH", os.defpath)})
    rows = (line.split(maxsplit=3) for line in listing.splitlines())
    processes = {int(row[0]): _process(*row) for row in rows if len(row) == 4}
    lineage = []
    while process := processes.pop(pid, None):
        lineage.append(process)
        pid = process.parent
    return lineage


def _process(pid: str, parent: str, tty: str, command: str) -> Process:
    device = "" if tty.startswith("?") else f"/dev/{tty}"
    return Process(int(pid), int(parent), device, os.path.basename(command))


def _output(
    argv: Sequence[str], variables: Mapping[str, str], given: str = "", seconds: float = _SECONDS
) -> str:
    name = os.path.basename(argv[0])
    try:
        done = subprocess.run(
            argv,
            input=given,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=variables,
            cwd="/",
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise FocusError(f"{name} did not answer within {seconds:.0f} s.") from None
    except OSError as error:
        raise FocusError(f"{name} could not be started ({error.strerror}).") from None
    if done.returncode:
        said = done.stderr.strip().rstrip(".") or f"exit status {done.returncode}"
        raise FocusError(f"{name} failed ({one_line(said)}).")
    return done.stdout.strip()
