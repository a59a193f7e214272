"""The native status item, and the handing back of the keyboard, which Qt does not do.

This layer is thin because it cannot be run anywhere but on a Mac.
"""

from collections.abc import Callable, Sequence
from typing import Any

import AppKit
from PySide6.QtCore import QBuffer, QIODevice, QProcess, QRect
from PySide6.QtGui import QPixmap

from panel_app._faces.desktop.icon import draw_icon, icon_ink
from panel_app._faces.desktop.tray import IconState, MenuItem
from panel_app._model.message import Message

_NOTIFY_SCRIPT = """on run texts
display notification (item 2 of texts) with title (item 1 of texts)
end run"""


class ClaudeNextTarget(AppKit.NSObject):  # type: ignore[misc]
    """Cocoa sends actions to an object. Objective-C has one namespace, hence the name."""

    act: Callable[[Any], object]

    def fire_(self, sender: Any) -> None:
        self.act(sender)


class ClaudeNextNotificationDelegate(AppKit.NSObject):  # type: ignore[misc]
    """Hears a click on a notification."""

    act: Callable[[], None]

    def userNotificationCenter_didActivateNotification_(self, _centre: Any, _clicked: Any) -> None:
        self.act()


class StatusItem:
    def __init__(self, clicked: Callable[[], None], menu: Callable[[], Sequence[MenuItem]]) -> None:
        self._clicked = clicked
        self._menu = menu
        self._had_keyboard: Any = None
        """The program that was in front before us."""
        self._items: Sequence[MenuItem] = ()
        self._app = AppKit.NSApplication.sharedApplication()
        self._app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
        bar = AppKit.NSStatusBar.systemStatusBar()
        self._item = bar.statusItemWithLength_(AppKit.NSVariableStatusItemLength)
        # Cocoa does not keep a target alive.
        self._on_click = _target(lambda _: self._click())
        self._on_choice = _target(lambda sender: self._items[sender.tag()].act())
        self._on_message = ClaudeNextNotificationDelegate.alloc().init()
        button = self._item.button()
        button.setTarget_(self._on_click)
        button.setAction_("fire:")
        button.sendActionOn_(AppKit.NSEventMaskLeftMouseUp | AppKit.NSEventMaskRightMouseUp)

    def show_state(self, state: IconState) -> None:
        button = self._item.button()
        image = _image(draw_icon(icon_ink(state.tone), count=state.count))
        image.setTemplate_(not state.count)  # macOS draws a template in the bar's own colour.
        button.setImage_(image)
        button.setAlphaValue_(1 - 0.6 * state.dim)
        button.setToolTip_(state.tip)
        self._item.setVisible_(state.visible)

    def show_message(self, news: Message, clicked: Callable[[], None]) -> None:
        """A Python that is no application bundle has no notification centre, so no click."""
        centre = AppKit.NSUserNotificationCenter.defaultUserNotificationCenter()
        if centre is None:
            QProcess.startDetached("osascript", ["-e", _NOTIFY_SCRIPT, "--", news.title, news.body])
            return
        notification = AppKit.NSUserNotification.alloc().init()
        notification.setTitle_(news.title)
        notification.setInformativeText_(news.body)
        self._on_message.act = clicked
        centre.setDelegate_(self._on_message)
        centre.removeAllDeliveredNotifications()  # A click on an old one would go astray.
        centre.deliverNotification_(notification)

    def geometry(self) -> QRect:
        """Where the item is. Cocoa measures up from the first screen's foot, and Qt down."""
        if not (window := self._item.button().window()):
            return QRect()
        (x, y), (width, height) = window.frame()
        top = AppKit.NSScreen.screens()[0].frame()[1][1] - y - height
        return QRect(round(x), round(top), round(width), round(height))

    def bring_forward(self) -> None:
        if not self._app.isActive():
            self._had_keyboard = AppKit.NSWorkspace.sharedWorkspace().frontmostApplication()
        self._app.activateIgnoringOtherApps_(True)

    def step_back(self) -> None:
        """A program stays active when its last window closes, and keys would then go nowhere."""
        previous, self._had_keyboard = self._had_keyboard, None
        if not self._app.isActive():
            return
        options = AppKit.NSApplicationActivateIgnoringOtherApps
        if not (previous and previous.activateWithOptions_(options)):
            self._app.hide_(None)  # macOS then activates the next program in line.
            self._app.unhideWithoutActivation()

    def _click(self) -> None:
        if _asks_for_menu(self._app.currentEvent()):
            self._item.popUpStatusItemMenu_(self._native_menu())
        else:
            self._clicked()

    def _native_menu(self) -> Any:
        menu, self._items = AppKit.NSMenu.alloc().init(), self._menu()
        for number, item in enumerate(self._items):
            native = menu.addItemWithTitle_action_keyEquivalent_(item.label, "fire:", "")
            native.setTarget_(self._on_choice)
            native.setTag_(number)
            native.setState_(int(bool(item.checked)))
        return menu


def _asks_for_menu(event: Any) -> bool:
    if not event:
        return False
    with_control = event.modifierFlags() & AppKit.NSEventModifierFlagControl
    return bool(with_control or event.type() == AppKit.NSEventTypeRightMouseUp)


def _target(act: Callable[[Any], object]) -> Any:
    target = ClaudeNextTarget.alloc().init()
    target.act = act
    return target


def _image(picture: QPixmap) -> Any:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    picture.save(buffer, "PNG")
    png = bytes(buffer.data().data())
    image = AppKit.NSImage.alloc().initWithData_(AppKit.NSData.dataWithBytes_length_(png, len(png)))
    image.setSize_((18, 18))
    return image
