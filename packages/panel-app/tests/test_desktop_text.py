"""What the desktop face lays out for other people's text."""

import itertools

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from hook_core.records.core import TurnRow
from panel_app._faces.colours import LIGHT
from panel_app._faces.desktop.buttons import AnswerButton
from panel_app._faces.desktop.window import Window
from panel_app._model.panel import Panel
from panel_app._wire.messages import Note, Request
from support.machine import SESSION
from support.panel import SHOWN, SLY, write_session


@pytest.fixture(scope="module")
def application():
    return QApplication.instance() or QApplication(["test", "-platform", "offscreen"])


def laid_out(machine, *requests):
    """A text widget's accessible name is read back from what it will draw."""
    panel = Panel(machine.env)
    for request in requests:
        panel.admit(request)
    panel.toggle_report(SESSION)
    window = Window(panel, LIGHT, None)
    return [widget.accessibleName() for widget in window.findChildren(QWidget)]


def test_text_stays_text(application, machine):
    note = Note(f"Runs {SLY}", "", "", "LOW")
    given = {"command": f"echo {SLY}", "description": f"To {SLY}"}
    asked = Request("Bash", given, f"/in{SLY}", allow_rules=(f"Bash({SLY})",), note=note)
    texts = laid_out(machine, asked, Request("WebFetch", {"url": f"https://{SLY}"}))
    for lead in ("echo ", "To ", "Runs ", "in", "Bash(", "https://"):
        assert any(lead + SHOWN in text for text in texts), lead
    assert not set("".join(texts)) & set("\x1b\u202e\u200b")


def test_a_sessions_title_words_and_report_stay_text(application, machine):
    write_session(machine, TurnRow(state="end", excerpt=f"Said {SLY}"), title=f"Named {SLY}")
    texts = laid_out(machine, Request("Bash", {"command": "x"}, session_id=SESSION))
    assert sum(f"Named {SHOWN}" in text for text in texts) == 2  # On its row and on its card.
    assert sum(f"Said {SHOWN}" in text for text in texts) == 2  # On its row and in its report.
    assert not set("".join(texts)) & set("\x1b\u202e\u200b")


def test_a_diff_and_its_path_stay_text(application, machine):
    given = {"file_path": f"/{SLY}", "old_string": SLY, "new_string": "z"}
    assert {f"/{SHOWN}", f"- {SHOWN}\n+ z"} <= set(laid_out(machine, Request("Edit", given)))


def test_five_buttons_do_not_overlap(application, machine):
    panel = Panel(machine.env)
    panel.admit(Request("Bash", {"command": "make"}, allow_rules=("Bash(make:*)",)))
    window = Window(panel, LIGHT, None)
    window.grab()
    boxes = [each.geometry() for each in window.findChildren(AnswerButton) if not each.isHidden()]
    assert len(boxes) == 5
    assert not any(one.intersects(other) for one, other in itertools.combinations(boxes, 2))
