"""The terminals, in the order in which they are asked.

Each is a function of a seat. It returns None when the seat is not in it, brings the seat up and
returns a sentence when it is, and raises `FocusError` when it is and that cannot be done.
"""

from collections.abc import Callable

from hook_core.display import one_line
from hook_core.focus import _apps, _macos, _tmux, _x11
from hook_core.focus._seat import FocusError, Seat, seat_of

_TERMINALS: tuple[Callable[[Seat], str | None], ...] = (
    _apps.kitty,
    _apps.wezterm,
    _macos.iterm2,
    _macos.terminal_app,
    _macos.ghostty,
    _apps.vs_code,
    _x11.window,
)


def bring_up(seat: Seat) -> str:
    """Go to the seat's pane, and then to the window in which that is shown."""
    shown = _tmux.show_pane(seat)
    if shown is None:
        return _bring_up_window(seat)
    went = f"Went to tmux pane {shown.pane}."
    try:
        # The pane's own variables are those of the window that once started the server.
        _bring_up_window(seat_of(shown.client_pid))
    except FocusError as error:
        return f"{went} Its window was not raised: {error}"
    return went


def _bring_up_window(seat: Seat) -> str:
    for terminal in _TERMINALS:
        if went := terminal(seat):
            return went
    if not seat.tty:
        raise FocusError("The session has no terminal: it is headless, or its window has closed.")
    host = one_line(seat.host.name)
    raise FocusError(f"It runs on {seat.tty} under {host}, which has no window that we can reach.")
