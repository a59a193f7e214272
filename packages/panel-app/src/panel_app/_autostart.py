"""Starting the panel at login: a LaunchAgent on macOS, an XDG autostart entry elsewhere."""

import plistlib
import re
import sys
from pathlib import Path

from hook_core.environment import Environment

_LABEL = "io.claudenext.panel"
_CARRIED = ("CLAUDENEXT_HOME", "CLAUDE_CONFIG_DIR")
"""A login session does not read the shell's profile."""


def entry_path(env: Environment, platform: str = sys.platform) -> Path:
    if platform == "darwin":
        return env.home / "Library/LaunchAgents" / f"{_LABEL}.plist"
    folder = env.variables.get("XDG_CONFIG_HOME") or env.home / ".config"
    return Path(folder, "autostart", "claudenext-panel.desktop")


def entry_content(env: Environment, python: str, platform: str = sys.platform) -> bytes:
    argv = [python, "-I", "-m", "panel_app"]
    variables = {n: str(env.cwd / env.variables[n]) for n in _CARRIED if n in env.variables}
    if platform == "darwin":
        return plistlib.dumps(
            {
                "Label": _LABEL,
                "ProgramArguments": argv,
                "EnvironmentVariables": variables,
                "RunAtLoad": True,
                "LimitLoadToSessionType": "Aqua",
                "ProcessType": "Interactive",
            }
        )
    if variables:
        argv = ["env", *(f"{name}={value}" for name, value in variables.items()), *argv]
    return (
        "[Desktop Entry]\nType=Application\nName=ClaudeNext panel\n"
        "Comment=Every waiting Claude Code session in the tray\n"
        f"Exec={' '.join(map(_exec_argument, argv))}\nTerminal=false\n"
    ).encode(errors="surrogateescape")


def _exec_argument(argument: str) -> str:
    """Quoted as the Desktop Entry specification says, and then escaped as a string value."""
    if not re.fullmatch(r"[\w/.=-]+", argument):
        argument = '"' + re.sub(r'(["`$\\])', r"\\\1", argument) + '"'
    return argument.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
