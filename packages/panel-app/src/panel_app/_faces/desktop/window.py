"""The window: a popover by the icon, or an ordinary window where there is no tray."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QColor,
    QGuiApplication,
    QKeyEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QRegion,
    QScreen,
)
from PySide6.QtWidgets import QWidget

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.look import RADIUS, WIDTH
from panel_app._faces.desktop.page import Page
from panel_app._model.panel import Panel

_GAP = 6
_TITLE_BAR = 40


class Window(QWidget):
    closed = Signal()

    def __init__(self, panel: Panel, colours: Colours, anchor: Callable[[], QRect] | None) -> None:
        """`anchor` says where the icon is, and is None when there is no icon to come back by."""
        super().__init__(windowTitle="ClaudeNext")
        self._panel = panel
        self._anchor = anchor
        self._icon = QRect()
        # Wayland does not let a window place itself, so there it needs a title bar to move by.
        self._popover = anchor is not None and "wayland" not in QGuiApplication.platformName()
        if self._popover:
            flags = Qt.WindowType
            self.setWindowFlags(flags.Tool | flags.FramelessWindowHint | flags.WindowStaysOnTopHint)
            self.setAttribute(Qt.WidgetAttribute.WA_TranslucentBackground)
            self.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._set_page(colours)

    def recolour(self, colours: Colours) -> None:
        self.page.hide()
        self.page.deleteLater()
        self._set_page(colours)
        self.update()

    @property
    def is_open(self) -> bool:
        return self.isVisible() and not self.isMinimized()

    def open(self, *, take_keyboard: bool) -> None:
        if self._anchor and not self.isVisible():
            self._icon = self._anchor()
        if not self.is_open:
            self._panel.rewind()
        self.draw()
        if not self.isActiveWindow() and (entry := self.page.card.entry):
            self._panel.queue.mark_shown(entry)  # A key that is on its way was not meant for it.
        self.showNormal()
        self.raise_()
        if take_keyboard:
            self.activateWindow()

    def draw(self) -> None:
        area = self._screen().availableGeometry().adjusted(_GAP, _GAP, -_GAP, -_GAP)
        title_bar = 0 if self._popover else _TITLE_BAR
        height = self.page.draw(area.height() - title_bar)
        self.page.resize(WIDTH, height)
        self.setFixedSize(WIDTH, height)
        if self._popover:
            self._place(area)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self._popover:
                painter.fillRect(event.rect(), QColor(self._colours.window))
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(self._colours.line))
            painter.setBrush(QColor(self._colours.window))
            painter.drawPath(self._outline(0.5))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if self._anchor:
            self.hide()
        else:
            self.showMinimized()
        self.closed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.page.take_key(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Alt:
            self.page.hold_alt(False)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self.page.hold_alt(False)  # Alt+Tab takes the key's release elsewhere.

    def _set_page(self, colours: Colours) -> None:
        self._colours = colours
        self.page = Page(self._panel, colours, self.draw, self.close)
        self.page.setParent(self)
        self.page.show()
        self.draw()

    def _screen(self) -> QScreen:
        if not self._icon.isValid():
            return self.screen()
        return QGuiApplication.screenAt(self._icon.center()) or self.screen()

    def _place(self, area: QRect) -> None:
        """Move against the bar that holds the icon, or else into the top right corner."""
        icon = self._icon if self._icon.isValid() else QRect(area.topRight(), area.topRight())
        x = max(area.left(), min(icon.center().x() - WIDTH // 2, area.right() + 1 - WIDTH))
        at_the_foot = icon.center().y() > area.center().y()
        y = area.bottom() + 1 - self.height() if at_the_foot else area.top()
        self.move(x, y)
        if QGuiApplication.platformName() == "xcb":  # With no compositor the corners are black.
            self.setMask(QRegion(self._outline(0).toFillPolygon().toPolygon()))

    def _outline(self, inset: float) -> QPainterPath:
        path = QPainterPath()
        path.addRoundedRect(
            QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), RADIUS, RADIUS
        )
        return path
