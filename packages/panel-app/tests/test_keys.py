"""Keys, focus and the guard, which both faces share."""

import pytest

from panel_app._faces.terminal.keys import Repeats
from panel_app._model import card_view
from panel_app._model.attention import Attention
from panel_app._model.entry import Action
from panel_app._model.keys import press
from panel_app._model.panel import Panel
from panel_app._wire.messages import Answer, Note, Request
from support.panel import ended_on_a_question

RULES = {"allow_rules": ("Bash(make:*)",), "deny_rules": ("Bash(make:*)",)}
HIGH = Note("Deletes files.", "", "", "HIGH")
ALLOW = Answer("allow")


class Desk:
    """A person at a panel, on a clock that the test moves."""

    def __init__(self, env):
        self.now = 0
        self.panel = Panel(env)
        self.queue = self.panel.queue
        self.queue._clock = lambda: self.now

    def add(self, tool="Bash", given=None, **fields):
        return self.panel.admit(Request(tool, given or {"command": "make"}, **fields))

    def ask(self, *several):
        options = [{"label": "A"}, {"label": "B"}]
        questions = [
            {"question": f"Q{number}", "options": options, "multiSelect": multi}
            for number, multi in enumerate(several, 1)
        ]
        entry = self.add("AskUserQuestion", {"questions": questions})
        self.look()
        return entry

    def look(self, seconds=0.49):
        self.queue.mark_shown(self.queue.view().focused)
        self.now += seconds

    def press(self, *keys, **how):
        """A key that the model leaves alone goes into the field, as in a face."""
        for key in keys:
            entry = self.panel.view().card
            character = " " if key == "space" else key
            if not press(self.panel, entry, key, **how) and entry and len(character) == 1:
                entry.type(entry.message + character)


@pytest.fixture
def desk(machine):
    return Desk(machine.env)


@pytest.mark.parametrize(
    ("typed", "key", "rules", "answer"),
    [
        ("", "enter", RULES, ALLOW),
        ("", "escape", RULES, Answer("deny")),
        ("no", "enter", RULES, Answer("deny", message="no")),
        ("no", "escape", RULES, Answer("deny", message="no")),
        ("", "ctrl+a", RULES, Answer("allow", remember=True)),
        ("no", "ctrl+a", RULES, None),
        ("", "ctrl+a", {}, None),
        ("", "ctrl+s", RULES, Answer("allow", for_session=True)),
        ("", "ctrl+k", RULES, Answer("pass")),
        ("", "ctrl+y", RULES, None),
        ("no", "", RULES, None),
        ("", "alt+escape", RULES, Answer("deny", remember=True)),
        ("no", "alt+enter", RULES, Answer("deny", remember=True, message="no")),
        ("", "alt+enter", RULES, None),
        ("", "alt+d", {}, Answer("deny")),
    ],
)
def test_keys(desk, typed, key, rules, answer):
    entry = desk.add(**rules)
    entry.message = typed
    desk.look()
    desk.press(key)
    assert entry.answer == answer


@pytest.mark.parametrize("typed", ["", "no"])
@pytest.mark.parametrize("note", [None, HIGH])
def test_each_button_shows_the_key_that_presses_it(desk, typed, note):
    for position in range(len(card_view.buttons(desk.add(note=note, **RULES)))):
        desk.queue.focus(entry := desk.add(note=note, **RULES))
        entry.message = typed
        desk.look()
        button = card_view.buttons(entry)[position]
        desk.press(button.key)
        if button.action == Action.ALLOW and note:
            assert entry.confirming == bool(button.key)
        else:
            assert entry.answer == (entry.answer_for(button.action) if button.key else None)


@pytest.mark.parametrize(
    ("keys", "answer"),
    [
        (["ctrl+a"], None),
        (["ctrl+s"], None),
        (["enter", "enter", "enter"], None),
        (["ctrl+y", "ctrl+y"], None),
        (["enter", "ctrl+a"], None),
        (["enter", "x", "ctrl+y"], None),
        (["enter", "escape"], Answer("deny")),
        (["enter", "ctrl+y"], ALLOW),
    ],
)
def test_a_high_risk_card_takes_two_different_keys_and_saves_no_rule(desk, keys, answer):
    entry = desk.add(note=HIGH, **RULES)
    desk.look()
    desk.press(*keys)
    assert entry.answer == answer


def test_leaving_a_high_risk_card_backs_out_of_its_second_step(desk):
    risky, _ = desk.add(note=HIGH), desk.add()
    desk.look()
    desk.press("enter", "ctrl+down", "ctrl+up")
    desk.look()
    desk.press("ctrl+y")
    assert risky.answer is None


def test_a_milder_note_does_not_take_high_risk_back(desk):
    entry = desk.add(note=HIGH, **RULES)
    desk.queue.annotate(entry, Note("Tidies up.", "", "", "LOW", by_model=True))
    desk.look()
    desk.press("ctrl+a", "enter")
    assert entry.answer is None
    assert next(card_view.remarks(entry)).lead == "High risk"


