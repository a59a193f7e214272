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
from panel_app._faces.desktop.tray import IconState, MenuItem, StatusIcon, Tray, notify_without_tray
from panel_app._faces.desktop.window import Window
from panel_app._model.attention import Attention
from panel_app._model.message import Message
from panel_app._model.panel import Panel
from panel_app._model.settings import attention_switches
from panel_app._start import FAILED, report_ready

_FRAME_MS = 80
_PAUSED_DIM = 0.7
_MS_BETWEEN_LOOKS_FOR_TRAY = 2000
_LEAVE_THE_KEYBOARD = {
    "QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM": "1",
    "QT_MAC_SET_RAISE_PROCESS": "0",
}
"""On macOS, Qt otherwise takes the keyboard when it starts and whenever a window is raised.

An Enter that was meant for a terminal could then approve a card.
"""


class Desktop(QObject):
    """Keeps the icon and the window in step with the panel."""

    _changed = Signal()
    _left = Signal()
    _news = Signal(Message)

    def __init__(self, panel: Panel, theme: str) -> None:
        super().__init__()
        self._panel = panel
        self._theme = theme
        self._attention = Attention()
        self._summoned = panel.surroundings.summoned
        self._shown: IconState | None = None
        self._update_is_due = False
        self._opened_itself = False
        self.icon = _status_icon(self._toggle, self._menu) if _has_tray() else None
        self.window = self._make_window()
        self._frames = QTimer(self, interval=_FRAME_MS)
        self._frames.timeout.connect(self._draw_icon)
        self._tray_watch = QTimer(self, interval=_MS_BETWEEN_LOOKS_FOR_TRAY)
        self._tray_watch.timeout.connect(self._look_for_tray)
        if not self.icon:
            self._tray_watch.start()
        self._changed.connect(self._update, Qt.ConnectionType.QueuedConnection)
        self._left.connect(self._make_way, Qt.ConnectionType.QueuedConnection)
        self._news.connect(self._show_news, Qt.ConnectionType.QueuedConnection)
        QApplication.styleHints().colorSchemeChanged.connect(self._recolour)
        panel.on_change = self._ask_for_update
        panel.on_leave = self._left.emit
        panel.on_news = self._news.emit
        self._update()

    def open(self, *, take_keyboard: bool) -> None:
        if take_keyboard and self.icon:
            self.icon.bring_forward()
        self.window.open(take_keyboard=take_keyboard)

    def _make_window(self) -> Window:
        if not self.icon:
            return Window(self._panel, self._colours(), None)
        window = Window(self._panel, self._colours(), self.icon.geometry)
        window.closed.connect(self.icon.step_back)
        return window

    def _look_for_tray(self) -> None:
        """Move into a tray that has come late, as one often does at login."""
        if not _has_tray():
            return
        self._tray_watch.stop()
        self.window.hide()
        self.window.deleteLater()
        self.icon = _status_icon(self._toggle, self._menu)
        self.window = self._make_window()
        self._shown = None
        self._draw_icon()

    def _ask_for_update(self) -> None:
        """From any thread. A burst of changes is drawn once."""
        if not self._update_is_due:
            self._update_is_due = True
            self._changed.emit()

    def _update(self) -> None:
        self._update_is_due = False
        view, now = self._panel.view(), time.monotonic()
        if self.window.isVisible():
            self.window.draw()
        if self._attention.notice(view, now):
            self._announce_card(now)
        summoned = self._panel.surroundings.summoned
        if summoned != self._summoned:
            self._summoned = summoned
            self.open(take_keyboard=False)
        if self._opened_itself and not view.queue.entries:
            self._opened_itself = False
            self.window.close()
        self._draw_icon()

    def _announce_card(self, now: float) -> None:
        config = self._panel.surroundings.config
        if config.sound and self._attention.may_sound(now):
            sound.play(self._panel.env.state_dir)
        if self.window.isActiveWindow():
            return
        if config.auto_open_on_request:
            self._opened_itself = self._opened_itself or not self.window.is_open
            self.open(take_keyboard=config.focus_on_request)
        elif not self.icon:
            QApplication.alert(self.window)

    def _show_news(self, news: Message) -> None:
        """A click on it goes to the session, or opens the panel when it is about several."""
        if self.window.isActiveWindow():
            return
        if not self.icon:
            QApplication.alert(self.window)
            notify_without_tray(news)
        elif news.session_id:
            self.icon.show_message(news, partial(self._panel.go_to, news.session_id))
        else:
            self.icon.show_message(news, partial(self.open, take_keyboard=True))

    def _make_way(self) -> None:
        """A terminal has been brought up, and the popover would stay on top of it."""
        if self.icon:
            self.window.hide()

    def _draw_icon(self) -> None:
        now = time.monotonic()
        state = self._icon_state(now)
        if state != self._shown:
            self._shown = state
            if self.icon:
                self.icon.show_state(state)
            else:
                count = f" ({state.count})" if state.count else ""
                self.window.setWindowTitle(f"ClaudeNext{count}")
        if not self._attention.strength(now):
            self._frames.stop()
        elif not self._frames.isActive():
            self._frames.start()

    def _icon_state(self, now: float) -> IconState:
        view = self._panel.view()
        headline, paused = view.headline, view.queue.paused
        # A paused panel keeps its icon, since no card will come to bring it back.
        is_idle = not headline.count and not paused
        return IconState(
            visible=not (is_idle and self._panel.surroundings.config.hide_when_idle),
            count=headline.count,
            tone=headline.tone,
            dim=_PAUSED_DIM if paused else round(self._attention.pulse(now), 2),
            tip=" · ".join(filter(None, (f"ClaudeNext: {headline.title}", headline.remark))),
        )

    def _toggle(self) -> None:
        self._opened_itself = False
        if self.window.is_open:
            self.window.close()
        else:
            self.open(take_keyboard=True)

    def _menu(self) -> list[MenuItem]:
        panel = self._panel
        switches = attention_switches(panel.surroundings.config)
        return [
            MenuItem("Open the panel", partial(self.open, take_keyboard=True)),
            MenuItem("Pause", panel.queue.toggle_pause, panel.queue.view().paused),
            *(MenuItem(each.label, partial(panel.flip, each), each.on) for each in switches),
            MenuItem("Quit", QApplication.exit),
        ]

    def _colours(self) -> Colours:
        if self._theme == "system":
            is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        else:
            is_dark = self._theme == "dark"
        return DARK if is_dark else LIGHT

    def _recolour(self) -> None:
        self.window.recolour(self._colours())


