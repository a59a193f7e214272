"""The icon: a spark of twelve spokes, which fills out around a count when something needs you."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPixmap,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from panel_app._faces.desktop.look import font
from panel_app._model.tones import Tone

_SPOKES = 12
_SIZE = 64
_RIM = 8
_MOST_COUNTED = 99
_DIGITS_SIZES = {1: 44, 2: 34, 3: 24}
"""The font's size by the length of the count."""
_AT_REST = "#6B6B6B"
_INKS: dict[Tone, str] = {
    "accent": "#CC5A1B",
    "bad": "#E02D2D",
    "warn": "#A87400",
    "busy": "#2B74E0",
}
"""No program is told the colour of a tray. These stand out from both black and white."""


def spark(size: float) -> QPainterPath:
    """The spokes, long and short in turn, centred in a square of this size."""
    whole = QPainterPath()
    for number in range(_SPOKES):
        reach, half_width = (0.41, 0.046) if number % 2 else (0.49, 0.054)
        tip = reach - half_width
        spoke = QPainterPath(QPointF(0.10, -0.022))
        spoke.lineTo(tip, -half_width)
        spoke.arcTo(tip - half_width, -half_width, 2 * half_width, 2 * half_width, 90, -180)
        spoke.lineTo(0.10, 0.022)
        spoke.closeSubpath()
        place = QTransform().translate(size / 2, size / 2).scale(size, size)
        whole.addPath(place.rotate(number * 360 / _SPOKES).map(spoke))
    return whole


def icon_ink(tone: Tone) -> str:
    return _INKS.get(tone, _AT_REST)


def draw_icon(colour: str, *, count: int = 0, dim: float = 0, solid: bool = False) -> QPixmap:
    """With no count it is the spark. `solid` gives that a ground, for a bar of any colour."""
    pixmap = QPixmap(_SIZE, _SIZE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1 - 0.6 * dim)
        painter.fillPath(_rosette(_SIZE) if count or solid else spark(_SIZE), QColor(colour))
        if count:
            _draw_count(painter, count)
        elif solid:
            painter.fillPath(spark(_SIZE - 2 * _RIM).translated(_RIM, _RIM), QColor("white"))
    return pixmap


def _rosette(size: float) -> QPainterPath:
    """A disc whose edge has a rounded point for each spoke."""
    points = []
    for degrees in range(0, 360, 2):
        angle = math.radians(degrees)
        radius = size * (0.465 + 0.035 * math.cos(_SPOKES * angle))
        points.append(QPointF(radius * math.cos(angle), radius * math.sin(angle)))
    path = QPainterPath()
    path.addPolygon(QPolygonF(points))
    return path.translated(size / 2, size / 2)


def _draw_count(painter: QPainter, count: int) -> None:
    text = str(count) if count <= _MOST_COUNTED else f"{_MOST_COUNTED}+"
    painter.setOpacity(1)
    painter.setPen(QColor("white"))
    painter.setFont(font(_DIGITS_SIZES[len(text)], 700))
    painter.drawText(QRectF(0, 0, _SIZE, _SIZE), Qt.AlignmentFlag.AlignCenter, text)


class Spark(QWidget):
    """The spark as a part of the window."""

    def __init__(self, size: int, colour: str) -> None:
        super().__init__()
        self._colour = colour
        self.setFixedSize(size, size)

    def recolour(self, colour: str) -> None:
        self._colour = colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(spark(self.width()), QColor(self._colour))
