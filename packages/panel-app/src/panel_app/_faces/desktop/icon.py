"""The spark: twelve tapering spokes, long and short in turn."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QWidget

from panel_app._faces.colours import LIGHT
from panel_app._faces.desktop.look import font

SPOKES = 12


def spark(size: float) -> QPainterPath:
    """Centred in a square of this size."""
    whole = QPainterPath()
    for number in range(SPOKES):
        reach, half_width = (0.40, 0.038) if number % 2 else (0.49, 0.046)
        tip = reach - half_width
        spoke = QPainterPath(QPointF(0.10, -0.016))
        spoke.lineTo(tip, -half_width)
        spoke.arcTo(tip - half_width, -half_width, 2 * half_width, 2 * half_width, 90, -180)
        spoke.lineTo(0.10, 0.016)
        spoke.closeSubpath()
        place = QTransform().translate(size / 2, size / 2).scale(size, size)
        whole.addPath(place.rotate(number * 360 / SPOKES).map(spoke))
    return whole


def draw_icon(colour: str, *, count: int = 0, dim: float = 0, halo: str = "") -> QPixmap:
    """`halo` keeps it in sight on a bar whose colour was guessed wrongly."""
    size = 64
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1 - 0.75 * dim)
        if halo:
            painter.strokePath(spark(size), QPen(QColor(halo), 3))
        painter.fillPath(spark(size), QColor(colour))
        painter.setOpacity(1)
        if count:
            _draw_count(painter, str(count) if count < 100 else "99+", size)
    return pixmap


def _draw_count(painter: QPainter, text: str, size: int) -> None:
    width = 24 + 13 * len(text)
    badge = QRectF(size - width, size - 37, width, 37)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(LIGHT.accent))
    painter.drawRoundedRect(badge, 18.5, 18.5)
    painter.setPen(QColor("white"))
    painter.setFont(font(30, 700))
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)


class Spark(QWidget):
    def __init__(self, size: int, colour: str) -> None:
        super().__init__()
        self._colour = colour
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(spark(self.width()), QColor(self._colour))
