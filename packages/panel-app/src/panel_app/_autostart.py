"""Starting the panel at login: a LaunchAgent on macOS, an XDG autostart entry elsewhere."""

import plistlib
import re
import sys
from pathlib import Path

from hook_core.display import short_path, visible
from hook_core.environment import Environment

_LABEL = "io.claudenext.panel"
_CARRIED = ("CLAUDENEXT_HOME", "CLAUDE_CONFIG_DIR")
"""A login session does not read the shell's profile."""
_NEEDS_NO_QUOTES = re.compile(r"[\w/.=-]+")
"""Such as `/usr/bin/python3.11` or `NAME=value`, but not `/my env/python`."""
_SPECIAL_IN_QUOTES = re.compile(r'["`$\\]')


def entry_path(env: Environment, platform: str = sys.platform) -> Path:
    if platform == "darwin":
        return env.home / "Library/LaunchAgents" / f"{_LABEL}.plist"
    folder = env.variables.get("XDG_CONFIG_HOME") or env.home / ".config"
    return Path(folder, "autostart", "claudenext-panel.desktop")


def write_entry(env: Environment, python: str) -> str:
    """Make the panel start at login. Returns the entry's path, for showing."""
    path = entry_path(env)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(entry_content(env, python))
    return visible(short_path(path, env.home))


def remove_entry(env: Environment) -> str:
    """Stop it starting at login. Returns the entry's path, or nothing if there was none."""
    path = entry_path(env)
    if not path.exists():
        return ""
    path.unlink()
    return visible(short_path(path, env.home))


def entry_content(env: Environment, python: str, platform: str = sys.platform) -> bytes:
    """The file that makes the login session run the panel with this interpreter."""
    argv = [python, "-I", "-m", "panel_app"]
    carried = [name for name in _CARRIED if name in env.variables]
    variables = {name: str(env.cwd / env.variables[name]) for name in carried}
    if platform == "darwin":
        return _launch_agent(argv, variables)
    return _desktop_entry(argv, variables)


def _launch_agent(argv: list[str], variables: dict[str, str]) -> bytes:
    agent = {
        "Label": _LABEL,
        "ProgramArguments": argv,
        "EnvironmentVariables": variables,
        "RunAtLoad": True,
        "LimitLoadToSessionType": "Aqua",
        "ProcessType": "Interactive",
    }
    return plistlib.dumps(agent)


def _desktop_entry(argv: list[str], variables: dict[str, str]) -> bytes:
    if variables:
        assignments = [f"{name}={value}" for name, value in variables.items()]
        argv = ["env", *assignments, *argv]
    entry = (
        "[Desktop Entry]\n"
        "Type=Application\n"
        "Name=ClaudeNext panel\n"
        "Comment=Every waiting Claude Code session in the tray\n"
        f"Exec={' '.join(map(_exec_argument, argv))}\n"
        "Terminal=false\n"
    )
    return entry.encode(errors="surrogateescape")


def _exec_argument(argument: str) -> str:
    """One word of `Exec`: quoted as the Desktop Entry specification says, then escaped."""
    if not _NEEDS_NO_QUOTES.fullmatch(argument):
        escaped = _SPECIAL_IN_QUOTES.sub(r"\\\g<0>", argument)
        argument = f'"{escaped}"'
    return argument.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%")