def test_a_card_whose_risk_is_not_yet_known_can_be_denied_but_not_allowed(desk):
    entry = desk.panel.admit(Request("Bash", {"command": "x"}, **RULES), awaits_note=True)
    desk.look()
    desk.press("enter", "ctrl+a", "escape")
    assert entry.answer == Answer("deny")


def test_a_key_meant_for_one_card_cannot_approve_the_next(desk):
    first, second = desk.add(), desk.add()
    desk.look()
    desk.queue.withdraw(first)
    desk.press("enter")
    desk.look(0.1)
    desk.press("enter")
    desk.look()
    desk.press("enter", repeated=True)
    assert second.answer is None
    desk.press("enter")
    assert (first.answer, second.answer) == (None, ALLOW)


def test_a_new_card_leaves_the_focus_and_the_guard_alone(desk):
    first = desk.add()
    desk.look()
    second = desk.add()
    desk.press("enter")
    assert (first.answer, second.answer) == (ALLOW, None)


def test_moving_goes_round_and_an_answer_moves_on(desk):
    entries = [desk.add() for _ in range(5)]
    desk.press("ctrl+up")
    assert list(desk.queue.view().around_focus(3)) == [2, 3, 4]
    desk.press("ctrl+down", "ctrl+down")
    desk.look()
    desk.press("escape")
    assert desk.queue.view().focused is entries[2]


@pytest.mark.parametrize("away", ["down", "ctrl+l", "ctrl+t"])
def test_keys_for_the_list_or_the_settings_answer_no_card(machine, desk, away):
    ended_on_a_question(machine)
    desk.panel.refresh()
    entry = desk.add(**RULES)
    desk.look()
    desk.press(away, "enter", "ctrl+a", "x", "escape")
    assert (entry.answer, entry.message, desk.panel.view().card_has_keys) == (None, "", True)


@pytest.mark.parametrize("arrow", ["up", "down"])
def test_no_arrow_overshoots_from_the_list_onto_a_card(machine, desk, arrow):
    ended_on_a_question(machine)
    desk.panel.refresh()
    entry = desk.add()
    desk.press("ctrl+l", arrow)
    desk.look()
    desk.press("enter")
    assert entry.answer is None


def test_the_guard_starts_again_when_the_selected_session_goes(machine, desk):
    ended_on_a_question(machine)
    desk.panel.refresh()
    entry = desk.add()
    desk.look()
    desk.press("down")
    machine.session().append("session", state="end", reason="prompt_input_exit")
    desk.panel.refresh()
    desk.press("enter")
    assert entry.answer is None
    desk.now += 1
    desk.press("enter")
    assert entry.answer == ALLOW


@pytest.mark.parametrize(
    ("several", "keys", "answers"),
    [
        ([False], ["2"], {"Q1": "B"}),
        ([False], ["down", "space"], {"Q1": "B"}),
        ([False], [*"teal"], {"Q1": "teal"}),
        ([False], ["2", "space", *"tries"], {"Q1": "2 tries"}),
        ([False], [*"12"], {"Q1": "12"}),
        ([False], ["7"], {"Q1": "7"}),
        ([False], ["space", *"no"], {"Q1": "no"}),
        ([True], ["1", "space", "2"], {"Q1": "A, B"}),
        ([True], ["space", "C"], {"Q1": "A, C"}),
        ([False, True], [*"234"], {"Q1": "B", "Q2": "A, B"}),
        ([False, False], ["x", "enter", "y"], {"Q1": "x", "Q2": "y"}),
        ([False, False], ["4", "enter", "y"], {"Q1": "y", "Q2": "B"}),
    ],
)
def test_a_question_is_answered_by_number_or_in_words(desk, several, keys, answers):
    entry = desk.ask(*several)
    desk.press(*keys, "enter")
    assert entry.answer == Answer("allow", answers=answers)


def test_every_question_needs_an_answer(desk):
    entry = desk.ask(False, False)
    desk.press("enter", "1", "enter", "enter")
    assert entry.answer is None


def test_a_new_need_restarts_the_fade_and_an_answer_does_not(machine, desk):
    attention = Attention()
    first, _ = desk.add(), desk.add()
    assert attention.notice(desk.panel.view(), 0)
    desk.queue.withdraw(first)
    assert not attention.notice(desk.panel.view(), 12)
    assert [attention.strength(now) for now in (12, 24)] == [0.5, 0]
    assert attention.pulse(0.8) > attention.pulse(20) > attention.pulse(24.8) == 0
    ended_on_a_question(machine)
    desk.panel.refresh()
    attention.notice(desk.panel.view(), 30)
    assert attention.strength(30) == 1


def test_a_terminal_tells_a_held_key_by_its_pace():
    repeats = Repeats()
    held = [repeats.notice("enter", at) for at in (1, 1.66, 1.7, 1.74)]
    assert held == ["fresh", "doubtful", "held", "held"]
    assert repeats.notice("enter", 9) == "fresh"
    assert repeats.notice("escape", 9.01) == "fresh"
