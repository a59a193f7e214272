"""Keys, focus and the guard, which both faces share."""

from pathlib import Path

import pytest

from panel_app._model.attention import Attention
from panel_app._model.card import make_card
from panel_app._model.keys import Repeats, press
from panel_app._model.queue import Entry, Queue
from panel_app._wire.messages import Answer, Request

RULES = {"allow_rules": ("Bash(make:*)",), "deny_rules": ("Bash(make:*)",)}


class Desk:
    def __init__(self):
        self.now = 0
        self.queue = Queue(lambda: None, lambda: self.now)

    def add(self, tool="Bash", given=None, **fields):
        request = Request(tool, given or {"command": "make"}, **fields)
        self.queue.add(entry := Entry(request, make_card(request, Path("/home"))))
        return entry

    def look(self, seconds=0.49):
        self.queue.mark_shown(self.queue.view().focused)
        self.now += seconds

    def press(self, *keys, **how):
        for key in keys:
            press(self.queue, self.queue.view().focused, key, **how)


@pytest.fixture
def desk():
    return Desk()


@pytest.mark.parametrize(
    ("typed", "key", "rules", "answer"),
    [
        ("", "enter", RULES, Answer("allow")),
        ("", "escape", RULES, Answer("deny")),
        ("no", "enter", RULES, Answer("deny", message="no")),
        ("", "ctrl+a", RULES, Answer("allow", remember=True)),
        ("no", "ctrl+a", RULES, None),
        ("", "ctrl+a", {}, None),
        ("", "ctrl+s", RULES, Answer("allow", for_session=True)),
        ("", "ctrl+k", RULES, Answer("pass")),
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
    assert (first.answer, second.answer) == (None, Answer("allow"))


def test_a_new_card_leaves_the_focus_and_the_guard_alone(desk):
    first = desk.add()
    desk.look()
    second = desk.add()
    desk.press("enter")
    assert (first.answer, second.answer) == (Answer("allow"), None)


def test_moving_goes_round_and_an_answer_moves_on(desk):
    entries = [desk.add() for _ in range(5)]
    desk.press("ctrl+up")
    assert list(desk.queue.view().around_focus(3)) == [2, 3, 4]
    desk.press("ctrl+down", "ctrl+down")
    desk.look()
    desk.press("escape")
    assert desk.queue.view().focused is entries[2]


def test_every_question_needs_an_answer(desk):
    options = [{"label": "A"}, {"label": "B"}]
    questions = [
        {"question": "One?", "options": options},
        {"question": "Some?", "options": options, "multiSelect": True},
    ]
    entry = desk.add("AskUserQuestion", {"questions": questions})
    desk.look()
    desk.press("1", "2", "enter")
    assert entry.answer is None
    desk.press("4", "up", "space", "enter")
    assert entry.answer.answers == {"One?": "B", "Some?": "A, B"}


def test_a_new_request_restarts_the_fade_and_an_answer_does_not(desk):
    attention, none = Attention(), frozenset()
    first, _ = desk.add(), desk.add()
    assert attention.notice(desk.queue.view(), none, 0)
    desk.queue.withdraw(first)
    assert not attention.notice(desk.queue.view(), none, 12)
    assert [attention.strength(now) for now in (12, 24)] == [0.5, 0]
    assert attention.pulse(0.8) > attention.pulse(20) > attention.pulse(24.8) == 0
    attention.notice(desk.queue.view(), frozenset({"in the terminal"}), 30)
    assert attention.strength(30) == 1


def test_a_terminal_tells_a_held_key_by_its_pace():
    repeats = Repeats()
    held = [repeats.notice("enter", 1 + n * 0.03) for n in range(100)]
    assert held == [False] + [True] * 99
    assert not repeats.notice("enter", 4.5)
    assert not repeats.notice("escape", 4.51)
