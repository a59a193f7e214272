"""The card in focus, which can be answered."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll

from panel_app._faces.colours import Colours
from panel_app._faces.terminal import card_text
from panel_app._faces.terminal.widgets import Field, Plain
from panel_app._model import card_view
from panel_app._model.entry import Action, Entry
from panel_app._model.panel import Panel
from panel_app._model.view import View

_LEFT = (Action.DENY, Action.SKIP)
_RIGHT = (Action.ALLOW_FOR_SESSION, Action.ALWAYS_ALLOW, Action.CONFIRM, Action.ALLOW)
_LASTING = (Action.ALLOW_FOR_SESSION, Action.ALWAYS_ALLOW)
_COLUMNS_FOR_ONE_ROW = 79
"""In a narrower terminal the lasting answers get a row of their own, so that Allow stays."""


class FocusedCard(VerticalGroup):
    def __init__(
        self, panel: Panel, colours: Colours, take_key: Callable[[events.Key], bool]
    ) -> None:
        super().__init__()
        self._panel = panel
        self._colours = colours
        self.entry: Entry | None = None
        self._drawn: object = None
        self._has_keys = True
        self._heading = Plain()
        self._questions = Plain("gap")
        self._head = Plain("well gap")
        self._fold = Plain("well fold", self._unfold)
        self._tail = Plain("well")
        self._remarks = Plain("gap")
        self._footnote = Plain()
        self.field = Field(take_key)
        self._buttons = self._make_buttons(*_LEFT, *_RIGHT)
        self._second_row = self._make_buttons(*_LASTING)
        parts = self._questions, self._head, self._fold, self._tail, self._remarks
        self.content = VerticalScroll(*parts, can_focus=False, id="content")

    def _make_buttons(self, *actions: Action) -> dict[Action, Plain]:
        return {action: Plain("button", partial(self._answer, action)) for action in actions}

    @property
    def _is_narrow(self) -> bool:
        return self.app.size.width < _COLUMNS_FOR_ONE_ROW

    def compose(self) -> ComposeResult:
        left = [self._buttons[action] for action in _LEFT]
        right = [self._buttons[action] for action in _RIGHT]
        yield from (self._heading, self.content, self.field)
        yield HorizontalGroup(*left, Plain("stretch"), *right)
        yield HorizontalGroup(*self._second_row.values(), id="second-row")
        yield VerticalScroll(self._footnote, can_focus=False, id="footnote")

    def show_view(self, view: View, entry: Entry | None, rows: int) -> None:
        """Draw this card, whose content may take so many rows."""
        self.read_field()
        if self._is_narrow:
            rows = max(2, rows - 1)
        self.display = entry is not None
        self.content.styles.max_height = rows
        if entry is not self.entry:
            self._begin(entry)
        if entry:
            self._has_keys = view.card_has_keys
            self.set_class(not view.card_has_keys, "resting")
            self._heading.show(card_text.heading(entry, view.title_of(entry), self._colours))
            self._draw_content(entry, rows)
            self._draw_answers(entry)

    def read_field(self) -> None:
        """Tell the card what its field holds. Textual's word of a change comes too late."""
        if self.entry:
            self.entry.type(self.field.value)

    def write_field(self) -> None:
        message = self.entry.message if self.entry else ""
        if self.field.value != message:
            self.field.value = message
            self.field.cursor_position = len(message)

    def on_input_changed(self) -> None:
        self.read_field()
        if self.entry:
            self._draw_answers(self.entry)

    def on_click(self, event: events.Click) -> None:
        number = event.style.meta.get("option")
        if self.entry and isinstance(number, int):
            self.entry.pick(number)
            self.write_field()
        self._panel.select("")

    def _begin(self, entry: Entry | None) -> None:
        self.entry = entry
        self._drawn = None
        self.write_field()
        self.content.scroll_home(animate=False)
        if entry:
            self.field.placeholder = card_view.placeholder(entry)
            self.field.focus(scroll_visible=False)
            self._panel.queue.mark_shown(entry)
        else:
            self.field.blur()

    def _draw_content(self, entry: Entry, rows: int) -> None:
        state = entry.note, entry.unfolded, rows
        if state == self._drawn:
            return
        self._drawn = state
        card = entry.card
        folded = card.body.fold(entry.unfolded, rows - 2)
        head = folded.head if card.body.text else ()
        code = partial(card_text.code, colours=self._colours)
        self._head.show(code(head, caption=card.caption) if head or card.caption else None)
        self._fold.show(Text(f" Show {folded.hidden}  ^o") if folded.hidden else None)
        self._tail.show(code(folded.tail) if folded.tail else None)
        self._remarks.show(card_text.remarks(entry, self._colours))

    def _draw_answers(self, entry: Entry) -> None:
        """Draw the parts that change as the person types."""
        self._questions.show(card_text.questions(card_view.questions(entry), self._colours))
        self._footnote.show(card_text.footnote(entry, self._colours))
        offered = {button.action: button for button in card_view.buttons(entry)}
        below = {action: offered.pop(action, None) for action in _LASTING if self._is_narrow}
        self._draw_buttons(self._buttons, offered)
        self._draw_buttons(self._second_row, below)

    def _draw_buttons(
        self, slots: Mapping[Action, Plain], offered: Mapping[Action, card_view.Button | None]
    ) -> None:
        for action, made in slots.items():
            button = offered.get(action)
            if button and not self._has_keys:
                button = replace(button, key="", tone=None)
            made.show(card_text.button(button, self._colours) if button else None)
            for tone in ("accent", "bad"):
                made.set_class(button is not None and button.tone == tone, tone)

    def _answer(self, action: Action) -> None:
        self.read_field()
        if self.entry:
            self._panel.queue.answer(self.entry, action)

    def _unfold(self) -> None:
        if self.entry:
            self.entry.unfolded += 1
