"""The card in focus, which can be answered, and the closed ones around it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QVBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.buttons import AnswerButton, Glyph
from panel_app._faces.desktop.content import card_content, caution_text, rule_text
from panel_app._faces.desktop.controls import Clickable, Slot, fill, restyle, row
from panel_app._faces.desktop.keys import key_label
from panel_app._faces.desktop.look import PADDING, font
from panel_app._faces.desktop.text import Run, Strip
from panel_app._model import card_view
from panel_app._model.card import Purpose
from panel_app._model.entry import Action, Entry
from panel_app._model.panel import Panel
from panel_app._model.view import View

_LEFT = (Action.DENY, Action.ALWAYS_DENY, Action.SKIP)
_RIGHT = (Action.ALLOW_FOR_SESSION, Action.ALWAYS_ALLOW, Action.CONFIRM, Action.ALLOW)
"""Confirm appears beside Allow and not in its place, so that a double click cannot reach it."""


def closed_card(entry: Entry, title: str, colours: Colours, focus: Callable[[], None]) -> QWidget:
    """A card that waits its turn. `title` is its session's."""
    card = entry.card
    heading = [
        Run(card.title, colours.text, font(13, 600)),
        Run(title or card.place.folder, colours.faint, font(12)),
    ]
    is_code = card.purpose == Purpose.PERMISSION
    summary = Run(card.summary, colours.faint, font(12, mono=is_code), keeps_end=is_code)
    strips = [Strip(20, heading, _badges(entry, colours)), Strip(18, [summary])]
    made = Clickable(focus, "queued")
    fill(QVBoxLayout(made), strips, 1, (PADDING + 1, 7, PADDING + 1, 7))
    return made


def _badges(entry: Entry, colours: Colours) -> list[Run]:
    badges = [Run(card_view.alarm(entry), colours.bad, font(11, 600), colours.removed)]
    if entry.card.purpose == Purpose.PERMISSION:
        badges.append(Run(entry.card.badge, colours.faint, font(11, 600), colours.hover))
    return badges


class FocusedCard(QFrame):
    def __init__(self, panel: Panel, colours: Colours, redraw: Callable[[], None]) -> None:
        super().__init__()
        self._panel = panel
        self._colours = colours
        self._redraw = redraw
        self.entry: Entry | None = None
        self.alt_held = False
        self._title = Strip(22)
        self._place = Strip(18)
        self.content = Slot()
        self.footnote = Slot()
        self.message = QLineEdit()
        self.message.setFont(font())
        self.message.textEdited.connect(self._typed)
        self._buttons = {
            action: AnswerButton(colours, partial(self._clicked, action))
            for action in (*_LEFT, *_RIGHT)
        }
        self._buttons[Action.SKIP].setToolTip("Leave it to the terminal.")
        self._buttons[Action.DENY].setToolTip(f"{key_label('alt+d')} always denies.")
        self._lay_out()

    def show_view(self, view: View) -> None:
        entry = view.card
        self.setVisible(entry is not None)
        if entry is None:
            self._clear()
            return
        if entry is not self.entry:
            self._begin(entry)
        if self.message.text() != entry.message:
            self.message.setText(entry.message)
        self.message.setReadOnly(not view.card_has_keys)
        restyle(self, "focused" if view.card_has_keys else "resting")
        restyle(self.message, "denying" if entry.denial else "")
        self._draw_heading(entry, view.title_of(entry))
        state = entry, entry.note, entry.unfolded, card_view.questions(entry)
        build = partial(card_content, entry, self._colours, self._unfold, self._pick)
        self.content.show_state(state, build)
        self._draw_buttons(entry, view.card_has_keys)
        self._draw_footnote(entry)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._panel.select("")

    def _lay_out(self) -> None:
        tip = f"Go to its terminal. {key_label('ctrl+g')}"
        heading = row([self._title, Glyph("terminal", tip, self._colours, self._go)], 4)
        left = [self._buttons[action] for action in _LEFT]
        right = [self._buttons[action] for action in _RIGHT]
        layout = QVBoxLayout(self)
        fill(layout, [heading, self._place], 0, (PADDING, 8, PADDING, 11))
        for part in (self.content, self.message, row([*left, None, *right], 6)):
            layout.addSpacing(8)
            layout.addWidget(part)
        layout.addWidget(self.footnote)

    def _begin(self, entry: Entry) -> None:
        self.entry = entry
        self.message.setPlaceholderText(card_view.placeholder(entry))
        self.message.setAccessibleName(card_view.placeholder(entry))
        self.message.setFocus()
        self.content.verticalScrollBar().setValue(0)
        self._panel.queue.mark_shown(entry)

    def _clear(self) -> None:
        """Let go of the last card, which may hold megabytes."""
        self.entry = None
        self.content.clear()
        self.footnote.clear()

    def _draw_heading(self, entry: Entry, session_title: str) -> None:
        colours = self._colours
        title = Run(entry.card.title, colours.text, font(15, 600))
        self._title.set([title], _badges(entry, colours))
        self._place.set(
            [
                Run(session_title, colours.text, font(12, 500)),
                Run(entry.card.whereabouts, colours.faint, font(12)),
            ]
        )

    def _draw_buttons(self, entry: Entry, has_keys: bool) -> None:
        offered = card_view.buttons(entry, always_deny=self.alt_held)
        if not has_keys:
            offered = [replace(button, key="", tone=None) for button in offered]
        by_action = {button.action: button for button in offered}
        for action, made in self._buttons.items():
            if made.hasFocus() and not entry.can(action):
                self.message.setFocus()  # Qt would pass it to the next button, and Enter with it.
            made.show_button(by_action.get(action))

    def _draw_footnote(self, entry: Entry) -> None:
        card, colours = entry.card, self._colours
        if self.alt_held and entry.can(Action.ALWAYS_DENY):
            self.footnote.show_built(rule_text, "Always deny adds", card.deny_rules, colours)
        elif caution := card_view.caution(entry):
            self.footnote.show_built(caution_text, caution, colours)
        elif entry.can(Action.ALWAYS_ALLOW):
            self.footnote.show_built(rule_text, "Always allow adds", card.allow_rules, colours)
        else:
            self.footnote.clear()

    def _clicked(self, action: Action) -> None:
        alt = QApplication.keyboardModifiers() & Qt.KeyboardModifier.AltModifier
        if alt and action == Action.DENY:
            action = Action.ALWAYS_DENY
        if self.entry:
            self._panel.queue.answer(self.entry, action)
            self._panel.select("")

    def _go(self) -> None:
        if self.entry:
            self._panel.go_to(self.entry.request.session_id)

    def _unfold(self) -> None:
        if self.entry:
            self.entry.unfolded += 1
            self._redraw()

    def _pick(self, number: int) -> None:
        if self.entry:
            self.entry.pick(number)
            self._panel.select("")

    def _typed(self, text: str) -> None:
        if self.entry:
            self.entry.type(text)
            self._redraw()
