"""Small parts that the window is put together from."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.look import font

Margins = tuple[int, int, int, int]
_NONE: Margins = (0, 0, 0, 0)


def column(
    parts: Iterable[QWidget], spacing: int = 0, margins: Margins = _NONE, name: str = ""
) -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    fill(QVBoxLayout(frame), parts, spacing, margins)
    return frame


def row(parts: Iterable[QWidget | None], spacing: int = 0, margins: Margins = _NONE) -> QFrame:
    """`None` is the stretch."""
    frame = QFrame()
    fill(QHBoxLayout(frame), parts, spacing, margins)
    return frame


def fill(
    layout: QBoxLayout, parts: Iterable[QWidget | None], spacing: int, margins: Margins
) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part:
            layout.addWidget(part)
        else:
            layout.addStretch()


def button(label: str, act: Callable[[], object], name: str = "", tip: str = "") -> QPushButton:
    """For our own words only: a button reads `&`, and a tip reads HTML."""
    made = QPushButton(label)
    made.setObjectName(name)
    made.setToolTip(tip)
    made.setFont(font(13, 600) if name == "primary" else font(12 if name else 13, 500))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(True)  # Enter on a button that was tabbed to presses that button.
    made.clicked.connect(lambda: act())
    return made


class Clickable(QFrame):
    def __init__(self, act: Callable[[], object], name: str = "") -> None:
        super().__init__()
        self.setObjectName(name)
        self._act = act
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._act()


class Slot(QScrollArea):
    """Holds one widget, built afresh when what it shows changes. It scrolls when squeezed."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setObjectName("scrolled")
        self._state: object = self
        self._natural = 0

    def show_state(self, state: object, build: Callable[[], QWidget | None]) -> None:
        if state != self._state:
            self._state, position = state, self.verticalScrollBar().value()
            if old := self.takeWidget():
                old.setParent(self)
                old.deleteLater()  # It may be in the middle of handling its own click.
            self._natural = 0
            if content := build():
                self.setWidget(content)
                content.setAutoFillBackground(False)
                self._natural = content.sizeHint().expandedTo(content.minimumSize()).height()
                self.verticalScrollBar().setValue(position)
            self.setVisible(content is not None)
        self.setFixedHeight(self._natural)

    def squeeze(self, by: int, least: int) -> int:
        """Give up as much of `by` as leaves `least`, and return what is still to find."""
        given = max(0, min(by, self.height() - least))
        self.setFixedHeight(self.height() - given)
        return by - given


class Glyph(QPushButton):
    """A button with a drawn sign, so that it needs no font."""

    def __init__(self, sign: str, tip: str, colours: Colours, act: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("arrow")
        self.setToolTip(tip)
        self.setAccessibleName(tip)
        self._sign, self._colours = sign, colours
        self.setFixedSize(26, 26)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(lambda: act())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        strokes = {
            "up": [(-4, 2, 0, -2), (0, -2, 4, 2)],
            "down": [(-4, -2, 0, 2), (0, 2, 4, -2)],
            "close": [(-4, -4, 4, 4), (-4, 4, 4, -4)],
        }[self._sign]
        colour = QColor(self._colours.faint if self.isEnabled() else self._colours.line)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour, 1.6, c=Qt.PenCapStyle.RoundCap))
            painter.translate(13, 13)
            for x, y, to_x, to_y in strokes:
                painter.drawLine(QPointF(x, y), QPointF(to_x, to_y))


class Switch(QAbstractButton):
    def __init__(self, label: str, colours: Colours) -> None:
        super().__init__()
        self._colours = colours
        self.setText(label)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(33 + QFontMetrics(font(12)).horizontalAdvance(self.text()), 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, on, middle = self._colours, self.isChecked(), self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent if on else colours.line))
            painter.drawRoundedRect(QRectF(0, middle - 7, 24, 14), 7, 7)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QPointF(17 if on else 7, middle), 5, 5)
            painter.setPen(QColor(colours.accent if self.hasFocus() else colours.faint))
            painter.setFont(font(12))
            painter.drawText(31, round(middle + 4), self.text())
