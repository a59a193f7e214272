"""The icon in the bar, and Qt's way of putting it there."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QProcess, QRect
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from panel_app._faces.desktop.icon import draw_icon, icon_ink
from panel_app._model.message import Message
from panel_app._model.tones import Tone

_ENTITY = re.compile(r"&(?=#?\w+;)")  # &amp; and &#60;


@dataclass(frozen=True, slots=True)
class MenuItem:
    label: str
    act: Callable[[], object]
    checked: bool | None = None
    """None for an item that is no switch."""


@dataclass(frozen=True, slots=True)
class IconState:
    visible: bool
    count: int
    tone: Tone
    dim: float
    """From 0 for the full colour to 1."""
    tip: str


class StatusIcon(Protocol):
    """The icon in a tray or in the menu bar."""

    def show_state(self, state: IconState) -> None: ...
    def show_message(self, news: Message, clicked: Callable[[], None]) -> None: ...
    def geometry(self) -> QRect: ...
    def bring_forward(self) -> None:
        """Let this program take the keyboard."""

    def step_back(self) -> None:
        """Hand the keyboard back to the program that had it."""


class Tray:
    def __init__(self, clicked: Callable[[], None], menu: Callable[[], Sequence[MenuItem]]) -> None:
        self._clicked = clicked
        self._items = menu
        self._icon = QSystemTrayIcon()
        self._menu = QMenu()
        self._message_clicked: Callable[[], None] = lambda: None
        self._icon.messageClicked.connect(lambda: self._message_clicked())
        self._icon.activated.connect(self._activated)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._fill_menu()
        self._icon.setContextMenu(self._menu)

    def show_state(self, state: IconState) -> None:
        picture = draw_icon(icon_ink(state.tone), count=state.count, dim=state.dim, solid=True)
        self._icon.setIcon(QIcon(picture))
        self._icon.setToolTip(state.tip)
        self._icon.setVisible(state.visible)

    def show_message(self, news: Message, clicked: Callable[[], None]) -> None:
        self._message_clicked = clicked
        if not self._icon.isVisible():  # With `hideWhenIdle`; Qt drops a hidden icon's message.
            notify_without_tray(news)
            return
        self._icon.showMessage(news.title, _without_markup(news.body), self._icon.icon())

    def geometry(self) -> QRect:
        """Empty until the tray has taken the icon in, when Qt says the screen's corner."""
        place = self._icon.geometry()
        return QRect() if place.topLeft().isNull() else place

    def bring_forward(self) -> None:
        """The window manager gives the keyboard to a window, so there is nothing to do."""

    def step_back(self) -> None:
        """The window manager passes the keyboard on when the window closes."""

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._clicked()
        elif reason == QSystemTrayIcon.ActivationReason.DoubleClick:
            self._items()[0].act()  # By custom, a menu's first item.

    def _fill_menu(self) -> None:
        self._menu.clear()
        for item in self._items():
            action = self._menu.addAction(item.label)
            action.setCheckable(item.checked is not None)
            action.setChecked(bool(item.checked))
            action.triggered.connect(lambda _checked=False, act=item.act: act())


def notify_without_tray(news: Message) -> None:
    """Through the desktop's own command, if it has one. A click on that does nothing."""
    if program := shutil.which("notify-send"):
        body = _without_markup(news.body).replace("\\", "\\\\")  # It reads escapes in a body.
        QProcess.startDetached(program, ["--app-name=ClaudeNext", "--", news.title, body])


def _without_markup(body: str) -> str:
    """Some desktops read a body as HTML and some do not, so escaping would be wrong for either."""
    return _ENTITY.sub("&\u200b", body).replace("<", "‹")
