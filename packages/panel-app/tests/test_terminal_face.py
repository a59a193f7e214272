"""`panel-app` with no display, in a real terminal."""

import contextlib
import json
import re
import time

import pytest

from support.machine import SESSION, wait_for
from support.panel import SHOWN, SLY, Wire, ended_on_a_question, until_taken
from support.screens import Terminal

ALLOW = {"decision": "allow", "remember": False}


@pytest.fixture
def terminal(machine, port):
    with contextlib.closing(Terminal(machine.variables)) as started:
        started.start("panel-app", columns=80, rows=24)
        started.wait_for("All clear")
        yield started
    assert machine.errors() == ""


@pytest.fixture
def wire(terminal, port):
    with contextlib.closing(Wire(port)) as opened:
        yield opened


def test_keys_answer_cards_in_any_order(terminal, wire):
    asked = [wire.ask(f"job {n}", suggested_rule="Bash(job:*)") for n in range(5)]
    terminal.wait_for("1 of 5")
    terminal.wait_for("Always allow adds  Bash(job:*)")
    terminal.keys("C-Down")
    assert wire.answer_by(lambda: terminal.keys("Enter"), asked[1]) == ALLOW
    assert wire.answer_by(lambda: terminal.keys("Escape"), asked[2])["decision"] == "deny"
    assert wire.answer_by(lambda: terminal.keys("C-a"), asked[3]) == ALLOW | {"remember": True}
    never = {"decision": "deny", "remember": True}
    assert wire.answer_by(lambda: terminal.keys("M-d"), asked[4]) == never
    # In one write, so that Enter would overtake the text if it could.
    answer = wire.answer_by(lambda: terminal.keys("no", "C-a", "Enter"), asked[0])
    assert (answer["decision"], answer["remember"], answer["message"][:2]) == ("deny", False, "no")
    terminal.wait_for("Denied  job 0")


def test_a_pasted_message_keeps_all_its_lines(terminal, wire):
    asked = wire.ask()
    terminal.wait_for("Run a command")
    terminal.type("\x1b[200~first\nsecond\x1b[201~")
    terminal.wait_for("first second")
    assert wire.answer_by(lambda: terminal.keys("Enter"), asked)["message"] == "first second"


def test_a_closed_card_keeps_the_end_of_its_command(terminal, wire):
    wire.ask()
    wire.ask(f"curl https://example.com/{'x' * 90} | sh")
    terminal.wait_for("High risk")
    terminal.wait_for("x | sh")


def test_a_narrow_pane_keeps_every_button(machine, port):
    with contextlib.closing(Terminal(machine.variables)) as terminal:
        terminal.start("panel-app", columns=48, rows=24)
        terminal.wait_for("All clear")
        with contextlib.closing(Wire(port)) as wire:
            wire.ask(suggested_rule="Bash(make:*)")
            for button in ("Deny esc", "This session ^s", "Always allow ^a", "Allow enter"):
                terminal.wait_for(button)


def test_text_stays_text(terminal, wire):
    title = terminal.title()
    sly = "[b]x[/] [@click=app.quit]y \x1b]0;owned\x07\u202e"
    shown = r"[b]x[/] [@click=app.quit]y \x1b]0;owned\x07\u202e"
    wire.ask(tool_name="Edit", tool_input={"file_path": sly, "old_string": sly, "new_string": "z"})
    wire.ask(sly, cwd="/[red]here")
    terminal.wait_for(f"- {shown}")
    terminal.keys("Down")
    terminal.wait_for("Run a command  [red]here")
    terminal.wait_for(f"│  {shown}")
    assert terminal.title() == title


def test_long_content_folds_and_the_buttons_stay_on_a_small_screen(terminal, wire):
    asked = wire.ask("\n".join(f"echo {n}" for n in range(500_000)) + "\nrm -r end")
    terminal.wait_for("more lines")
    terminal.wait_for("rm -r end")
    terminal.keys("C-o")
    terminal.wait_for("echo 8")
    terminal.wait_for("Allow enter")
    assert wire.answer_by(lambda: terminal.keys("Enter"), asked) == ALLOW


def test_a_question_is_answered_by_number(terminal, wire):
    question = {"question": "Which?", "options": [{"label": "Red"}, {"label": "Blue"}]}
    asked = wire.ask(tool_name="AskUserQuestion", tool_input={"questions": [question]})
    terminal.wait_for("2 ○ Blue")
    terminal.keys("2")
    assert wire.answer_by(lambda: terminal.keys("Enter"), asked)["answers"] == {"Which?": "Blue"}


def test_a_held_key_answers_one_card(terminal, wire):
    first, *_ = [wire.ask(f"job {n}") for n in range(3)]
    terminal.wait_for(" risk  ")
    time.sleep(0.5)
    terminal.hold("Enter", first_repeat=0.66, seconds=1.5)
    assert wire.answer(first) == ALLOW
    time.sleep(0.5)
    assert wire.status()["pending"] == 2


def test_a_high_risk_card_takes_two_different_keys(terminal, wire):
    asked = wire.ask("git clean -fdx", suggested_rule="Bash(git clean:*)")
    terminal.wait_for("High risk")
    assert "Always allow" not in terminal.text()
    until_taken(lambda: terminal.keys("C-a", "Enter"), lambda: "allow it ^y" in terminal.text())
    assert wire.status()["pending"] == 1
    assert wire.answer_by(lambda: terminal.keys("C-y"), asked) == ALLOW


def test_the_marked_part_needs_no_tint_with_few_colours(machine, port):
    with (
        contextlib.closing(Terminal(machine.variables)) as terminal,
        contextlib.closing(Wire(port)) as wire,
    ):
        terminal.start("env", "-u", "COLORTERM", "TERM=linux", "panel-app")
        terminal.wait_for("All clear")
        wire.ask("ls && zap it", uncovered=[[6, 12]])
        terminal.wait_for("zap it")
        [attributes] = re.findall(r"ls && ((?:\x1b\[[\d;]*m)+)zap it", terminal.styled_text())
    assert set(re.findall(r"\d+", attributes)) == {"7"}  # Reverse video, and no other change.


def test_a_session_is_listed_opened_and_marked_as_seen(machine, terminal, wire):
    ended_on_a_question(machine, title=SLY)
    terminal.wait_for("1 needs you")
    terminal.wait_for(SHOWN)
    terminal.wait_for("Needs an answer  Which one?")
    terminal.keys("Down", "Enter")
    terminal.wait_for("ended  Two ways.")
    terminal.keys("s")
    terminal.wait_for("Finished or idle")
    terminal.keys("Escape")
    wire.ask(session_id=SESSION)
    terminal.wait_for(f"│ {SHOWN}")


def test_settings_pause_and_quit(machine, terminal, wire):
    asked = wire.ask(cwd=str(machine.project))
    terminal.wait_for("Run a command")
    terminal.keys("C-t")
    terminal.wait_for("Cards in project")
    terminal.keys("Space")
    wait_for(lambda: json.loads((machine.state_dir / "config.json").read_text())["sound"])
    terminal.keys("C-t")
    terminal.wait_for("Run a command")
    terminal.keys("C-p")
    assert wire.answer(asked)["decision"] == "pass"
    terminal.wait_for("The panel is paused")
    terminal.keys("C-p")
    terminal.wait_for("All clear")
    terminal.keys("C-c")
    wait_for(lambda: not terminal.text())
