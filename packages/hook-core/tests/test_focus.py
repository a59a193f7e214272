"""Going to a session in real terminals: xterm, tmux and kitty, on a real display."""

import contextlib
import json
import shlex
import subprocess
import tempfile
import time

import psutil
import pytest

import scripted_host
from hook_core.focus import FocusError, focus_session
from hook_core.ledger import note_client
from hook_core.overview import Follower, Overview
from support.ledger_rows import PROMPT, START, stop, timed, write_session
from support.machine import wait_for
from support.programs import require
from support.screens import Display


class Desk:
    """Sessions whose client is a process that waits in some terminal."""

    def __init__(self, machine, display, sockets):
        self.machine, self.display, self.sockets = machine, display, sockets
        self.clients = []
        self.tmux = [require("tmux"), "-f", "/dev/null", "-S", f"{sockets}/tm,ux #1"]

    def client(self, name, before=""):
        """The argv of a session's client, which says where it is and then waits."""
        report = shlex.quote(f"{self.machine.home}/{name}")
        return ["sh", "-c", f'{before}\necho "$$ $WINDOWID" > {report}; exec sleep 600']

    def opened(self, name, asked_ago=60):
        """Record the session, which has ended a turn on a question. Returns its `WINDOWID`."""
        report = self.machine.home / name
        pid, *window = wait_for(lambda: report.exists() and report.read_text().split(), 60)
        self.clients.append(psutil.Process(int(pid)))
        rows = [START, PROMPT, stop(closing="question", question="Which one?")]
        session = self.machine.session(name)
        write_session(session, timed(rows, time.time() - asked_ago), live=False)
        note_client(session, pid)
        return window[0] if window else None

    def xterm(self, name, argv=None, **options):
        """Returns the window, once it is the active one."""
        self.display.start("xterm", "-e", *(argv or self.client(name)))
        window = self.opened(name, **options)
        wait_for(lambda: self.active() == window)
        return window

    def active(self):
        return self.display.xdotool("getactivewindow")

    def focus(self, name):
        return focus_session(self.machine.env, name)

    def needs(self, name):
        return Follower(self.machine.session(name)).read().needs

    def close(self):
        self.display.run(*self.tmux, "kill-server")
        for client in self.clients:
            with contextlib.suppress(psutil.NoSuchProcess):
                client.kill()


@pytest.fixture
def display():
    with contextlib.closing(Display(tray=None)) as display:
        yield display


@pytest.fixture
def desk(machine, display):
    # A socket's path holds only about 100 bytes.
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as sockets,
        contextlib.closing(Desk(machine, display, sockets)) as desk,
    ):
        yield desk


def test_with_no_argument_it_goes_to_each_in_turn_the_longest_in_need_first(machine, desk):
    recent = desk.xterm("recent", asked_ago=60)
    oldest = desk.xterm("oldest", asked_ago=600)
    desk.display.xdotool("windowminimize", "--sync", oldest)
    desk.xterm("dead", asked_ago=6000)
    desk.clients[-1].kill()
    desk.xterm("seen")
    machine.run("claudenext", "focus", "see")
    for name, window in (("oldest", oldest), ("recent", recent)):
        done = machine.run("claudenext", "focus")
        assert (done.returncode, desk.active(), desk.needs(name)) == (0, window, None)
        assert done.stdout.endswith("Went to its window of xterm.\n")


def test_a_closed_window_gives_a_message_though_its_id_is_in_use_again(machine, desk):
    survivor = desk.client("closed", before="trap '' HUP")
    terminal = desk.display.start("xterm", "-e", *survivor)
    window = desk.opened("closed")
    terminal.kill()
    terminal.wait()
    assert desk.xterm("heir") == window
    other = desk.xterm("other")
    with pytest.raises(FocusError, match="its window has closed"):
        desk.focus("closed")
    assert (desk.active(), desk.needs("closed")) == (other, "answer")

    desk.clients[0].kill()
    wait_for(lambda: machine.session("closed").client_pid() is None)
    done = machine.run("claudenext", "focus", "closed")
    assert (done.returncode, desk.active()) == (2, other)
    assert "claude --resume closed" in done.stderr


