"""The terminal face as a whole."""

import asyncio
import os
import signal
import sys
import time
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import HorizontalGroup, VerticalScroll
from textual.message import Message
from textual.theme import Theme

from panel_app._faces.colours import DARK, LIGHT, Colours
from panel_app._faces.terminal import text
from panel_app._faces.terminal.widgets import FocusedCard, Plain
from panel_app._model.attention import Attention
from panel_app._model.panel import Panel
from panel_app._model.queue import View
from panel_app._model.wording import empty_text, headline
from panel_app._scope import CHOICES
from panel_app._start import CannotStart

_MOST_CLOSED = 4
_RECENT = 3
_ROWS_AROUND_CONTENT = 13
"""The header, the foot, and what the card in focus has besides its content."""


class Changed(Message):
    pass


class TerminalPanel(App[None]):
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", priority=True),
        Binding("ctrl+p", "pause"),
        Binding("f7", "sound"),
        *(Binding(f"f{n}", f"scope({choice!r})") for n, choice in enumerate(CHOICES, 1)),
    ]
    CSS = """
    Screen { padding: 0 1; overflow: hidden hidden; }
    * { scrollbar-size-vertical: 1; scrollbar-color: $faint; scrollbar-background: $line; }
    #header { padding: 0 1; height: 1; }
    #foot { dock: bottom; padding: 0 1; }
    #below { height: 1fr; padding: 0 1; }
    FocusedCard { border: round $accent; padding: 0 1; }
    #content, #rules { height: auto; }
    #rules { max-height: 3; margin-top: 1; }
    .short #rules { margin-top: 0; }
    FocusedCard Input, FocusedCard Input:focus {
        margin: 1 0; padding: 0 1; background: $surface; background-tint: $surface 0%;
    }
    Input > .input--placeholder { color: $faint; }
    .closed { border: round $line; padding: 0 1; }
    .closed:hover { border: round $faint; }
    .short .closed, .short .closed:hover { border: none; padding: 0 2; }
    .empty { border: round $line; padding: 1 2; }
    .more { color: $faint; padding: 0 2; }
    .gap { margin-top: 1; }
    .well { background: $surface; }
    .fold { color: $accent; }
    .problem { color: $error; }
    .stretch { width: 1fr; }
    .word { width: auto; margin-left: 2; color: $faint; }
    .button { width: auto; padding: 0 1; margin-right: 1; background: $panel; }
    .button:last-child { margin-right: 0; }
    .button.primary { background: $accent; color: $on-accent; text-style: bold; }
    .chip { width: auto; padding: 0 1; margin-right: 1; color: $faint; background: $surface; }
    .chip.on { background: $marked; color: $foreground; }
    """

    def __init__(self, panel: Panel, colours: Colours) -> None:
        self._panel, self._colours = panel, colours
        super().__init__()
        self.register_theme(_theme(colours))
        self.theme = "claudenext"
        self._attention, self._due = Attention(), False
        self._card = FocusedCard(panel.queue, colours, self._draw)
        self._count, self._pause = Plain("stretch"), Plain("word", self.action_pause)
        self._arrows = [Plain("word", partial(panel.queue.move, step)) for step in (-1, 1)]
        self._before = [Plain("closed") for _ in range(_MOST_CLOSED)]
        self._after = [Plain("closed") for _ in range(_MOST_CLOSED)]
        self._more, self._empty = Plain("more"), Plain("empty")
        self._problem, self._scope, self._lists = Plain("problem"), Plain("gap"), Plain()
        self._chips = {name: Plain("chip", partial(self.action_scope, name)) for name in CHOICES}
        self._sound, self._quit = Plain("stretch", self.action_sound), Plain("word", self.exit)

    def get_theme_variable_defaults(self) -> dict[str, str]:
        c = self._colours
        return {"faint": c.faint, "line": c.line, "marked": c.marked, "on-accent": c.on_accent}

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._count, *self._arrows, self._pause, id="header")
        yield from (*self._before, self._card, *self._after, self._more, self._empty)
        below = self._problem, self._scope, HorizontalGroup(*self._chips.values()), self._lists
        yield VerticalScroll(*below, can_focus=False, id="below")
        yield HorizontalGroup(self._sound, self._quit, id="foot")

    def on_mount(self) -> None:
        self._panel.on_change = self._ask_for_update
        self._ask_for_update()
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)

    def on_resize(self) -> None:
        self._ask_for_update()

    def on_changed(self) -> None:
        panel, now = self._panel, time.monotonic()
        panel.refresh()
        self._due = False
        around = panel.surroundings
        new_card = self._attention.notice(panel.queue.view(), around.in_terminal, now)
        if new_card and around.config.sound and self._attention.may_sound(now):
            self.bell()
        self._draw()

    def action_pause(self) -> None:
        self._panel.queue.set_paused(not self._panel.queue.view().paused)

    def action_sound(self) -> None:
        self._panel.set_switch("sound", not self._panel.surroundings.config.sound)

    def action_scope(self, choice: str) -> None:
        if scope := self._panel.surroundings.scope:
            self._panel.toggle_scope(scope, choice)

    def _ask_for_update(self) -> None:
        """From any thread. A burst of changes is drawn once."""
        if not self._due:
            self._due = True
            self.post_message(Changed())

    def _draw(self) -> None:
        view = self._panel.queue.view()
        with self.batch_update():
            self._draw_header(view)
            self._draw_cards(view)
            self._draw_below(view)

    def _draw_header(self, view: View) -> None:
        c, cards = self._colours, len(view.entries)
        count, remark = headline(cards, len(self._panel.surroundings.in_terminal), view.paused)
        left = Text.assemble(("✺ ", c.accent), (count, "bold"), (f"  {remark}", c.faint))
        position = f"{view.position + 1} of {cards}" if cards > 1 else ""
        self._count.show(text.spread(left, Text(position, c.faint)))
        for arrow, sign in zip(self._arrows, "↑↓", strict=True):
            arrow.show(Text(sign) if cards > 1 else None)
        self._pause.show(Text.assemble(("Resume" if view.paused else "Pause", c.text), " ^p"))

    def _draw_cards(self, view: View) -> None:
        height, c = self.size.height, self._colours
        rows_each = 1 if height < 40 else 3
        self.screen.set_class(rows_each == 1, "short")
        shown = view.around_focus(3 if height < 52 else _MOST_CLOSED + 1)
        at, entries = view.position, view.entries
        sides = (
            (self._before, entries[shown.start : at]),
            (self._after, entries[at + 1 : shown.stop]),
        )
        for slots, closed in sides:
            for slot, entry in zip(slots, [*closed, *[None] * _MOST_CLOSED], strict=False):
                slot.show(text.closed_card(entry, c) if entry else None)
                slot.act = partial(self._panel.queue.focus, entry) if entry else None
        more = len(entries) - len(shown)
        self._more.show(Text(f"{more} more") if more else None)
        taken = _ROWS_AROUND_CONTENT + (rows_each > 1) + rows_each * max(0, len(shown) - 1)
        self._card.show_entry(view.focused, max(2, height - taken))
        title, detail = empty_text(len(self._panel.surroundings.in_terminal), view.paused)
        empty = Text.assemble((title, "bold"), (f"\n{detail}", c.faint))
        self._empty.show(None if view.focused else empty)

    def _draw_below(self, view: View) -> None:
        around, c = self._panel.surroundings, self._colours
        scope = around.scope
        self._problem.show(Text(self._panel.problem))
        self._scope.show(Text(f"Ask about in {scope.name}", f"bold {c.faint}") if scope else None)
        for number, (choice, chip) in enumerate(self._chips.items(), 1):
            chosen = scope is not None and choice in scope.chosen
            chip.show(Text.assemble(choice, (f" F{number}", c.faint)) if scope else None)
            chip.set_class(chosen, "on")
        self._lists.show(text.lists(around.sessions, view.recent[:_RECENT], c))
        sound = f"Sound {'on' if around.config.sound else 'off'}"
        self._sound.show(Text.assemble(sound, (" F7", c.faint)))
        self._quit.show(Text.assemble(("Quit", c.text), " ^q"))


def _theme(c: Colours) -> Theme:
    return Theme(
        "claudenext",
        primary=c.accent,
        accent=c.accent,
        error=c.bad,
        foreground=c.text,
        background=c.window,
        surface=c.card,
        panel=c.hover,
        dark=c is DARK,
    )


def run_terminal(panel: Panel, theme: str, demo: bool) -> None:
    if not (sys.stdin.isatty() or sys.stdout.isatty()):
        raise CannotStart("the panel needs a display or a terminal, and has neither here.")
    # The only word that a terminal gives of its colours unasked: 7 and 15 are white.
    on_white = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
    light = theme == "light" or (theme == "system" and on_white)
    app = TerminalPanel(panel, LIGHT if light else DARK)
    app.run()
    panel.on_change = lambda: None
    if app.return_code:
        sys.exit(app.return_code)
