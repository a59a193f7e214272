"""Showing a pane of tmux."""

import shlex
from typing import NamedTuple

from hook_core.display import one_line
from hook_core.focus._seat import FocusError, Seat


class Shown(NamedTuple):
    """A pane, and the process of the tmux client that now shows it."""

    pane: str
    client_pid: int


class _Client(NamedTuple):
    active_at: str
    pid: str
    session: str
    name: str


def show_pane(seat: Seat) -> Shown | None:
    """Switch one attached client to the seat's pane. None when the seat is not in tmux."""
    socket = seat.variable("TMUX").rsplit(",", 2)[0]  # /tmp/tmux-1000/default,4021,0
    if not socket or not seat.host.name.startswith("tmux"):
        return None

    def listed(*arguments: str) -> list[list[str]]:
        lines = seat.run("tmux", "-S", socket, *arguments).splitlines()
        return [line.split(" ", 3) for line in lines]

    places = listed("list-panes", "-a", "-F", "#{session_id} #{window_id} #{pane_id} #{pane_tty}")
    # A window can be linked into several sessions.
    targets = {
        session: f"{session}:{window}.{pane}"
        for session, window, pane, tty in places
        if tty == seat.tty
    }
    if not targets:
        raise FocusError("Its tmux pane has closed.")
    any_target = next(iter(targets.values()))
    pane = any_target.rpartition(".")[2]

    shape = "#{client_activity} #{client_pid} #{session_id} #{client_name}"
    clients = [_Client(*fields) for fields in listed("list-clients", "-F", shape)]
    if not clients:
        attach = shlex.join(["tmux", "-S", socket, "attach", "-t", pane])
        raise FocusError(f"No terminal is attached to its tmux. Run: {one_line(attach, 400)}")
    client = max(clients, key=lambda each: (each.session in targets, int(each.active_at)))
    listed("switch-client", "-c", client.name, "-t", targets.get(client.session, any_target))
    return Shown(pane, int(client.pid))
