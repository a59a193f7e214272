"""Everything inside the window, in one set of colours."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLayout, QSizePolicy, QVBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.below import SIDE, empty_notice, lists, problem_notice, scope_row
from panel_app._faces.desktop.cards import FocusedCard, closed_card
from panel_app._faces.desktop.controls import Glyph, Slot, Switch, button, column, fill, row
from panel_app._faces.desktop.icon import Spark
from panel_app._faces.desktop.keys import key_name
from panel_app._faces.desktop.look import COMMAND, MARGIN, WIDTH, font, style_sheet
from panel_app._faces.desktop.text import Run, Strip
from panel_app._model.keys import press
from panel_app._model.panel import Panel
from panel_app._model.queue import Entry, View
from panel_app._model.wording import SWITCHES, empty_text, headline

_RECENT = 3
_TALLEST_LISTS = 260
_TALLEST_RULES = 90


class Page(QFrame):
    def __init__(
        self,
        panel: Panel,
        colours: Colours,
        redraw: Callable[[], None],
        close: Callable[[], object],
    ) -> None:
        super().__init__()
        self._panel, self._colours, self._redraw, self._close = panel, colours, redraw, close
        self.setStyleSheet(style_sheet(colours))
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.card = FocusedCard(panel.queue, colours, redraw)
        self.card.message.installEventFilter(self)
        self.setFocusProxy(self.card.message)
        self._before, self._after, self._empty = Slot(), Slot(), Slot()
        self._problem, self._scope, self._lists = Slot(), Slot(), Slot()
        stack = [self._before, self.card, self._after, self._empty]
        parts = [self._header(), column(stack, 8, (MARGIN, 0, MARGIN, 0))]
        parts += [self._problem, self._scope, self._lists, self._foot()]
        fill(QVBoxLayout(self), parts, 0, (0, 0, 0, 0))

    def draw(self, tallest: int) -> int:
        """Bring it up to date, no taller than `tallest`, and return its height."""
        panel, colours = self._panel, self._colours
        view, around, problem = panel.queue.view(), panel.surroundings, panel.problem
        self._draw_header(view, len(around.in_terminal))
        room = 4 if tallest > 1100 else 3 if tallest > 760 else 2
        self._draw_cards(view, len(around.in_terminal), room)
        self._problem.show_state(
            problem, lambda: problem_notice(problem, colours) if problem else None
        )
        scope = around.scope
        self._scope.show_state(
            (scope, problem),
            lambda: scope_row(scope, colours, panel.toggle_scope) if scope else None,
        )
        recent = view.recent[:_RECENT]
        self._lists.show_state(
            (around.sessions, recent, around.minute),
            lambda: lists(around.sessions, recent, colours),
        )
        for key, switch in self._switches.items():
            switch.setChecked(getattr(around.config, SWITCHES[key][1]))
        return self._fit(tallest)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self.take_key(event)
        return False

    def take_key(self, event: QKeyEvent) -> bool:
        key, entry = key_name(event), self.card.entry
        if event.key() == Qt.Key.Key_Alt:
            self.hold_alt(True)
        elif press(self._panel.queue, entry, key, repeated=event.isAutoRepeat()):
            self._redraw()
        elif key in ("pageup", "pagedown"):
            bar = self.card.content.verticalScrollBar()
            bar.setValue(bar.value() + bar.pageStep() * (1 if key == "pagedown" else -1))
        elif key in ("ctrl+w", "escape"):
            self._close()
        elif key == "ctrl+q":
            QApplication.exit()
        else:
            return False
        return True

    def hold_alt(self, held: bool) -> None:
        if held != self.card.alt_held:
            self.card.alt_held = held
            self._redraw()

    def _header(self) -> QWidget:
        queue, colours = self._panel.queue, self._colours
        self._count = Strip(26)
        self._arrows = [
            Glyph("up", f"Previous card. {COMMAND}↑", colours, partial(queue.move, -1)),
            Glyph("down", f"Next card. {COMMAND}↓", colours, partial(queue.move, 1)),
        ]
        tip = f"While paused, Claude Code asks in its terminal. {COMMAND}P"
        self._pause = button(
            "Pause", lambda: queue.set_paused(not queue.view().paused), "quiet", tip
        )
        self._pause.setCheckable(True)
        close = Glyph("close", f"Close. Nothing is lost. {COMMAND}W", colours, self._close)
        title = row([Spark(20, colours.accent), self._count], 9, (0, 0, 4, 0))
        title.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        return row([title, *self._arrows, self._pause, close], 2, (SIDE, 11, MARGIN, 10))

    def _foot(self) -> QWidget:
        self._switches = {key: Switch(label, self._colours) for key, (label, _) in SWITCHES.items()}
        for key, switch in self._switches.items():
            switch.clicked.connect(partial(self._flip, key))
        line = column([], name="rule")
        line.setFixedHeight(1)
        leave = button("Quit", QApplication.exit, "quiet", f"{COMMAND}Q")
        foot = row([*self._switches.values(), None, leave], 14, (SIDE, 7, MARGIN, 8))
        return column([line, foot], 0, (0, 12, 0, 0))

    def _flip(self, key: str, _checked: bool = False) -> None:
        self._panel.set_switch(key, self._switches[key].isChecked())

    def _draw_header(self, view: View, in_terminal: int) -> None:
        colours, several = self._colours, len(view.entries) > 1
        count, remark = headline(len(view.entries), in_terminal, view.paused)
        position = f"{view.position + 1} of {len(view.entries)}" if several else ""
        self._count.set(
            [Run(count, colours.text, font(15, 600)), Run(remark, colours.faint, font(12))],
            [Run(position, colours.faint, font(12))],
        )
        for arrow in self._arrows:
            arrow.setEnabled(several)
        self._pause.setText("Resume" if view.paused else "Pause")
        self._pause.setChecked(view.paused)

    def _draw_cards(self, view: View, in_terminal: int, room: int) -> None:
        shown, at, entries = view.around_focus(room), view.position, view.entries
        before = entries[shown.start : at], shown.start
        after = entries[at + 1 : shown.stop], len(entries) - shown.stop
        self._before.show_state(before, lambda: self._closed(*before, "above"))
        self._after.show_state(after, lambda: self._closed(*after, "below"))
        if self.card.entry and not view.focused:
            self.window().setFocus()  # Or a switch would get it, and a stray key with it.
        self.card.setVisible(view.focused is not None)
        if view.focused:
            self.card.show_entry(view.focused)
        else:
            self.card.clear()
        empty = None if view.focused else empty_text(in_terminal, view.paused)
        self._empty.show_state(empty, lambda: empty and empty_notice(*empty, self._colours))

    def _closed(self, entries: Sequence[Entry], more: int, where: str) -> QWidget | None:
        focus = self._panel.queue.focus
        parts = [closed_card(entry, self._colours, partial(focus, entry)) for entry in entries]
        if more:
            count = Strip(14, [Run(f"{more} more {where}", self._colours.faint, font(12))])
            parts.insert(0 if where == "above" else len(parts), row([count], 0, (6, 0, 0, 0)))
        return column(parts, 8) if parts else None

    def _fit(self, tallest: int) -> int:
        """The buttons stay in reach: the lists give way first, and the card's content last."""
        self._lists.squeeze(self._lists.height(), _TALLEST_LISTS)
        self.card.rule.squeeze(self.card.rule.height(), _TALLEST_RULES)
        over = self._height() - tallest
        for slot, least in (
            (self._lists, 84),
            (self.card.content, 360),
            (self._after, 0),
            (self._before, 0),
            (self._lists, 0),
            (self.card.content, 40),
        ):
            if over > 0 and slot.isVisibleTo(self):
                over = slot.squeeze(over, least)
        return self._height()

    def _height(self) -> int:
        for layout in reversed(self.findChildren(QLayout)):
            layout.activate()
        return self.sizeHint().height()
