"""The native status item. Qt's own shows no count beside the icon.

This layer is thin because it cannot be run anywhere but on a Mac.
"""

from collections.abc import Callable, Sequence
from typing import Any

import AppKit
from PySide6.QtCore import QBuffer, QIODevice, QRect

from panel_app._faces.desktop.icon import draw_icon
from panel_app._faces.desktop.tray import IconState, MenuItem


class ClaudeNextTarget(AppKit.NSObject):  # type: ignore[misc]
    """Cocoa sends actions to an object. Objective-C has one namespace, hence the name."""

    act: Callable[[Any], object]

    def fire_(self, sender: Any) -> None:
        self.act(sender)


class StatusItem:
    def __init__(self, clicked: Callable[[], None], menu: Callable[[], Sequence[MenuItem]]) -> None:
        self._clicked, self._menu = clicked, menu
        self._items: Sequence[MenuItem] = ()
        self._app = AppKit.NSApplication.sharedApplication()
        self._app.setActivationPolicy_(AppKit.NSApplicationActivationPolicyAccessory)
        bar = AppKit.NSStatusBar.systemStatusBar()
        self._item = bar.statusItemWithLength_(AppKit.NSVariableStatusItemLength)
        # Cocoa does not keep a target alive.
        self._on_click = _target(lambda _: self._click())
        self._on_choice = _target(lambda sender: self._items[sender.tag()].act())
        button = self._item.button()
        button.setImage_(_template_image())
        button.setImagePosition_(AppKit.NSImageLeft)
        button.setTarget_(self._on_click)
        button.setAction_("fire:")
        button.sendActionOn_(AppKit.NSEventMaskLeftMouseUp | AppKit.NSEventMaskRightMouseUp)

    def show_state(self, state: IconState) -> None:
        button = self._item.button()
        button.setTitle_(f" {state.count}" if state.count else "")
        button.setAlphaValue_(1 - 0.75 * state.dim)
        button.setToolTip_(state.tip)
        self._item.setVisible_(state.visible)

    def geometry(self) -> QRect:
        """Cocoa measures up from the foot of the first screen, and Qt down from its top."""
        if not (window := self._item.button().window()):
            return QRect()
        (x, y), (width, height) = window.frame()
        top = AppKit.NSScreen.screens()[0].frame()[1][1] - y - height
        return QRect(round(x), round(top), round(width), round(height))

    def bring_forward(self) -> None:
        self._app.activateIgnoringOtherApps_(True)

    def _click(self) -> None:
        event = self._app.currentEvent()
        if event and (
            event.type() == AppKit.NSEventTypeRightMouseUp
            or event.modifierFlags() & AppKit.NSEventModifierFlagControl
        ):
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


def _target(act: Callable[[Any], object]) -> Any:
    target = ClaudeNextTarget.alloc().init()
    target.act = act
    return target


def _template_image() -> Any:
    """macOS draws a template in the menu bar's own colour."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    draw_icon("black").save(buffer, "PNG")
    png = bytes(buffer.data().data())
    image = AppKit.NSImage.alloc().initWithData_(AppKit.NSData.dataWithBytes_length_(png, len(png)))
    image.setSize_((18, 18))
    image.setTemplate_(True)
    return image
