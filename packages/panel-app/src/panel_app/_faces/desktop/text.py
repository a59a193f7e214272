"""The two widgets that draw other people's text. Neither has any way to read markup."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from panel_app._faces.desktop.look import font

_GAP = 7
_PILL_PADDING = 7


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of text in one style."""

    text: str
    colour: str
    font: QFont = field(default_factory=font)
    behind: str = ""
    """In a `Strip` this makes it a pill."""
    keeps_end: bool = False
    """In a `Strip` that is too narrow it loses its middle, as a command should, and not its end."""
    width: int = 0
    """The room that it takes in a `Strip`, if that is not to depend on the font."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    runs: Sequence[Run]
    behind: str = ""
    hanging: int = 0
    """How far the rows after the first are indented."""
    led: bool = False
    """Its first tab goes to where the later rows start."""


class Prose(QWidget):
    """Text that wraps, in the middle of a word if it must, so that none is cut off."""

    def __init__(self, paragraphs: Sequence[Paragraph], width: int, inset: int = 0) -> None:
        super().__init__()
        self._document = document = QTextDocument(self)
        document.setUndoRedoEnabled(False)
        document.setDocumentMargin(0)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        option.setTabStopDistance(28)
        document.setDefaultTextOption(option)
        self._bands: list[tuple[int, str]] = []
        cursor = QTextCursor(document)
        cursor.beginEditBlock()
        for number, paragraph in enumerate(paragraphs):
            if number:
                cursor.insertBlock()
            _write(cursor, paragraph, inset)
            if paragraph.behind:
                self._bands.append((number, paragraph.behind))
        cursor.endEditBlock()
        document.setTextWidth(width)
        self.setFixedHeight(round(document.size().height()))
        self.setAccessibleName(document.toPlainText())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            layout = self._document.documentLayout()
            for number, colour in self._bands:
                block = layout.blockBoundingRect(self._document.findBlockByNumber(number))
                band = QRectF(0, block.top(), self.width(), block.height() + 2)
                painter.fillRect(band, QColor(colour))
            self._document.drawContents(painter, QRectF(event.rect()))


def _write(cursor: QTextCursor, paragraph: Paragraph, inset: int) -> None:
    block = QTextBlockFormat()
    block.setLeftMargin(inset + paragraph.hanging)
    block.setRightMargin(inset)
    block.setTextIndent(-paragraph.hanging)
    if paragraph.led:
        stop = QTextOption.Tab(paragraph.hanging, QTextOption.TabType.LeftTab)
        block.setTabPositions([stop])
    block.setLineHeight(2, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    cursor.setBlockFormat(block)
    for run in paragraph.runs:
        style = QTextCharFormat()
        style.setFont(run.font)
        style.setForeground(QColor(run.colour))
        if run.behind:
            style.setBackground(QColor(run.behind))
        cursor.insertText(run.text, style)


class Strip(QWidget):
    """One line. The runs on the right are drawn whole; those on the left give way with a `…`."""

    def __init__(self, height: int, left: Sequence[Run] = (), right: Sequence[Run] = ()) -> None:
        super().__init__()
        self.setFixedHeight(height)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._left: Sequence[Run] = []
        self._right: Sequence[Run] = []
        self.set(left, right)

    def set(self, left: Sequence[Run], right: Sequence[Run] = ()) -> None:
        left = [run for run in left if run.text]
        right = [run for run in right if run.text]
        if (left, right) == (self._left, self._right):
            return
        self._left, self._right = left, right
        self.setAccessibleName(" ".join(run.text for run in (*self._left, *self._right)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            start, end = 0.0, float(self.width())
            for run in reversed(self._right):
                end -= _width(run, run.text)
                self._draw(painter, run, run.text, end)
                end -= _GAP
            for run, room in zip(self._left, _shares(self._left, end), strict=True):
                text = _fitted(run, room)
                self._draw(painter, run, text, start)
                start += _width(run, text) + _GAP

    def _draw(self, painter: QPainter, run: Run, text: str, x: float) -> None:
        middle, metrics = self.height() / 2, QFontMetricsF(run.font)
        if run.behind and text:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(run.behind))
            painter.drawRoundedRect(QRectF(round(x), middle - 9, _width(run, text), 18), 6, 6)
            x += _PILL_PADDING
        painter.setPen(QColor(run.colour))
        painter.setFont(run.font)
        painter.drawText(round(x), round(middle + metrics.capHeight() / 2), text)


def _shares(runs: Sequence[Run], room: float) -> list[float]:
    """The width that each run may have. Short ones stay whole, and long ones share the rest."""
    shares = [_width(run, run.text) for run in runs]
    room -= _GAP * (len(runs) - 1)
    shortest_first = sorted(range(len(runs)), key=shares.__getitem__)
    for done, number in enumerate(shortest_first):
        shares[number] = min(shares[number], room / (len(runs) - done))
        room -= shares[number]
    return shares


def _fitted(run: Run, room: float) -> str:
    if _width(run, run.text) <= room:
        return run.text
    mode = Qt.TextElideMode.ElideMiddle if run.keeps_end else Qt.TextElideMode.ElideRight
    return QFontMetricsF(run.font).elidedText(run.text, mode, room - _width(run, ""))


def _width(run: Run, text: str) -> float:
    padding = 2 * _PILL_PADDING if run.behind else 0
    return run.width or QFontMetricsF(run.font).horizontalAdvance(text) + padding
