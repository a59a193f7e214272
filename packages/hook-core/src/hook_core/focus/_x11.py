"""Raising a window of X11, through xdotool."""

from hook_core.display import counted, one_line
from hook_core.focus._seat import FocusError, Seat

_REMOTE_HOSTS = ("sshd", "mosh-server")
"""Their `DISPLAY`, if any, is forwarded, and holds no window of theirs."""


def window(seat: Seat) -> str | None:
    """Raise the seat's window: the one that it names, or else its terminal's only one."""
    is_remote = seat.host.name.startswith(_REMOTE_HOSTS)
    if not seat.tty or not seat.variable("DISPLAY") or is_remote:
        return None
    host = one_line(seat.host.name)
    windows = _windows_of_host(seat)
    if not windows:
        return None
    named = seat.variable("WINDOWID")
    if named not in windows and len(windows) > 1:
        how_many = counted(len(windows), "window")
        raise FocusError(f"{host} has {how_many}, and does not say which holds {seat.tty}.")
    seat.run("xdotool", "windowactivate", "--sync", named if named in windows else windows[0])
    return f"Went to its window of {host}."


def _windows_of_host(seat: Seat) -> list[str]:
    """The windows that belong to the very process. X gives a closed window's id to the next."""
    if seat.find("xdotool") is None:
        raise FocusError("Raising a window on X11 needs xdotool, which is not on PATH.")
    try:
        found = seat.run("xdotool", "search", "--all", "--pid", str(seat.host.pid), "--name", "")
    except FocusError:
        return []  # That is how xdotool says that it found none.
    return [each for each in found.split() if _is_managed(seat, each)]


def _is_managed(seat: Seat, window_id: str) -> bool:
    """Whether the window is on a desktop. Toolkits also keep hidden ones, which are not."""
    try:
        return bool(seat.run("xdotool", "get_desktop_for_window", window_id))
    except FocusError:
        return False