def test_variables_that_are_inherited_from_another_terminal_are_not_believed(desk):
    first = desk.xterm("first")
    lies = [f"WINDOWID={first}", "TMUX=/nowhere,1,0", "TMUX_PANE=%0", "TERM_PROGRAM=vscode"]
    desk.display.start("xterm", "-e", "env", *lies, *desk.client("second"))
    desk.opened("second")
    second = wait_for(lambda: (active := desk.active()) != first and active)
    desk.xterm("third")
    desk.focus("second")
    assert desk.active() == second


def test_a_session_behind_script_is_in_the_window_around_it(desk):
    window = desk.xterm(
        "inner", [require("script"), "-qc", shlex.join(desk.client("inner")), "/dev/null"]
    )
    desk.xterm("other")
    desk.focus("inner")
    assert desk.active() == window


def test_tmux_shows_the_pane_and_the_window_of_its_client_is_raised(desk):
    def tmux(*arguments):
        return desk.display.run(*desk.tmux, *arguments)

    starter = desk.xterm("starter")
    desk.display.variables["WINDOWID"] = starter
    tmux("new-session", "-d", "-s", "a; b", "sleep 600")
    pane = tmux("new-window", "-dPF", "#{pane_id}", shlex.join(desk.client("pane")))
    tmux("split-window", "-t", pane, "sleep 600")
    tmux("new-session", "-d", "-s", "elsewhere", "sleep 600")
    desk.opened("pane")
    with pytest.raises(FocusError, match=f"No terminal is attached.* attach -t {pane}"):
        desk.focus("pane")

    desk.display.start("xterm", "-e", *desk.tmux, "attach", "-t", "elsewhere")
    wait_for(lambda: tmux("list-clients"))
    attached = wait_for(lambda: (active := desk.active()) != starter and active)
    desk.xterm("other")
    assert desk.focus("pane") == f"Went to tmux pane {pane}."
    assert tmux("list-clients", "-F", "#{session_name} #{pane_id}") == f"a; b {pane}"
    assert desk.active() == attached


def test_kitty_selects_the_tab_in_the_right_one_of_two_processes(desk):
    socket = f"unix:{desk.sockets}/kitty"

    def remote(*arguments):
        return desk.display.run("kitty", "@", "--to", socket, *arguments)

    def tabs_in_front():
        return [tab["is_focused"] for tab in json.loads(remote("ls"))[0]["tabs"]]

    desk.display.start(
        "kitty", "-o", "allow_remote_control=yes", "--listen-on", socket, *desk.client("tab")
    )
    window = desk.opened("tab")
    remote("launch", "--type=tab", "sleep", "600")
    assert tabs_in_front() == [False, True]
    desk.display.start("kitty", *desk.client("plain"))
    plain = desk.opened("plain")
    wait_for(lambda: desk.active() == plain)

    assert desk.focus("tab") == "Went to its tab of kitty."
    wait_for(lambda: desk.active() == window)
    assert tabs_in_front() == [True, False]
    assert "allow_remote_control" in desk.focus("plain")
    assert desk.active() == plain


def test_the_real_client_is_found_in_its_window_and_its_question_is_seen(machine, desk, client):
    machine.install("hook-core")
    variables = {"CLAUDENEXT_HOME": str(machine.state_dir)}
    argv, _ = scripted_host.prepare(
        machine.project,
        ["Should I use a set or a list?"],
        home=machine.home,
        env=variables,
        args=["Pick one"],
        interactive=True,
    )
    terminal = desk.display.start("xterm", "-e", "sh", "-c", f"{shlex.join(argv)}; :")
    [waiting] = wait_for(lambda: [each for each in Overview(machine.env).read() if each.needs], 90)
    desk.clients += psutil.Process(terminal.pid).children(recursive=True)
    window = desk.active()
    assert desk.xterm("other", asked_ago=-60) != window
    assert machine.run("claudenext", "focus").returncode == 0
    assert (desk.active(), desk.needs(waiting.id)) == (window, None)


def test_a_headless_session_has_no_terminal(machine):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as client:
        write_session(machine.session("headless"), timed([START]), live=False)
        note_client(machine.session("headless"), str(client.pid))
        with pytest.raises(FocusError, match="no terminal"):
            focus_session(machine.env, "headless")


def test_with_nobody_in_need_it_says_so(machine):
    done = machine.run("claudenext", "focus")
    assert (done.returncode, done.stdout) == (0, "No session needs you.\n")
