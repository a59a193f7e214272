"""The icon in the bar, and Qt's way of putting it there."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QRect
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from panel_app._faces.desktop.icon import draw_icon

_DARK_BARS = ("GNOME", "Unity", "Cinnamon", "Pantheon", "Budgie")
"""Desktops whose bar is dark under a light theme too."""


@dataclass(frozen=True, slots=True)
class MenuItem:
    label: str
    act: Callable[[], object]
    checked: bool | None = None


@dataclass(frozen=True, slots=True)
class IconState:
    visible: bool
    count: int
    dim: float
    tip: str
    dark: bool


class StatusIcon(Protocol):
    def show_state(self, state: IconState) -> None: ...
    def geometry(self) -> QRect: ...
    def bring_forward(self) -> None:
        """Let this program take the keyboard."""


class Tray:
    def __init__(self, clicked: Callable[[], None], menu: Callable[[], Sequence[MenuItem]]) -> None:
        self._clicked, self._items = clicked, menu
        self._icon, self._menu = QSystemTrayIcon(), QMenu()
        self._icon.activated.connect(self._activated)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._fill_menu()
        self._icon.setContextMenu(self._menu)

    def show_state(self, state: IconState) -> None:
        desktop = os.environ.get("XDG_CURRENT_DESKTOP", "")
        dark = state.dark or any(name in desktop for name in _DARK_BARS)
        colour, halo = ("#F4F4F4", "#60000000") if dark else ("#202020", "#60FFFFFF")
        self._icon.setIcon(QIcon(draw_icon(colour, count=state.count, dim=state.dim, halo=halo)))
        self._icon.setToolTip(state.tip)
        self._icon.setVisible(state.visible)

    def geometry(self) -> QRect:
        """Until the tray has taken the icon in, Qt says that it is in the screen's corner."""
        place = self._icon.geometry()
        return QRect() if place.topLeft().isNull() else place

    def bring_forward(self) -> None: ...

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
