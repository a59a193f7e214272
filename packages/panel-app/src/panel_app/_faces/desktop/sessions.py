"""What stands under the cards: a row for each session, and the latest answers."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QVBoxLayout, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.buttons import Glyph
from panel_app._faces.desktop.controls import (
    Clickable,
    button,
    column,
    fill,
    grouped,
    heading,
    row,
    scrolling_list,
)
from panel_app._faces.desktop.look import MARGIN, WIDTH, font
from panel_app._faces.desktop.text import Paragraph, Prose, Run, Strip
from panel_app._model.panel import Panel
from panel_app._model.sessions import ReportLine, SessionLine
from panel_app._model.view import RecentLine, View

SELECTED = "selected"
"""The object name of the row that has the keys."""
_INDENT = 16
"""From a row's dot to its text."""
_REPORT_WIDTH = WIDTH - 2 * MARGIN - _INDENT - 56


def session_list(view: View, panel: Panel, colours: Colours) -> QWidget | None:
    parts: list[QWidget] = []
    for group, sessions in view.groups.items():
        parts.append(heading(group.value, colours))
        parts.append(grouped([_session(session, view, panel, colours) for session in sessions]))
    if view.recent:
        parts.append(heading("Answered here", colours))
        parts += [_recent(line, colours) for line in view.recent]
    return scrolling_list(parts) if parts else None


def _session(session: SessionLine, view: View, panel: Panel, colours: Colours) -> QWidget:
    lines = list(_details(session, colours))
    if session.id == view.cursor.opened:
        lines += [_report(view.report, colours), _actions(session, panel)]
    parts = [_title(session, panel, colours), column(lines, 0, (_INDENT, 0, 6, 0))]
    name = SELECTED if session.id == view.cursor.session else "row"
    made = Clickable(partial(panel.toggle_report, session.id), name)
    fill(QVBoxLayout(made), parts, 0, (10, 2, 5, 5))
    return made


def _title(session: SessionLine, panel: Panel, colours: Colours) -> QWidget:
    dot = Run("●", colours.tone(session.status.tone), font(9), width=_INDENT - 7)
    title = Run(session.title, colours.text, font(13, 600))
    where_and_when = session.where_and_when(time.time())
    strip = Strip(22, [dot, title], [Run(where_and_when, colours.faint, font(11))])
    go = Glyph("terminal", "Go to its terminal. G", colours, partial(panel.go_to, session.id))
    go.setFixedHeight(22)
    return row([strip, go], 2)


def _details(session: SessionLine, colours: Colours) -> Iterator[QWidget]:
    """Its state with its words, and under those its receipt and pull requests."""
    status = Run(session.status.text, colours.tone(session.status.tone), font(12, 600))
    words = Run(session.words, colours.faint, font(12))
    if status.text or words.text:
        yield Strip(17, [status, words])
    receipt = []
    if session.receipt:
        mark, rest = session.receipt.mark_and_words
        receipt.append(Run(mark, colours.tone(session.receipt.tone), font(12, 700), width=9))
        receipt.append(Run(rest, colours.text, font(12)))
    pulls = [
        Run(pull.text, colours.tone(pull.tone), font(11, 500), colours.hover)
        for pull in session.pulls
    ]
    if receipt or pulls:
        yield Strip(19, receipt, pulls)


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


def _recent(line: RecentLine, colours: Colours) -> QWidget:
    left = [
        Run(line.answer.text, colours.tone(line.answer.tone), font(12, 500)),
        Run(line.summary, colours.text, font(11, mono=True), keeps_end=True),
    ]
    strip = Strip(20, left, [Run(line.where_and_when, colours.faint, font(11))])
    return row([strip], 0, (7, 0, 8, 0))
