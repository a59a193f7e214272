"""News at the desk: from the panel, and with no panel from the hook."""

import contextlib
import subprocess
import time

import pytest

from hook_core.ledger import note_client
from hook_core.records import write
from hook_core.records.core import TurnRow
from panel_app._model.panel import Panel
from panel_app._notify.in_panel import Notifications
from support import ledger_rows as rows
from support.machine import SESSION, wait_for
from support.panel import (
    HEADLESS,
    IN_A_TERMINAL,
    SLY,
    Wire,
    ended_on_a_question,
    write_session,
)
from support.screens import Display, Terminal, stop

QUESTION = "Which of the two do you want?"


class Desk:
    """A panel's notifications, on a clock that the test moves."""

    def __init__(self, machine, monkeypatch):
        self.panel, self.shown = Panel(machine.env), []
        self.panel.on_news = self.shown.append
        self._notifications = Notifications(self.panel)
        self._monkeypatch = monkeypatch
        time.sleep(0.001)  # Rows are stamped less finely than the panel's start.

    def look(self, *seconds_ahead):
        self.panel.refresh()
        now = time.time()
        for seconds in seconds_ahead:
            with self._monkeypatch.context() as patch:
                patch.setattr(time, "time", lambda seconds=seconds: now + seconds)
                self._notifications.step()


def test_a_need_is_shown_once_with_its_title(machine, monkeypatch):
    ended_on_a_question(machine, session_id="before-the-panel")
    desk = Desk(machine, monkeypatch)
    ended_on_a_question(machine)
    desk.look(0, 2, 10, 20)
    [news] = desk.shown
    assert (news.title, news.body) == ("project needs an answer", "Fix the cart\nWhich one?")
    assert news.session_id == SESSION


def test_a_burst_is_one_notification(machine, monkeypatch):
    desk = Desk(machine, monkeypatch)
    for number in range(20):
        ended_on_a_question(machine, session_id=f"s{number}")
        desk.look(0)
    desk.look(2, 10)
    assert sum(int(news.title.split()[2]) for news in desk.shown) == 20
    assert len(desk.shown) == 1


@pytest.mark.parametrize("how", ["pause", "setting"])
def test_what_was_silenced_is_not_shown_later(machine, monkeypatch, how):
    machine.config(notify={"desk": how != "setting"})
    desk = Desk(machine, monkeypatch)
    desk.panel.queue.set_paused(how == "pause")
    ended_on_a_question(machine)
    desk.look(2)
    machine.config()
    desk.panel.queue.set_paused(False)
    desk.look(10)
    assert desk.shown == []


def sequence(hooks, event, host=IN_A_TERMINAL, **fields):
    output = hooks.output(hooks.start(event=event, host=host, **fields)) or {}
    return output.get("terminalSequence")


def test_with_no_panel_the_terminal_is_told_once_for_a_burst(machine, hooks):
    write_session(machine, title=SLY + "\a")
    told = sequence(hooks, "Stop", last_assistant_message=QUESTION)
    assert told.startswith("\x1b]9;Claude Code: project needs an answer · <b>")
    assert told.endswith(f"{QUESTION}\a")
    assert told[1:-1].isprintable()
    stamp = machine.state_dir / "notify/terminal.stamp"
    stamp.touch()
    assert sequence(hooks, "StopFailure", error="rate_limit") is None
    stamp.unlink()
    assert "needs permission" in sequence(hooks, "PermissionRequest")


def test_only_a_long_turn_is_told_of_with_its_receipt(machine, hooks):
    for seconds, is_told in ((20, False), (90, True)):
        session = f"took-{seconds}"
        began = rows.timed([rows.START, rows.PROMPT], start=time.time() - seconds)
        judged = rows.judged("verified", line="✓ 42 tests passed") | {"at": time.time()}
        rows.write_session(machine.session(session), [*began, judged])
        told = sequence(hooks, "Stop", last_assistant_message="Done.", session_id=session) or ""
        assert ("p finished · ✓ 42 tests passed" in told) == is_told


def test_a_terminal_is_not_told_when_nobody_is_there_or_a_panel_is(machine, hooks, request):
    write_session(machine)
    assert sequence(hooks, "Stop", HEADLESS, last_assistant_message=QUESTION) is None
    request.getfixturevalue("panel")
    assert sequence(hooks, "StopFailure", error="rate_limit") is None


@pytest.fixture
def display():
    with contextlib.closing(Display(1280, 720)) as started:
        yield started


def test_a_click_on_the_desktops_notification_goes_to_the_session(machine, port, display):
    pid_file = machine.home / "pid"
    display.start("xterm", "-e", "sh", "-c", f"echo $$ > {pid_file}; exec sleep 100")
    variables = machine.variables | {"DISPLAY": display.variables["DISPLAY"]}
    process = subprocess.Popen(["panel-app"], env=variables, stderr=subprocess.DEVNULL)
    try:
        wait_for(display.icon, 60)
        write_session(machine)
        note_client(machine.session(), wait_for(lambda: pid_file.read_text().strip()))
        write(machine.session(), TurnRow(state="end", closing="question", question=QUESTION))
        display.click(wait_for(display.window))  # With no notification service, Qt draws its own.
        wait_for(lambda: machine.session().rows("seen"))
    finally:
        stop(process)
    assert machine.errors() == ""


@pytest.fixture
def terminal(machine):
    with contextlib.closing(Terminal(machine.variables)) as started:
        yield started


def test_the_terminal_face_tells_its_own_terminal(machine, port, terminal):
    output = machine.home / "output"
    terminal.start("panel-app", "--terminal")
    with contextlib.closing(Wire(port)) as wire:
        wire.wait_until_up()
    terminal.wait_for("quit")
    terminal.record(output)
    ended_on_a_question(machine)
    wait_for(lambda: b"\x1b]9;Claude Code: project needs an answer" in output.read_bytes())