def _has_tray() -> bool:
    return QApplication.platformName() == "cocoa" or QSystemTrayIcon.isSystemTrayAvailable()


def _status_icon(clicked: Callable[[], None], menu: Callable[[], list[MenuItem]]) -> StatusIcon:
    if QApplication.platformName() == "cocoa":
        from panel_app._faces.desktop.macos import StatusItem

        return StatusItem(clicked, menu)
    return Tray(clicked, menu)


def _instead_of_aborting(kind: QtMsgType, _context: object, message: str) -> None:
    """Explain a missing display or library, where Qt would abort and advise a reinstall."""
    if kind != QtMsgType.QtFatalMsg:
        print(message, file=sys.stderr)
        return
    fix = "Check DISPLAY and any library named above, or run the panel with `--terminal`."
    print(f"Error: the desktop panel cannot open the display. {fix}", file=sys.stderr, flush=True)
    os._exit(FAILED)


def make_application() -> QApplication:
    os.environ.update(_LEAVE_THE_KEYBOARD)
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
    if demo or not desktop.icon:
        desktop.open(take_keyboard=demo)
    if sys.stdout and sys.stdout.isatty():
        print("The panel is running. Ctrl+C here quits it.", flush=True)
    report_ready()
    _run_until_signalled(app)
    panel.on_change = panel.on_leave = lambda: None
    panel.on_news = lambda _: None


def _run_until_signalled(app: QApplication) -> None:
    """Run Qt. Python handles a signal only once Qt hands back control, so the signal wakes Qt."""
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
