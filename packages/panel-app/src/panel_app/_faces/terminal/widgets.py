"""The terminal face's controls, and the card in focus."""

from collections.abc import Callable
from functools import partial

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup, VerticalScroll
from textual.widgets import Input, Static

from panel_app._faces.colours import Colours
from panel_app._faces.terminal import text
from panel_app._model.keys import Repeats, press
from panel_app._model.queue import Action, Entry, Queue
from panel_app._model.wording import PLACEHOLDER

_BUTTONS = {
    Action.DENY: ("Deny", "esc"),
    Action.SKIP: ("Skip", "^k"),
    Action.ALLOW_FOR_SESSION: ("This session", "^s"),
    Action.ALWAYS_ALLOW: ("Always allow", "^a"),
    Action.ALLOW: ("Allow", "enter"),
}


class Plain(Static):
    """Shows Rich text, takes no room while it has none, and may be clicked."""

    ALLOW_SELECT = False

    def __init__(self, classes: str = "", act: Callable[[], object] | None = None) -> None:
        super().__init__(markup=False, classes=classes)
        self.act = act

    def show(self, content: RenderableType | None) -> None:
        self.display = bool(content)
        self.update(content or "")

    def on_click(self) -> None:
        if self.act:
            self.act()


class _Message(Input):
    """Keys are judged here, in the order typed: Enter must never overtake the text before it."""

    def __init__(self, take: Callable[[str, bool], bool]) -> None:
        super().__init__(placeholder=PLACEHOLDER, compact=True, select_on_focus=False)
        self._take = take
        self._repeats = Repeats()
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        repeated = self._repeats.notice(event.key, event.time)
        # A terminal sends Alt+Esc as two Escs, so a double tap must not write a rule.
        if self._take("escape" if event.key == "alt+escape" else event.key, repeated):
            event.stop()
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """Runs before Textual's own handler, which keeps only the first line."""
        event.text = " ".join(event.text.splitlines())


class FocusedCard(VerticalGroup):
    def __init__(self, queue: Queue, colours: Colours, redraw: Callable[[], None]) -> None:
        super().__init__()
        self._queue, self._colours, self._redraw = queue, colours, redraw
        self.entry: Entry | None = None
        self._drawn: object = None
        self._title, self._options, self._remarks = Plain(), Plain("gap"), Plain("gap")
        self._head, self._tail = Plain("well gap"), Plain("well")
        self._fold, self._rules = Plain("well fold", partial(self._take, "ctrl+o")), Plain()
        self._message = _Message(self._take)
        self._buttons = {a: Plain("button", partial(self._answer, a)) for a in _BUTTONS}
        body = self._options, self._head, self._fold, self._tail, self._remarks
        self.content = VerticalScroll(*body, can_focus=False, id="content")

    def compose(self) -> ComposeResult:
        deny, skip, *allowing = self._buttons.values()
        yield from (self._title, self.content, self._message)
        yield HorizontalGroup(deny, skip, Plain("stretch"), *allowing)
        yield VerticalScroll(self._rules, can_focus=False, id="rules")

    def show_entry(self, entry: Entry | None, rows: int) -> None:
        """`rows` is what its content may take."""
        self.display, self.content.styles.max_height = entry is not None, rows
        if entry is not self.entry:
            self.entry = entry
            self._message.value = entry.message if entry else ""
            self._message.cursor_position = len(self._message.value)
            self.content.scroll_home(animate=False)
            if entry:
                self._message.focus(scroll_visible=False)
                self._queue.mark_shown(entry)
        if entry:
            picks = frozenset(entry.choices.picked), entry.choices.cursor
            if (state := (entry, entry.note, entry.unfolded, picks, rows)) != self._drawn:
                self._drawn = state
                self._draw(entry, rows)
            self._draw_buttons(entry)

    def on_input_changed(self) -> None:
        if entry := self._typed():
            self._draw_buttons(entry)

    def on_click(self, event: events.Click) -> None:
        if self.entry and isinstance(number := event.style.meta.get("option"), int):
            self.entry.choices.pick(number)
            self._redraw()

    def _draw(self, entry: Entry, rows: int) -> None:
        card, colours = entry.card, self._colours
        folded = card.body.fold(entry.unfolded, rows - 2)
        head = folded.head if card.body.text else ()
        self._title.show(text.title(entry, colours))
        self._options.show(text.options(entry, colours))
        self._head.show(text.code(head, colours, card.caption) if head or card.caption else None)
        self._fold.show(Text(f" Show {folded.hidden}  ^o") if folded.hidden else None)
        self._tail.show(text.code(folded.tail, colours) if folded.tail else None)
        self._remarks.show(text.under_content(entry, colours))
        self._rules.show(text.rules(entry, colours))

    def _draw_buttons(self, entry: Entry) -> None:
        for action, made in self._buttons.items():
            label, key = _BUTTONS[action]
            label = entry.card.allow_label if action == Action.ALLOW else label
            primary = action == entry.on_enter and entry.can(action)
            key = "enter" if primary else "" if action == Action.ALLOW else key
            offered = entry.can(action) or action == Action.ALLOW
            hint = f" {key}" if key else "", "not bold" if primary else self._colours.faint
            made.show(Text.assemble(label, hint) if offered else None)
            made.set_class(primary, "primary")

    def _typed(self) -> Entry | None:
        if self.entry:
            self.entry.message = self._message.value
        return self.entry

    def _answer(self, action: Action) -> None:
        if entry := self._typed():
            self._queue.answer(entry, action)

    def _take(self, key: str, repeated: bool = False) -> bool:
        if key in ("pageup", "pagedown"):
            rows = self.content.size.height * (1 if key == "pagedown" else -1)
            self.content.scroll_relative(y=rows, animate=False)
        elif not press(self._queue, self._typed(), key, repeated=repeated):
            return False
        self._redraw()
        return True
