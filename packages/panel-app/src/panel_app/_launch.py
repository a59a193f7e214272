"""Starting the process that stays, in the command's place or in the background."""

import importlib.util
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from hook_core.cli import CommandError
from hook_core.environment import Environment
from hook_core.files import make_private_dir
from panel_app._start import READY_VARIABLE

_QT_FETCHER = Path(sys.prefix, "bin", "claudenext-fetch-qt")
"""The plugin's environment leaves Qt out, and has this script to add it."""
_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


@dataclass(frozen=True, slots=True)
class Launch:
    """How to run the panel."""

    face: str
    theme: str
    demo: bool

    @property
    def argv(self) -> list[str]:
        argv = [sys.executable, "-P", "-m", "panel_app._run", self.face, self.theme]
        return [*argv, "demo"] if self.demo else argv


def has_display() -> bool:
    if any(os.environ.get(name) for name in _DISPLAY_VARIABLES):
        return True
    return sys.platform == "darwin" and "SSH_CONNECTION" not in os.environ


def become_panel(launch: Launch) -> NoReturn:
    """Replace this process with the panel's."""
    if launch.face == "desktop":
        _ensure_qt()
    os.execv(sys.executable, launch.argv)


def start_in_background(launch: Launch, env: Environment) -> None:
    """Start the desktop panel apart from this terminal, and wait until it is up.

    Raises `CommandError` with the panel's own words if it gives up.
    """
    _ensure_qt()
    log = make_private_dir(env.state_dir) / "panel.log"
    ready, told_ready = os.pipe()
    with log.open("wb") as output:
        subprocess.Popen(
            launch.argv,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env={**os.environ, READY_VARIABLE: str(told_ready)},
            pass_fds=[told_ready],
            start_new_session=True,
        )
    os.close(told_ready)
    with open(ready, "rb") as pipe:
        is_up = pipe.read(1)
    if not is_up:
        said = log.read_text(errors="replace").strip().splitlines() or ["the panel did not start."]
        raise CommandError(said[-1].removeprefix("Error: "))


def _ensure_qt() -> None:
    if importlib.util.find_spec("PySide6"):
        return
    if not _QT_FETCHER.exists() or subprocess.run([_QT_FETCHER]).returncode != 0:
        raise CommandError(
            "the desktop panel needs Qt, which is not installed. "
            "Install PySide6-Essentials, or run the panel with `--terminal`."
        )
