"""The card in focus, which can be answered, and the closed ones around it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QVBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.content import card_content, rule_text
from panel_app._faces.desktop.controls import Clickable, Slot, button, fill, row
from panel_app._faces.desktop.look import ALT, COMMAND, PADDING, font
from panel_app._faces.desktop.text import Run, Strip
from panel_app._model.queue import Action, Entry, Queue
from panel_app._model.wording import PLACEHOLDER, alarm


def _badges(entry: Entry, colours: Colours) -> list[Run]:
    return [
        Run(alarm(entry), colours.bad, font(11, 600), colours.removed),
        Run(entry.card.badge, colours.faint, font(11, 600), colours.hover),
    ]


def closed_card(entry: Entry, colours: Colours, focus: Callable[[], None]) -> QWidget:
    card, made = entry.card, Clickable(focus, "queued")
    title = [Run(card.title, colours.text, font(13, 600)), Run(card.place, colours.faint, font(12))]
    summary = Run(card.summary, colours.faint, font(12, mono=not card.questions))
    strips = [Strip(20, title, _badges(entry, colours)), Strip(18, [summary])]
    fill(QVBoxLayout(made), strips, 1, (PADDING + 1, 8, PADDING + 1, 8))
    return made


class FocusedCard(QFrame):
    def __init__(self, queue: Queue, colours: Colours, redraw: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("focused")
        self._queue, self._colours, self._redraw = queue, colours, redraw
        self.entry: Entry | None = None
        self.alt_held = False
        self._title, self._place = Strip(22), Strip(18)
        self.content, self.rule = Slot(), Slot()
        self.message = QLineEdit(placeholderText=PLACEHOLDER)
        self.message.setAccessibleName(PLACEHOLDER)
        self.message.setFont(font())
        self.message.textEdited.connect(self._typed)
        answers = {
            Action.DENY: ("Deny", "", f"Esc. {ALT}Esc or {ALT}D always denies."),
            Action.SKIP: ("Skip", "", f"Leave it to the terminal. {COMMAND}K"),
            Action.ALLOW_FOR_SESSION: ("This session", "", f"Allow until it ends. {COMMAND}S"),
            Action.ALWAYS_ALLOW: ("Always allow", "", f"{COMMAND}A"),
            Action.ALLOW: ("Allow", "primary", "Enter"),
        }
        self._buttons = {
            action: button(label, partial(self._clicked, action), name, tip)
            for action, (label, name, tip) in answers.items()
        }
        deny, skip, *allowing = self._buttons.values()
        layout = QVBoxLayout(self)
        fill(layout, [self._title, self._place], 0, (PADDING, 11, PADDING, 12))
        for part in (self.content, self.message, row([deny, skip, None, *allowing], 6)):
            layout.addSpacing(9)
            layout.addWidget(part)
        layout.addWidget(self.rule)

    def show_entry(self, entry: Entry) -> None:
        card, colours, choices = entry.card, self._colours, entry.choices
        if entry is not self.entry:
            self.entry = entry
            self._place.set([Run(card.whereabouts, colours.faint, font(12))])
            self.message.setText(entry.message)
            self.message.setFocus()
            self.content.verticalScrollBar().setValue(0)
            self._queue.mark_shown(entry)
        self._title.set([Run(card.title, colours.text, font(15, 600))], _badges(entry, colours))
        state = entry, entry.note, entry.unfolded, frozenset(choices.picked), choices.cursor
        self.content.show_state(
            state, lambda: card_content(entry, colours, self.unfold, self._pick)
        )
        never = self.alt_held and entry.can(Action.ALWAYS_DENY)
        self.rule.show_state((entry, never), partial(self._rule, entry, never))
        self._buttons[Action.DENY].setText("Always deny" if never else "Deny")
        self._buttons[Action.ALLOW].setText(card.allow_label)
        self._buttons[Action.ALLOW].setEnabled(entry.can(Action.ALLOW))
        for action in (Action.ALLOW_FOR_SESSION, Action.ALWAYS_ALLOW):
            self._buttons[action].setVisible(entry.can(action) and not never)
        self._show_what_enter_does(entry)

    def clear(self) -> None:
        """Let go of the last card, which may hold megabytes."""
        self.entry = None
        for slot in (self.content, self.rule):
            slot.show_state(None, lambda: None)

    def unfold(self) -> None:
        if self.entry:
            self.entry.unfolded += 1
            self._redraw()

    def _rule(self, entry: Entry, never: bool) -> QWidget | None:
        if not (never or entry.can(Action.ALWAYS_ALLOW)):
            return None
        lead, rules = (
            ("deny", entry.card.deny_rules) if never else ("allow", entry.card.allow_rules)
        )
        return row([rule_text(f"Always {lead} adds", rules, self._colours)], 0, (0, 9, 0, 0))

    def _clicked(self, action: Action) -> None:
        alt = QApplication.keyboardModifiers() & Qt.KeyboardModifier.AltModifier
        always = alt and action == Action.DENY
        if self.entry:
            self._queue.answer(self.entry, Action.ALWAYS_DENY if always else action)

    def _pick(self, number: int) -> None:
        if self.entry:
            self.entry.choices.pick(number)
            self._redraw()

    def _typed(self, text: str) -> None:
        if self.entry:
            self.entry.message = text
            self._show_what_enter_does(self.entry)

    def _show_what_enter_does(self, entry: Entry) -> None:
        for action in (Action.ALLOW, Action.DENY):
            made, name = self._buttons[action], "primary" if action == entry.on_enter else ""
            if made.objectName() != name:
                made.setObjectName(name)
                made.style().unpolish(made)
                made.style().polish(made)
                made.updateGeometry()
