"""`panel-app` in a real window under Xvfb, with a tray, real keys and real clicks."""

import contextlib
import json
import os
import signal
import subprocess
import time

import psutil
import pytest

from hook_core.ledger import note_client
from panel_app._wire.presence import running_panel
from support.machine import wait_for
from support.panel import Wire, ended_on_a_question, until_taken
from support.screens import Display, stop

ALLOW = {"decision": "allow", "remember": False}
BUTTONS = -76
"""From the window's foot to the buttons of a lone card that offers no rule."""


@pytest.fixture(scope="module")
def display():
    with contextlib.closing(Display(1280, 720)) as started:
        yield started


@pytest.fixture
def start(machine, port):
    """Starts the panel on a display, and fails the test if it complains."""
    with contextlib.ExitStack() as stack:
        errors = stack.enter_context((machine.home / "stderr").open("w"))

        def start(display, *options, **keys):
            machine.config(**{"port": port, "sound": False, **keys})
            env = machine.variables | {"DISPLAY": display.variables["DISPLAY"]}
            wire = stack.enter_context(contextlib.closing(Wire(port)))
            wire.process = subprocess.Popen(["panel-app", *options], env=env, stderr=errors)
            stack.callback(stop, wire.process)
            if not options:
                wire.wait_until_up()
            return wire

        yield start
    assert "Traceback" not in (machine.home / "stderr").read_text()
    assert machine.errors() == ""


def test_it_stays_shut_until_the_icon_is_clicked_and_closing_loses_nothing(display, start):
    wire = start(display)
    asked = wire.ask()
    wait_for(display.icon)
    assert not display.window()
    display.open_panel()
    display.type("too slow")
    display.keys("ctrl+w")
    wait_for(lambda: not display.window())
    display.open_panel()
    answer = wire.answer_by(lambda: display.keys("Return"), asked)
    assert answer == {"decision": "deny", "remember": False, "message": "too slow"}


def test_keys_answer_cards_in_any_order(display, start):
    wire = start(display)
    asked = [wire.ask(f"job {n}", suggested_rule="Bash(job:*)") for n in range(5)]
    display.open_panel()
    display.keys("ctrl+Down", "ctrl+Down", "ctrl+Up")
    assert wire.answer_by(lambda: display.keys("Return"), asked[1]) == ALLOW
    assert wire.answer_by(lambda: display.keys("Escape"), asked[2])["decision"] == "deny"
    assert wire.answer_by(lambda: display.keys("ctrl+a"), asked[3]) == ALLOW | {"remember": True}
    never = {"decision": "deny", "remember": True}
    assert wire.answer_by(lambda: display.keys("alt+d"), asked[4]) == never
    # With text in the field, Ctrl+A selects it, so the next letter replaces it.
    answer = wire.answer_by(
        lambda: display.keys("ctrl+Down", "x", "ctrl+a", "y", "Return"), asked[0]
    )
    assert answer == {"decision": "deny", "remember": False, "message": "y"}


@pytest.mark.parametrize(("x", "decision"), [(55, "deny"), (120, "pass"), (-60, "allow")])
def test_the_buttons_answer(display, start, x, decision):
    wire = start(display)
    asked = wire.ask()
    display.open_panel()
    answer = wire.answer_by(lambda: display.click(display.window(), x, BUTTONS), asked)
    assert answer == {"decision": decision, "remember": False}


def test_no_reflex_allows_a_high_risk_call(display, start):
    wire = start(display)
    asked = wire.ask("git clean -fdx", suggested_rule="Bash(git clean:*)")
    display.open_panel()
    for _ in range(3):
        time.sleep(0.45)
        display.keys("ctrl+a", "ctrl+s", "Return")
        display.click(display.window(), -60, BUTTONS - 25)
    assert wire.status()["pending"] == 1
    assert (
        wire.answer_by(lambda: display.click(display.window(), -160, BUTTONS - 25), asked) == ALLOW
    )


def test_a_need_brings_the_icon_and_its_row_opens_and_is_marked_as_seen(machine, display, start):
    start(display, hideWhenIdle=True)
    ended_on_a_question(machine)
    display.open_panel()
    closed = display.box(display.window())
    display.click(display.window(), 100, 92)
    wait_for(lambda: display.box(display.window())[3] > closed[3])
    until_taken(lambda: display.keys("s"), lambda: machine.session().rows("seen"))
    wait_for(lambda: not display.icon())


def test_a_row_leads_to_its_terminal_and_the_popover_makes_way(machine, display, start):
    terminal = display.start("xterm", "-class", "Wanted", "-e", "sleep", "600")
    window = wait_for(lambda: display.xdotool("search", "--onlyvisible", "--class", "Wanted"))
    [client] = wait_for(psutil.Process(terminal.pid).children)
    ended_on_a_question(machine)
    note_client(machine.session(), str(client.pid))
    start(display)
    display.open_panel()
    display.click(display.window(), -33, 91)
    wait_for(lambda: machine.session().rows("seen"))
    wait_for(lambda: not display.window())
    assert display.xdotool("getactivewindow") == window
    stop(terminal)


def test_claudenext_panel_gives_the_terminal_back(machine, display, port):
    shown = {"DISPLAY": display.variables["DISPLAY"]}
    done = machine.run("claudenext", "panel", **shown)
    running = running_panel(machine.env)
    try:
        assert (done.returncode, "The panel is running" in done.stdout) == (0, True)
        assert os.getsid(running.pid) == running.pid
        wait_for(display.icon)
        assert "already running" in machine.run("claudenext", "panel", **shown).stdout
    finally:
        os.kill(running.pid, signal.SIGTERM)
    wait_for(lambda: not running_panel(machine.env))


