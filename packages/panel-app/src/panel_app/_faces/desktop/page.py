"""Everything inside the window, in one set of colours."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLayout, QVBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.cards import FocusedCard, closed_card
from panel_app._faces.desktop.controls import Slot, column, fill, row, settle
from panel_app._faces.desktop.header import Header
from panel_app._faces.desktop.icon import Spark
from panel_app._faces.desktop.keys import key_label, key_name
from panel_app._faces.desktop.look import MARGIN, SIDE, WIDTH, font, style_sheet
from panel_app._faces.desktop.sessions import SELECTED, SessionList
from panel_app._faces.desktop.settings import settings_list
from panel_app._faces.desktop.text import Paragraph, Prose, Run, Strip
from panel_app._model.entry import Entry
from panel_app._model.keys import press
from panel_app._model.panel import Panel
from panel_app._model.tones import Tag
from panel_app._model.view import Hint, View, more_cards

_TALLEST_LIST = 900
_TALLEST_FOOTNOTE = 90
_SETTINGS_HINT = Hint("ctrl+,", "settings")
_MOST_HINTS = 4
_PAGE_STEPS = {"pageup": -1, "pagedown": 1}


class Page(QFrame):
    def __init__(
        self,
        panel: Panel,
        colours: Colours,
        redraw: Callable[[], None],
        close: Callable[[], object],
    ) -> None:
        super().__init__()
        self._panel = panel
        self._colours = colours
        self._redraw = redraw
        self._close = close
        self.setStyleSheet(style_sheet(colours))
        self.setFixedWidth(WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.card = FocusedCard(panel, colours, redraw)
        self.card.message.installEventFilter(self)
        self._header = Header(panel, colours, close)
        self._before = Slot()
        self._after = Slot()
        self._placard = Slot()
        self._sessions = SessionList(panel, colours)
        self._settings = Slot()
        self._notice = Slot()
        self._hints = Slot()
        self._followed: object = None
        stack = [self._before, self.card, self._after, self._placard]
        parts = [self._header, column(stack, 6, (MARGIN, 0, MARGIN, 0))]
        parts += [self._sessions, self._settings, self._notice, self._hints]
        fill(QVBoxLayout(self), parts, 0, (0, 0, 0, 4))
        self._layouts = self.findChildren(QLayout)
        """Those of the frame. What is later put in a slot does not bear on its height."""

    def draw(self, tallest: int) -> int:
        """Bring it up to date, no taller than `tallest`, and return its height."""
        view, colours = self._panel.view(), self._colours
        self._header.show_view(view)
        self._draw_cards(view, room=3 if tallest > 900 else 2)
        self._placard.show_built(_placard, view.placard, colours)
        self._draw_list(view)
        self._notice.show_built(_notice, view.notice, colours)
        hints = view.hints if view.settings else [*view.hints, _SETTINGS_HINT][:_MOST_HINTS]
        self._hints.show_built(_hints, hints, colours)
        if view.cursor != self._followed:
            self._followed = view.cursor
            # Not at once, since the rows move into place only when Qt is idle.
            QTimer.singleShot(0, self, partial(self._list.scroll_to, SELECTED))
        return self._fit(tallest)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self.take_key(event)
        if event.type() == QEvent.Type.MouseButtonPress:
            self._panel.select("")
        return False

    def take_key(self, event: QKeyEvent) -> bool:
        """False leaves the key to the message field."""
        key = key_name(event)
        if event.key() == Qt.Key.Key_Alt:
            self.hold_alt(True)
        elif key == "ctrl+q":
            QApplication.exit()
        elif key == "ctrl+w":
            self._close()
        elif key in _PAGE_STEPS:
            slot = self.card.content if self._panel.view().card_has_keys else self._list
            slot.scroll_pages(_PAGE_STEPS[key])
        elif press(self._panel, self.card.entry, key, repeated=event.isAutoRepeat()):
            self._redraw()
        elif key == "escape":
            self._close()
        else:
            return False
        return True

    def hold_alt(self, held: bool) -> None:
        if held != self.card.alt_held:
            self.card.alt_held = held
            self._redraw()

    def _draw_cards(self, view: View, room: int) -> None:
        if self.card.entry and not view.card:
            self.window().setFocus()  # Or a button would get it, and a stray key with it.
        self.card.show_view(view)
        self.setFocusProxy(self.card.message if view.card else None)  # type: ignore[arg-type]
        if not view.card:
            self._before.clear()
            self._after.clear()
            return
        queue = view.queue
        shown = queue.around_focus(room)
        before = queue.entries[shown.start : queue.position]
        after = queue.entries[queue.position + 1 : shown.stop]
        self._show_closed(self._before, view, before, 0)
        self._show_closed(self._after, view, after, len(queue.entries) - len(shown))

    def _show_closed(self, slot: Slot, view: View, entries: Sequence[Entry], more: int) -> None:
        titles = {entry: view.title_of(entry) for entry in entries}
        risks = [entry.high_risk for entry in entries]
        slot.show_state((titles, risks, more), partial(self._closed, titles, more))

    def _closed(self, titles: dict[Entry, str], more: int) -> QWidget | None:
        parts = [
            closed_card(entry, title, self._colours, partial(self._panel.focus, entry))
            for entry, title in titles.items()
        ]
        if more:
            count = Strip(14, [Run(more_cards(more), self._colours.faint, font(12))])
            parts.append(row([count], 0, (7, 0, 0, 0)))
        return column(parts, 6) if parts else None

    def _draw_list(self, view: View) -> None:
        self._sessions.setVisible(not view.settings)
        if view.settings:
            build = partial(settings_list, view, self._panel, self._colours)
            self._settings.show_state((view.settings, view.cursor), build)
        else:
            self._settings.clear()
            self._sessions.show_view(view, self._panel.surroundings.minute)

    @property
    def _list(self) -> Slot:
        """Whichever list is on show."""
        return self._settings if self._sessions.isHidden() else self._sessions

    def _fit(self, tallest: int) -> int:
        """Squeeze what scrolls, so that the buttons stay in reach, and return the height."""
        self._list.squeeze(self._list.height(), _TALLEST_LIST)
        self.card.footnote.squeeze(self.card.footnote.height(), _TALLEST_FOOTNOTE)
        least_heights_in_turn = (
            (self._list, 150),
            (self.card.content, 360),
            (self._after, 0),
            (self._before, 0),
            (self._list, 0),
            (self.card.content, 40),
        )
        over = self._height() - tallest
        for slot, least in least_heights_in_turn:
            if over > 0 and slot.isVisibleTo(self):
                over = slot.squeeze(over, least)
        return self._height()

    def _height(self) -> int:
        settle(self._layouts)
        return self.sizeHint().height()


def _placard(words: tuple[str, str] | None, colours: Colours) -> QWidget | None:
    if not words:
        return None
    title, detail = words
    lines = [
        Strip(20, [Run(title, colours.text, font(14, 600))]),
        Strip(18, [Run(detail, colours.faint, font(12))]),
    ]
    inner = row([Spark(30, colours.line), column(lines)], 14)
    return column([inner], 0, (18, 20, 14, 20), "placard")


def _notice(notice: Tag | None, colours: Colours) -> QWidget | None:
    if not notice:
        return None
    words = Run(notice.text, colours.tone(notice.tone), font(12, 500))
    return column([Prose([Paragraph([words])], WIDTH - 2 * SIDE)], 0, (SIDE, 6, SIDE, 6))


def _hints(hints: Sequence[Hint], colours: Colours) -> QWidget:
    runs = []
    for hint in hints:
        runs.append(Run(key_label(hint.key), colours.faint, font(10, 600), colours.hover))
        runs.append(Run(f"{hint.does}  ", colours.faint, font(11)))
    return row([Strip(22, runs)], 0, (MARGIN + 2, 10, MARGIN, 6))
