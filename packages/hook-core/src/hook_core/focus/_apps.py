"""Terminals that are driven through a command of their own: kitty, WezTerm and VS Code."""

import contextlib
import re
from typing import Any

import orjson

from hook_core.display import one_line
from hook_core.focus import _x11
from hook_core.focus._seat import FocusError, Seat

_KITTY_SETUP = "Set allow_remote_control and listen_on in kitty.conf to go to the very tab."
_SECONDS_FOR_VS_CODE = 15
# `code --status` has `|  Window (cart.py - shop)` for each window with a folder. After all of them
# comes `|    Folder (shop): 12 files` for each folder, in the order in which they were counted.
_CODE_WINDOW = re.compile(r"(?m)^\|\s+Window \((.*)\)$")
_CODE_FOLDER = re.compile(r"(?m)^\|\s+Folder \((.*)\): ")
_TITLE_SEPARATOR = re.compile(" [-\N{EM DASH}] ")


def kitty(seat: Seat) -> str | None:
    if seat.host.name != "kitty":
        return None
    socket = seat.variable("KITTY_LISTEN_ON")
    if socket and (pane := _kitty_pane(seat, socket)):
        seat.run("kitty", "@", "--to", socket, "focus-window", "--match", f"id:{pane}")
        return "Went to its tab of kitty."
    if went := _x11.window(seat):
        return f"{went} {_KITTY_SETUP}"
    raise FocusError(f"kitty cannot be reached. {_KITTY_SETUP}")


def _kitty_pane(seat: Seat, socket: str) -> int | None:
    """The id of the pane that runs the seat. Each kitty counts from 1, so the process decides."""
    try:
        windows = _listing(seat.run("kitty", "@", "--to", socket, "ls"))
    except FocusError:
        return None  # Remote control is off.
    panes = (pane for each in windows for tab in each["tabs"] for pane in tab["windows"])
    return next((pane["id"] for pane in panes if pane["pid"] in seat.inside), None)


def wezterm(seat: Seat) -> str | None:
    wanted = seat.variable("WEZTERM_PANE")
    if not seat.host.name.startswith("wezterm") or not wanted.isdecimal():
        return None
    cli = ("wezterm", "cli", "--no-auto-start")
    panes = _listing(seat.run(*cli, "list", "--format", "json"))
    pane = next((each for each in panes if each["pane_id"] == int(wanted)), None)
    # Older versions do not name the device.
    if pane is None or pane.get("tty_name") not in (None, seat.tty):
        raise FocusError("Its pane of WezTerm has closed.")
    seat.run(*cli, "activate-pane", "--pane-id", wanted)
    has_one_window = len({each["window_id"] for each in panes}) == 1
    if has_one_window and _raise_application(seat):
        return "Went to its pane of WezTerm."
    return "Selected its pane in WezTerm, which cannot be told to raise that window."


def _raise_application(seat: Seat) -> bool:
    with contextlib.suppress(FocusError):
        if bundle := seat.variable("__CFBundleIdentifier"):
            seat.run("open", "-b", bundle)
            return True
        return _x11.window(seat) is not None
    return False


def vs_code(seat: Seat) -> str | None:
    """`code FOLDER` raises the window that has it open, or opens another. So it is asked first."""
    is_terminal = seat.variable("TERM_PROGRAM") == "vscode"
    is_extension = seat.variable("CLAUDE_CODE_ENTRYPOINT") == "claude-vscode"
    if not (is_terminal or is_extension) or seat.find("code") is None:
        return None
    status = seat.run("code", "--status", seconds=_SECONDS_FOR_VS_CODE)
    if not re.search(rf"(?m)^\s*\d+\s+\d+\s+{seat.host.pid}\s", status):  # CPU, memory and pid.
        return None
    for folder in (seat.cwd, *seat.cwd.parents):
        if _has_its_own_window(folder.name, status):
            seat.run("code", str(folder), seconds=_SECONDS_FOR_VS_CODE)
            return f"Went to the VS Code window of {one_line(folder.name)}."
    raise FocusError("No one window of VS Code has just the session's folder open.")


def _has_its_own_window(name: str, status: str) -> bool:
    """The title of a window with several folders names its workspace, and not a folder."""
    titles, folders = _CODE_WINDOW.findall(status), _CODE_FOLDER.findall(status)
    if folders.count(name) != 1:
        return False
    each_has_one_folder = len(titles) == len(folders)
    return each_has_one_folder or any(name in _TITLE_SEPARATOR.split(title) for title in titles)


def _listing(text: str) -> list[Any]:
    """A JSON array that a terminal printed."""
    try:
        return list(orjson.loads(text))
    except orjson.JSONDecodeError:
        raise FocusError("The terminal's list of its panes could not be read.") from None
