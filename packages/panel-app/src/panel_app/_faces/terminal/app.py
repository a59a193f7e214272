"""The terminal face as a whole."""

import asyncio
import shlex
import signal
import sys
import time
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalGroup
from textual.message import Message
from textual.timer import Timer

from panel_app._faces.colours import Colours
from panel_app._faces.terminal import card_text, look
from panel_app._faces.terminal.card import FocusedCard
from panel_app._faces.terminal.keys import REPEAT_SECONDS, Repeats, key_label
from panel_app._faces.terminal.rows import Rows
from panel_app._faces.terminal.text import spread, tagged
from panel_app._faces.terminal.widgets import Plain
from panel_app._model.attention import Attention
from panel_app._model.entry import Entry
from panel_app._model.keys import answer_by_key, press
from panel_app._model.message import Message as Notification
from panel_app._model.panel import Panel
from panel_app._model.view import View, more_cards
from panel_app._start import CannotStart

_MOST_CLOSED = 2
_ROWS_AROUND_CONTENT = 14
"""The header, the foot, and what the card in focus has besides its content."""
_ROWS_FOR_BORDERS = 60
"""From this height, closed cards have room for borders."""
_ROWS_FOR_CARDS_AND_LIST = 40
"""Below this height, the cards make way while the list has the keys."""
_PAGE_STEPS = {"pageup": -1, "pagedown": 1}


class Changed(Message):
    """The panel has something new to draw."""


