"""What stands under the cards: a row for each session, and the latest answers."""

import time
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.buttons import Glyph
from panel_app._faces.desktop.controls import (
    NO_MARGINS,
    Clickable,
    Slot,
    button,
    column,
    fill,
    hairline,
    heading,
    restyle,
    row,
    scrolling_list,
)
from panel_app._faces.desktop.look import MARGIN, WIDTH, font
from panel_app._faces.desktop.text import Paragraph, Prose, Run, Strip
from panel_app._model.panel import Panel
from panel_app._model.sessions import Group, ReportLine, SessionLine
from panel_app._model.view import RecentLine, View

SELECTED = "selected"
"""The object name of the row that has the keys."""
_INDENT = 16
"""From a row's dot to its text."""
_REPORT_WIDTH = WIDTH - 2 * MARGIN - _INDENT - 56


class SessionList(Slot):
    """It keeps its rows and changes what they show: building fifty takes long enough to feel."""

    def __init__(self, panel: Panel, colours: Colours) -> None:
        super().__init__()
        self._colours = colours
        self._groups = {group: _Group(group, panel, colours) for group in Group}
        self._recent = Slot()
        self._drawn: object = None
        content = scrolling_list([*self._groups.values(), self._recent])
        self.show_state(None, lambda: content)

    def show_view(self, view: View, minute: int) -> None:
        """`minute` changes when the ages are to be drawn again."""
        state = view.sessions, view.cursor, view.report, view.recent, minute
        if state != self._drawn:
            self._drawn = state
            sessions = view.groups
            for group, made in self._groups.items():
                made.show_sessions(sessions.get(group, ()), view)
            self._recent.show_built(_recent_lines, view.recent, self._colours)
            self.measure()
        self.stretch()


class _Group(QFrame):
    """A heading, and the rows under it on one rounded ground."""

    def __init__(self, group: Group, panel: Panel, colours: Colours) -> None:
        super().__init__()
        self._new_row = partial(_SessionRow, panel, colours)
        self._rows: list[_SessionRow] = []
        ground = QFrame()
        ground.setObjectName("group")
        self._column = QVBoxLayout(ground)
        fill(self._column, [], 0, NO_MARGINS)
        fill(QVBoxLayout(self), [heading(group.value, colours), ground], 0, NO_MARGINS)

    def show_sessions(self, sessions: Sequence[SessionLine], view: View) -> None:
        self.setVisible(bool(sessions))
        while len(self._rows) < len(sessions):
            self._rows.append(self._new_row(has_line_above=bool(self._rows)))
            self._column.addWidget(self._rows[-1])
        for made, session in zip_longest(self._rows, sessions):
            made.show_session(session, view)


class _SessionRow(QFrame):
    def __init__(self, panel: Panel, colours: Colours, *, has_line_above: bool) -> None:
        super().__init__()
        self._panel = panel
        self._colours = colours
        self._id = ""
        self._title = Strip(22)
        self._words = Strip(17)
        self._evidence = Strip(19)
        self._opened: QWidget | None = None
        self._opened_state: object = None
        go = Glyph("terminal", "Go to its terminal. G", colours, lambda: panel.go_to(self._id))
        go.setFixedHeight(22)
        self._details = QVBoxLayout(details := QFrame())
        fill(self._details, [self._words, self._evidence], 0, (_INDENT, 0, 6, 0))
        self._frame = Clickable(lambda: panel.toggle_report(self._id), "row")
        fill(QVBoxLayout(self._frame), [row([self._title, go], 2), details], 0, (10, 2, 5, 5))
        parts = [hairline(), self._frame] if has_line_above else [self._frame]
        fill(QVBoxLayout(self), parts, 0, NO_MARGINS)

    def show_session(self, session: SessionLine | None, view: View) -> None:
        self.setVisible(session is not None)
        is_selected = session is not None and session.id == view.cursor.session
        restyle(self._frame, SELECTED if is_selected else "row")
        if session:
            self._id = session.id
            self._draw_title(session)
            self._draw_words(session)
            self._draw_evidence(session)
            self._draw_report(session, view.report if session.id == view.cursor.opened else None)

    def _draw_title(self, session: SessionLine) -> None:
        colours = self._colours
        dot = Run("●", colours.tone(session.status.tone), font(9), width=_INDENT - 7)
        title = Run(session.title, colours.text, font(13, 600))
        where_and_when = Run(session.where_and_when(time.time()), colours.faint, font(11))
        self._title.set([dot, title], [where_and_when])

    def _draw_words(self, session: SessionLine) -> None:
        colours = self._colours
        status = Run(session.status.text, colours.tone(session.status.tone), font(12, 600))
        self._words.set([status, Run(session.words, colours.faint, font(12))])
        self._words.setVisible(bool(status.text or session.words))

    def _draw_evidence(self, session: SessionLine) -> None:
        """Its receipt on the left, and its pull requests on the right."""
        colours = self._colours
        receipt = []
        if session.receipt:
            mark, words = session.receipt.mark_and_words
            receipt.append(Run(mark, colours.tone(session.receipt.tone), font(12, 700), width=9))
            receipt.append(Run(words, colours.text, font(12)))
        pulls = [
            Run(pull.text, colours.tone(pull.tone), font(11, 500), colours.hover)
            for pull in session.pulls
        ]
        self._evidence.set(receipt, pulls)
        self._evidence.setVisible(bool(receipt or pulls))

    def _draw_report(self, session: SessionLine, lines: Sequence[ReportLine] | None) -> None:
        """`lines` is None while the row is closed."""
        state = None if lines is None else (session.id, session.can_be_seen, lines)
        if state == self._opened_state:
            return
        self._opened_state = state
        if self._opened:
            self._opened.hide()
            self._opened.deleteLater()  # It may be in the middle of handling its own click.
            self._opened = None
        if lines is not None:
            self._opened = column([_report(lines, self._colours), _actions(session, self._panel)])
            self._details.addWidget(self._opened)
            self._opened.show()


def _report(lines: Sequence[ReportLine], colours: Colours) -> QWidget:
    """The labels stand in a column of their own."""
    metrics = QFontMetrics(font(12, 500))
    indent = max((metrics.horizontalAdvance(line.label) for line in lines), default=0) + 12
    parts = []
    for line in lines:
        label = Run(f"{line.label}\t", colours.faint, font(12, 500))
        text = Run(line.text, colours.tone(line.tone) if line.tone else colours.text, font(12))
        parts.append(Prose([Paragraph([label, text], hanging=indent, led=True)], _REPORT_WIDTH))
    return column([column(parts, 3, (10, 8, 10, 6), "well")], 0, (0, 6, 0, 6))


def _actions(session: SessionLine, panel: Panel) -> QWidget:
    buttons = [button("Go to terminal   G", partial(panel.go_to, session.id), "small")]
    if session.can_be_seen:
        buttons.append(button("Mark as seen   S", partial(panel.mark_seen, session.id), "small"))
    return row([*buttons, None], 6, (0, 0, 0, 3))


def _recent_lines(lines: Sequence[RecentLine], colours: Colours) -> QWidget | None:
    if not lines:
        return None
    return column([heading("Answered here", colours), *(_recent(line, colours) for line in lines)])


def _recent(line: RecentLine, colours: Colours) -> QWidget:
    left = [
        Run(line.answer.text, colours.tone(line.answer.tone), font(12, 500)),
        Run(line.summary, colours.text, font(11, mono=True), keeps_end=True),
    ]
    strip = Strip(20, left, [Run(line.where_and_when, colours.faint, font(11))])
    return row([strip], 0, (7, 0, 8, 0))
