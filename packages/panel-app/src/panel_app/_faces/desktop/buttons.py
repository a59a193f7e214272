"""The buttons and switches that we draw ourselves."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.keys import key_label
from panel_app._faces.desktop.look import font
from panel_app._model.card_view import Button

Sign = Literal["up", "down", "close", "settings", "terminal"]

_STROKES: dict[Sign, list[tuple[float, float, float, float]]] = {
    "up": [(-4, 2, 0, -2), (0, -2, 4, 2)],
    "down": [(-4, -2, 0, 2), (0, 2, 4, -2)],
    "close": [(-4, -4, 4, 4), (-4, 4, 4, -4)],
    "settings": [(-6, -3.5, 6, -3.5), (-6, 3.5, 6, 3.5), (-2, -6, -2, -1), (2, 1, 2, 6)],
    "terminal": [(-5, -3.5, -1.5, 0), (-1.5, 0, -5, 3.5), (1, 4, 5.5, 4)],
}
"""Each sign's lines, from one point to another around its centre."""
_GLYPH_SIZE = 26
_ANSWER_HEIGHT = 42
_ANSWER_PADDING = 13
_LEAST_PADDING = 4
"""Five buttons in a wide font do not fit a card with more."""
_USUAL_WIDTH = 62


class Glyph(QPushButton):
    """A button with a drawn sign, so that it needs no font."""

    def __init__(self, sign: Sign, tip: str, colours: Colours, act: Callable[[], object]) -> None:
        super().__init__()
        self._sign = sign
        self._colours = colours
        self.setObjectName("glyph")
        self.setToolTip(tip)
        self.setAccessibleName(tip)
        self.setFixedSize(_GLYPH_SIZE, _GLYPH_SIZE)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clicked.connect(lambda: act())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(self._colours.faint), 1.6, c=Qt.PenCapStyle.RoundCap))
            painter.translate(self.width() / 2, self.height() / 2)
            for x, y, to_x, to_y in _STROKES[self._sign]:
                painter.drawLine(QPointF(x, y), QPointF(to_x, to_y))


class AnswerButton(QPushButton):
    """One of a card's buttons: its label, and under that its key."""

    def __init__(self, colours: Colours, act: Callable[[], object]) -> None:
        super().__init__()
        self._colours = colours
        self._shown: Button | None = None
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAutoDefault(True)  # Enter on a button that was tabbed to presses that button.
        self.clicked.connect(lambda: act())

    def show_button(self, shown: Button | None) -> None:
        self._shown = shown
        self.setVisible(shown is not None)
        if shown:
            self.setEnabled(shown.enabled)
            self.setAccessibleName(f"{shown.label} {key_label(shown.key)}".strip())
            width = QFontMetrics(font(13, 600)).horizontalAdvance(shown.label)
            self.setMinimumSize(width + 2 * _LEAST_PADDING, _ANSWER_HEIGHT)
            self.setMaximumSize(max(width + 2 * _ANSWER_PADDING, _USUAL_WIDTH), _ANSWER_HEIGHT)
            self.update()

    def sizeHint(self) -> QSize:
        return self.maximumSize() if self._shown else super().sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (shown := self._shown):
            return
        behind, ink, key_ink = self._inks(shown)
        is_pointed_at = shown.enabled and (self.underMouse() or self.hasFocus())
        edge = behind if shown.tone else self._colours.line
        key = key_label(shown.key) if shown.enabled else ""
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self._colours.text if is_pointed_at else edge))
            painter.setBrush(QColor(behind))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            self._write(painter, shown.label, ink, 13, top=5 if key else 12)
            self._write(painter, key, key_ink, 10, top=21)

    def _inks(self, shown: Button) -> tuple[str, str, str]:
        """The colours of the background, the label and the key."""
        colours = self._colours
        if shown.tone:
            return colours.tone(shown.tone), colours.on_accent, colours.on_accent
        if not shown.enabled:
            return colours.card, colours.handle, colours.handle
        return colours.card, colours.text, colours.faint

    def _write(self, painter: QPainter, text: str, ink: str, size: int, top: int) -> None:
        painter.setPen(QColor(ink))
        painter.setFont(font(size, 600 if size > 11 else 500))
        painter.drawText(QRectF(0, top, self.width(), 18), Qt.AlignmentFlag.AlignCenter, text)


class Toggle(QWidget):
    """The picture of a switch. The row around it takes the click."""

    def __init__(self, on: bool, colours: Colours) -> None:
        super().__init__()
        self._on = on
        self._colours = colours
        self.setFixedSize(28, 16)
        self.setAccessibleName("on" if on else "off")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._colours.accent if self._on else self._colours.handle))
            painter.drawRoundedRect(QRectF(self.rect()), 8, 8)
            painter.setBrush(QColor("white"))
            painter.drawEllipse(QPointF(20 if self._on else 8, 8), 6, 6)
