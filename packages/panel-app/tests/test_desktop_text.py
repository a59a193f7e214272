"""What the desktop face lays out for other people's text."""

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from panel_app._faces.colours import LIGHT
from panel_app._faces.desktop.window import Window
from panel_app._model.panel import Panel
from panel_app._wire.messages import Note, Request

SLY = "<b>x<img src=y>&amp;\x1b[2J\u202e\u200b"
SHOWN = r"<b>x<img src=y>&amp;\x1b[2J\u202e\u200b"


@pytest.fixture(scope="module")
def application():
    return QApplication.instance() or QApplication(["test", "-platform", "offscreen"])


def laid_out(machine, *requests):
    """A text widget's accessible name is read back from what it will draw."""
    panel = Panel(machine.env)
    for request in requests:
        panel.admit(request)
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


def test_a_diff_and_its_path_stay_text(application, machine):
    given = {"file_path": f"/{SLY}", "old_string": SLY, "new_string": "z"}
    assert {f"/{SHOWN}", f"- {SHOWN}\n+ z"} <= set(laid_out(machine, Request("Edit", given)))