class TerminalPanel(App[None]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "quit", priority=True)]
    CSS = look.CSS

    def __init__(self, panel: Panel, colours: Colours) -> None:
        self._panel = panel
        self._colours = colours
        super().__init__()
        self.register_theme(look.make_theme(colours))
        self.theme = look.THEME
        self._attention = Attention()
        self._update_is_due = False
        self._repeats = Repeats()
        self._doubtful_key: Timer | None = None
        self._headline = Plain("stretch")
        self._arrows = [Plain("word", partial(panel.move_among_cards, step)) for step in (-1, 1)]
        self._pause = Plain("word", panel.queue.toggle_pause)
        self._before = [Plain("closed") for _ in range(_MOST_CLOSED)]
        self._card = FocusedCard(panel, colours, self._take_key)
        self._after = [Plain("closed") for _ in range(_MOST_CLOSED)]
        self._more = Plain("more")
        self._placard = Plain("placard")
        self._rows = Rows(panel, colours)
        self._notice = Plain()
        self._hints = Plain("stretch")
        self._settings = Plain("word", panel.toggle_settings)
        self._quit = Plain("word", self.exit)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return look.css_variables(self._colours)

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._headline, *self._arrows, self._pause, id="header")
        yield from (*self._before, self._card, *self._after, self._more, self._placard, self._rows)
        keys = HorizontalGroup(self._hints, self._settings, self._quit)
        yield VerticalGroup(self._notice, keys, id="foot")

    def on_mount(self) -> None:
        self._panel.on_change = self._ask_for_update
        self._panel.on_news = self._take_news
        self._ask_for_update()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    def on_resize(self) -> None:
        self._ask_for_update()

    def on_changed(self) -> None:
        self._update_is_due = False
        now = time.monotonic()
        new_card = self._attention.notice(self._panel.view(), now)
        if new_card and self._panel.surroundings.config.sound and self._attention.may_sound(now):
            self.bell()
        self._draw()

    def on_key(self, event: events.Key) -> None:
        """Take the keys while there is no field to take them first."""
        if not self._card.field.has_focus and self._take_key(event):
            event.stop()
            event.prevent_default()

    def _take_key(self, event: events.Key) -> bool:
        """False leaves the key to the card's field."""
        # A terminal sends Alt+Esc as two Escs, so a double tap must not write a rule.
        key = "escape" if event.key == "alt+escape" else event.key
        pace = self._repeats.notice(key, event.time)
        if self._doubtful_key:
            self._doubtful_key.stop()
        self._card.read_field()
        entry, view = self._card.entry, self._panel.view()
        if key in _PAGE_STEPS:
            area = self._card.content if view.card_has_keys else self._rows
            area.scroll_relative(y=area.size.height * _PAGE_STEPS[key], animate=False)
            return True
        if pace == "doubtful" and entry and view.card_has_keys and answer_by_key(entry, key):
            if self._panel.queue.has_been_seen(entry):
                act = partial(self._press, entry, key, repeated=False)
                self._doubtful_key = self.set_timer(REPEAT_SECONDS, act)
            return True
        return self._press(entry, key, repeated=pace == "held")

    def _press(self, entry: Entry | None, key: str, *, repeated: bool) -> bool:
        if not press(self._panel, entry, key, repeated=repeated):
            return False
        self._card.write_field()
        self._draw()
        return True

    def _take_news(self, news: Notification) -> None:
        """From any thread."""
        self.call_later(self._notify_terminal, news)

    def _notify_terminal(self, news: Notification) -> None:
        if self._driver:
            self._driver.write(news.for_terminal())

    def _ask_for_update(self) -> None:
        """From any thread. A burst of changes is drawn once."""
        if not self._update_is_due:
            self._update_is_due = True
            self.post_message(Changed())

    def _draw(self) -> None:
        view = self._panel.view()
        with self.batch_update():
            self._draw_header(view)
            self._draw_cards(view)
            self._draw_placard(view)
            self._rows.show_view(view)
            self._draw_foot(view)

    def _draw_header(self, view: View) -> None:
        colours, headline = self._colours, view.headline
        left = Text.assemble(
            ("✺ ", colours.tone(headline.tone)),
            (headline.title, "bold"),
            (f"  {headline.remark}", colours.faint),
        )
        self._headline.show(spread(left, Text(view.card_position, colours.faint)))
        for arrow, sign in zip(self._arrows, "↑↓", strict=True):
            arrow.show(Text(sign) if view.card_position else None)
        self._pause.show(self._word("Resume" if view.queue.paused else "Pause", "ctrl+p"))

    def _draw_cards(self, view: View) -> None:
        height, queue = self.size.height, view.queue
        has_borders = height >= _ROWS_FOR_BORDERS
        self.screen.set_class(not has_borders, "short")
        makes_way = height < _ROWS_FOR_CARDS_AND_LIST and not view.card_has_keys
        shown = queue.around_focus(_MOST_CLOSED + 1) if view.card else range(0)
        before = queue.entries[shown.start : min(queue.position, shown.stop)]
        after = queue.entries[queue.position + 1 : shown.stop]
        if makes_way:
            before, after = (), queue.entries[shown.start : shown.stop][:_MOST_CLOSED]
        self._draw_closed(self._before, before, view)
        self._draw_closed(self._after, after, view)
        closed = len(before) + len(after)
        rows_of_closed = closed * (3 if has_borders else 1)
        rows = max(2, height - _ROWS_AROUND_CONTENT - rows_of_closed)
        self._card.show_view(view, None if makes_way else view.card, rows)
        drawn = closed + (1 if self._card.entry else 0)
        more = len(queue.entries) - drawn if view.card else 0
        self._more.show(Text(more_cards(more)) if more else None)

    def _draw_closed(self, slots: Sequence[Plain], entries: Sequence[Entry], view: View) -> None:
        for slot, entry in zip_longest(slots, entries):
            if entry is None:
                slot.show(None)
            else:
                slot.show(card_text.closed_card(entry, view.title_of(entry), self._colours))
                slot.act = partial(self._panel.focus, entry)

    def _draw_placard(self, view: View) -> None:
        if not view.placard:
            self._placard.show(None)
            return
        title, detail = view.placard
        self._placard.show(Text.assemble((title, "bold"), (f"\n{detail}", self._colours.faint)))

    def _draw_foot(self, view: View) -> None:
        self._notice.show(tagged(view.notice, self._colours) if view.notice else None)
        hints = Text("  ").join(self._word(hint.does, hint.key) for hint in view.hints)
        self._hints.show(spread(hints))
        self._settings.show(self._word("settings", "ctrl+t"))
        self._quit.show(self._word("quit", "ctrl+q"))

    def _word(self, does: str, key: str) -> Text:
        """What a key does, and the key."""
        colours = self._colours
        return Text.assemble((does, colours.text), (f" {key_label(key)}", colours.faint))


def _command() -> str:
    """By its path, since the plugin's commands are on nobody's PATH at first."""
    return f"{sys.prefix}/bin/panel-app"


def run_terminal(panel: Panel, theme: str, demo: bool) -> None:
    if not (sys.stdin.isatty() or sys.stdout.isatty()):
        raise CannotStart(
            "the panel needs a display or a terminal, and has neither here. "
            f"In another terminal, run: {shlex.quote(_command())} --terminal"
        )
    app = TerminalPanel(panel, look.choose_colours(theme))
    app.run()
    panel.on_change = lambda: None
    panel.on_news = lambda _: None
    if app.return_code:
        sys.exit(app.return_code)
