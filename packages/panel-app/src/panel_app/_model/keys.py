"""What each key does, in both faces. Keys have Textual's names, such as `ctrl+a`."""

from panel_app._model.card import Purpose
from panel_app._model.card_view import ANSWER_KEYS, key_for
from panel_app._model.entry import Action, Entry
from panel_app._model.panel import Panel
from panel_app._model.sessions import SessionLine
from panel_app._model.view import View

_STEPS = {"up": -1, "down": 1}
_CARD_STEPS = {"ctrl+up": -1, "ctrl+down": 1}
_SETTINGS_KEYS = ("ctrl+t", "ctrl+,")


def press(panel: Panel, entry: Entry | None, key: str, *, repeated: bool = False) -> bool:
    """Act on a key. False leaves it to the face and its text field.

    `entry` is the card that the face has drawn, which the queue may already have moved past.
    `repeated` says that the key is being held down.
    """
    view = panel.view()
    if key == "ctrl+p":
        panel.queue.toggle_pause()
    elif key in _SETTINGS_KEYS:
        panel.toggle_settings()
    elif view.settings:
        return _in_settings(panel, view, key)
    elif key == "ctrl+l":
        panel.toggle_list()
    elif key in _CARD_STEPS:
        panel.move_among_cards(_CARD_STEPS[key])
    elif view.cursor.session:
        return _on_session(panel, view.selected, key, repeated)
    elif entry:
        return _on_card(panel, entry, key, repeated)
    elif key in _STEPS:
        panel.step(_STEPS[key])
    else:
        return False
    return True


def answer_by_key(entry: Entry, key: str) -> Action | None:
    """The answer that this key gives on this card, if it gives one."""
    if key == "alt+escape" or (key == "alt+enter" and entry.denial):
        return Action.ALWAYS_DENY
    if key == ANSWER_KEYS[Action.DENY]:
        return Action.DENY
    return next((action for action in Action if key_for(entry, action) == key), None)


def _on_card(panel: Panel, entry: Entry, key: str, repeated: bool) -> bool:
    if entry.card.purpose == Purpose.QUESTIONS and _on_questions(entry, key):
        return True
    if key and (action := answer_by_key(entry, key)):
        if not repeated:  # A key that is held down answers one card.
            panel.queue.answer(entry, action)
    elif key == "ctrl+o":
        entry.unfolded += 1
    elif key == "ctrl+g":
        panel.go_to(entry.request.session_id)
    elif key in _STEPS:
        panel.step(_STEPS[key])
    else:
        return False
    return True


def _on_questions(entry: Entry, key: str) -> bool:
    if key in _STEPS:
        entry.take_typed()
        entry.choices.move(_STEPS[key])
    elif key == "space" and not entry.message:
        entry.pick(entry.choices.cursor)
    elif key == "enter" and not entry.can(Action.ALLOW):
        entry.take_typed()
        entry.choices.go_to_unanswered()
    else:
        return False
    return True


def _on_session(panel: Panel, session: SessionLine | None, key: str, repeated: bool) -> bool:
    """While a session is selected, no key reaches a card or its field."""
    if key in _STEPS:
        panel.step(_STEPS[key])
    elif repeated or session is None:
        pass
    elif key in ("enter", "space"):
        panel.toggle_report(session.id)
    elif key in ("g", "ctrl+g"):
        panel.go_to(session.id)
    elif key == "s":
        panel.mark_seen(session.id)
    elif key == "escape":
        panel.select("")
    return True


def _in_settings(panel: Panel, view: View, key: str) -> bool:
    if key in _STEPS:
        panel.step(_STEPS[key])
    elif key in ("space", "enter") and view.selected_switch:
        panel.flip(view.selected_switch)
    elif key == "escape":
        panel.toggle_settings()
    else:
        return False
    return True
