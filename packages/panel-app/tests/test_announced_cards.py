"""A card that the resident announces is drawn early, and only its hook can take an answer."""

import json

from panel_app._model.entry import Action
from support.machine import wait_for

NOTE = {"explanation": "Builds.", "reasoning": "", "risk": "", "risk_level": "LOW"}
CALL = {"tool_name": "Bash", "tool_input": {"command": "make"}, "note": NOTE}


def announce(panel):
    connection = panel.send("POST", "/announce", json.dumps(CALL))
    [entry] = wait_for(lambda: panel.queue.view().entries)
    return connection, entry


def test_it_takes_no_answer_and_goes_if_no_hook_comes(panel):
    connection, entry = announce(panel)
    assert not any(panel.press(action, entry) for action in Action)
    connection.close()
    assert panel.cards(0) == ()


def test_its_hook_adopts_it_and_alone_gets_the_answer(panel):
    connection, entry = announce(panel)
    asked = panel.post(note=NOTE)
    assert panel.answer(connection)["decision"] == "pass"
    assert panel.cards(1) == (entry,)
    panel.click(Action.ALLOW)
    assert panel.answer(asked)["decision"] == "allow"


def test_a_hook_that_says_something_else_gets_a_card_of_its_own(panel):
    connection, entry = announce(panel)
    panel.post(note=NOTE | {"risk_level": "HIGH"})
    assert panel.answer(connection)["decision"] == "pass"
    [own] = panel.cards(1)
    assert (own is entry, own.high_risk) == (False, True)


def test_an_announcement_that_comes_after_its_hook_adds_no_card(panel):
    panel.ask(note=NOTE)
    assert panel.call("POST", "/announce", json.dumps(CALL))[1]["decision"] == "pass"
    assert panel.queue.view().arrivals == 1


def test_a_warm_resident_announces_what_the_hook_then_says(machine, panel, hooks, monkeypatch):
    adopt, adopted = panel.queue.adopt, []
    monkeypatch.setattr(panel.queue, "adopt", lambda *given: note_down(adopted, adopt(*given)))
    for _ in range(5):  # The first hook starts the resident, which then has its imports to do.
        hook = hooks.start("cargo test")
        panel.click(Action.ALLOW)
        assert hooks.decision(hook) == {"behavior": "allow"}
        if any(adopted):
            break
    assert any(adopted)
    assert len(machine.session().rows("ask")) == len(adopted)


def note_down(values, value):
    values.append(value)
    return value
