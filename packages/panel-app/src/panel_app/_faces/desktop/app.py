"""The desktop face as a whole: the icon, the window, and when each calls for attention."""

import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import (
    QObject,
    QSocketNotifier,
    Qt,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from panel_app._faces.colours import DARK, LIGHT, Colours
from panel_app._faces.desktop import sound
from panel_app._faces.desktop.icon import draw_icon
from panel_app._faces.desktop.tray import IconState, MenuItem, StatusIcon, Tray
from panel_app._faces.desktop.window import Window
from panel_app._model.attention import Attention
from panel_app._model.panel import Panel
from panel_app._model.wording import SWITCHES, headline
from panel_app._start import FAILED

_FRAME_MS = 80
_PAUSED_DIM = 0.7


class Desktop(QObject):
    _changed = Signal()

    def __init__(self, panel: Panel, theme: str) -> None:
        super().__init__()
        self._panel, self._theme = panel, theme
        self._attention = Attention()
        self._summoned = panel.surroundings.summoned
        self._shown: IconState | None = None
        self._due = self._opened_itself = False
        self._icon = _status_icon(self._toggle, self._menu)
        self.has_icon = sys.platform == "darwin" or QSystemTrayIcon.isSystemTrayAvailable()
        self.window = Window(panel, self._colours(), self._icon.geometry if self.has_icon else None)
        self._frames = QTimer(self, interval=_FRAME_MS)
        self._frames.timeout.connect(self._draw_icon)
        self._changed.connect(self._update, Qt.ConnectionType.QueuedConnection)
        QApplication.styleHints().colorSchemeChanged.connect(self._recolour)
        panel.on_change = self._ask_for_update
        self._update()

    def open(self, *, take_keyboard: bool) -> None:
        if take_keyboard:
            self._icon.bring_forward()
        self.window.open(take_keyboard=take_keyboard)

    def _ask_for_update(self) -> None:
        """From any thread. A burst of changes is drawn once."""
        if not self._due:
            self._due = True
            self._changed.emit()

    def _update(self) -> None:
        panel, now = self._panel, time.monotonic()
        panel.refresh()
        self._due = False
        view, around = panel.queue.view(), panel.surroundings
        self.window.draw()
        if self._attention.notice(view, around.in_terminal, now):
            self._announce(now)
        if around.summoned != self._summoned:
            self._summoned = around.summoned
            self.open(take_keyboard=False)
        if self._opened_itself and not view.entries:
            self._opened_itself = False
            self.window.close()
        self._draw_icon()

    def _announce(self, now: float) -> None:
        config, window = self._panel.surroundings.config, self.window
        if config.sound and self._attention.may_sound(now):
            sound.play(self._panel.env.state_dir)
        if not config.auto_open_on_request:
            if not self.has_icon:
                QApplication.alert(window)
        elif not window.isActiveWindow():
            self._opened_itself |= not window.isVisible() or window.isMinimized()
            self.open(take_keyboard=config.focus_on_request)
            if entry := window.page.card.entry:
                self._panel.queue.mark_shown(entry)

    def _draw_icon(self) -> None:
        view, around, now = self._panel.queue.view(), self._panel.surroundings, time.monotonic()
        cards, in_terminal = len(view.entries), len(around.in_terminal)
        count, text = cards + in_terminal, headline(cards, in_terminal, view.paused)
        state = IconState(
            # A paused panel keeps its icon, since no request will come to bring it back.
            visible=bool(count) or view.paused or not around.config.hide_when_idle,
            count=count,
            dim=_PAUSED_DIM if view.paused else round(self._attention.pulse(now), 2),
            tip="ClaudeNext: " + ", ".join(filter(None, text)),
            dark=self._colours() is DARK,
        )
        if state != self._shown:
            self._shown = state
            self._icon.show_state(state)
            if not self.has_icon:
                self.window.setWindowTitle(f"ClaudeNext ({count})" if count else "ClaudeNext")
        if not self._attention.strength(now):
            self._frames.stop()
        elif not self._frames.isActive():
            self._frames.start()

    def _toggle(self) -> None:
        self._opened_itself = False
        if self.window.isVisible() and not self.window.isMinimized():
            self.window.close()
        else:
            self.open(take_keyboard=True)

    def _menu(self) -> list[MenuItem]:
        panel = self._panel
        paused, config = panel.queue.view().paused, panel.surroundings.config
        switches = [
            MenuItem(label, partial(panel.set_switch, key, not on), on)
            for key, (label, field) in SWITCHES.items()
            for on in (getattr(config, field),)
        ]
        return [
            MenuItem("Open the panel", partial(self.open, take_keyboard=True)),
            MenuItem("Pause", partial(panel.queue.set_paused, not paused), paused),
            *switches,
            MenuItem("Quit", QApplication.exit),
        ]

    def _colours(self) -> Colours:
        scheme = QApplication.styleHints().colorScheme()
        dark = self._theme == "dark" or (self._theme == "system" and scheme == Qt.ColorScheme.Dark)
        return DARK if dark else LIGHT

    def _recolour(self) -> None:
        self.window.recolour(self._colours())
        self._draw_icon()


def _status_icon(clicked: Callable[[], None], menu: Callable[[], list[MenuItem]]) -> StatusIcon:
    if QApplication.platformName() == "cocoa":
        from panel_app._faces.desktop.macos import StatusItem

        return StatusItem(clicked, menu)
    return Tray(clicked, menu)


def _instead_of_aborting(kind: QtMsgType, _context: object, message: str) -> None:
    """Qt aborts, with advice to reinstall, when it has no display or lacks a system library."""
    if kind != QtMsgType.QtFatalMsg:
        print(message, file=sys.stderr)
        return
    fix = "Check DISPLAY and any library named above, or run `panel-app --terminal`."
    print(f"Error: the desktop panel cannot open the display. {fix}", file=sys.stderr, flush=True)
    os._exit(FAILED)


def make_application() -> QApplication:
    qInstallMessageHandler(_instead_of_aborting)
    app = QApplication(["claudenext"])
    qInstallMessageHandler(None)
    app.setApplicationName("ClaudeNext")
    app.setStyle("Fusion")
    app.setQuitOnLastWindowClosed(False)
    app.setCursorFlashTime(0)  # A blinking caret would wake the program twice a second.
    app.setWindowIcon(QIcon(draw_icon(LIGHT.accent)))
    return app


def run_desktop(panel: Panel, theme: str, demo: bool) -> None:
    app = make_application()
    desktop = Desktop(panel, theme)
    if demo or not desktop.has_icon:
        desktop.open(take_keyboard=demo)
    if sys.stdout and sys.stdout.isatty():
        print("The panel is running. Ctrl+C here quits it.", flush=True)
    # Python runs a signal's handler only once Qt hands back control, so the signal wakes Qt.
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: app.exit())
        app.exec()
        signal.set_wakeup_fd(-1)
    panel.on_change = lambda: None