def test_keys_after_the_last_card_flip_no_switch(machine, display, start):
    wire = start(display)
    asked, before = wire.ask(), (machine.state_dir / "config.json").read_text()
    display.open_panel()
    with_card = display.box(display.window())
    asked.close()
    wait_for(lambda: display.box(display.window())[3] < with_card[3])
    display.keys("space", "Return", "Escape")
    wait_for(lambda: not display.window())
    assert (machine.state_dir / "config.json").read_text() == before
    assert not wire.status()["paused"]


def test_200_cards_leave_it_answering(display, start):
    wire = start(display)
    first = wire.ask()
    display.open_panel()
    rest = [wire.post(f"job {n}", session_id=f"s{n % 20}") for n in range(199)]
    wait_for(lambda: wire.status()["pending"] == 200, 60)
    assert wire.answer_by(lambda: display.keys("Return"), first) == ALLOW
    display.keys("ctrl+p")
    assert {wire.answer(asked)["decision"] for asked in rest} == {"pass"}


def test_a_doubled_enter_answers_one_card(display, start):
    wire = start(display)
    first, second = wire.ask(), wire.ask()
    display.open_panel()
    assert wire.answer_by(lambda: display.keys("--delay", "0", "Return", "Return"), first) == ALLOW
    assert wire.answer_by(lambda: display.keys("Escape"), second)["decision"] == "deny"


@pytest.mark.parametrize("focus", [False, True])
def test_it_opens_itself_and_takes_the_keyboard_only_when_told_to(display, start, focus):
    wire = start(display, autoOpenOnRequest=True, focusOnRequest=focus)
    asked = wire.ask()
    wait_for(display.window)
    if focus:
        wait_for(display.has_keyboard)
    else:
        time.sleep(0.5)
        assert not display.has_keyboard()
    asked.close()
    wait_for(lambda: not display.window())


def test_the_icon_can_hide_while_idle_and_a_second_start_opens_the_window(machine, display, start):
    wire = start(display, hideWhenIdle=True)
    asked = wire.ask()
    wait_for(display.icon)
    asked.close()
    wait_for(lambda: not display.icon())
    assert "already running on your desktop" in machine.run("panel-app").stdout
    wait_for(display.window)


def test_the_menu_pauses_and_one_button_leads_to_the_switches_and_quit(machine, display, start):
    wire = start(display)
    display.click(wait_for(display.icon), button=3)
    wait_for(lambda: len(display.xdotool("search", "--onlyvisible", "--class", "Next").split()) > 1)
    display.keys("Down", "Down", "Return")
    wait_for(lambda: wire.status()["paused"])
    display.open_panel()
    paused = display.box(display.window())
    display.click(display.window(), -53, 24)
    wait_for(lambda: display.box(display.window()) != paused)
    display.click(display.window(), 60, 92)
    wait_for(lambda: json.loads((machine.state_dir / "config.json").read_text())["sound"])
    display.click(display.window(), 60, -60)
    assert wire.process.wait(20) == 0


def test_a_new_card_sounds(machine, display, start, tmp_path):
    player = tmp_path / "afplay"
    player.write_text(f'#!/bin/sh\nhead -c 4 "$1" > {tmp_path}/played\n')
    player.chmod(0o755)
    machine.variables["PATH"] = f"{tmp_path}:{machine.variables['PATH']}"
    start(display, sound=True).ask()
    wait_for(lambda: (tmp_path / "played").exists() and (tmp_path / "played").read_text() == "RIFF")


@pytest.mark.parametrize("content", ["x" * 5_000_000, "x\n" * 2_500_000], ids=["line", "lines"])
def test_a_5_mb_write_fits_the_screen_and_is_answered(machine, display, start, content):
    wire = start(display)
    given = {"file_path": "a", "content": content}
    asked = wire.ask(tool_name="Write", tool_input=given, cwd=str(machine.project))
    display.open_panel()
    display.keys("ctrl+o")
    wait_for(lambda: display.box(display.window())[3] > 600)
    assert display.box(display.window())[3] <= 720
    assert wire.answer_by(lambda: display.keys("Return"), asked) == ALLOW


def test_a_killed_panel_sends_every_hook_back_to_the_terminal(display, start, hooks):
    wire = start(display)
    waiting = [hooks.start(session_id=f"s{n}") for n in range(3)]
    wait_for(lambda: wire.status()["pending"] == 3, 60)
    wire.process.kill()
    for hook in waiting:
        printed = hooks.output(hook) or {}
        # A hook that already finds the panel gone has the terminal notify in its place.
        assert printed.keys() <= {"terminalSequence"}


def test_with_no_tray_it_is_a_window_until_one_appears(start):
    with contextlib.closing(Display(1280, 720, tray=None)) as bare:
        wire = start(bare)
        asked = wire.ask()
        bare.xdotool("windowactivate", wait_for(bare.window))
        wait_for(bare.has_keyboard)
        assert wire.answer_by(lambda: bare.keys("Return"), asked) == ALLOW
        asked = wire.ask()
        bare.start_tray()
        wait_for(lambda: bare.icon() and not bare.window())
        bare.open_panel()
        assert wire.answer_by(lambda: bare.keys("Return"), asked) == ALLOW
        stop(wire.process)


def test_the_demo_touches_nothing_real(machine, display, start):
    machine.variables["TMPDIR"] = str(machine.home)
    wire = start(display, "--demo")
    wait_for(lambda: display.window() and display.has_keyboard(), 60)
    display.keys("ctrl+comma", "space")
    wait_for(lambda: list(machine.home.glob("claudenext-demo-*/.claudenext/config.json")))
    display.keys("ctrl+q")
    assert wire.process.wait(20) == 0
    assert [path.name for path in machine.state_dir.iterdir()] == ["config.json"]
    assert not list(machine.home.glob("claudenext-demo-*"))
