"""The keyboard. Qt calls the Command key Control on macOS."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

_NAMES: dict[int, str] = {
    Qt.Key.Key_Return: "enter",
    Qt.Key.Key_Enter: "enter",
    Qt.Key.Key_Escape: "escape",
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
    Qt.Key.Key_PageUp: "pageup",
    Qt.Key.Key_PageDown: "pagedown",
    Qt.Key.Key_Space: "space",
}
_MODIFIERS = {"ctrl": Qt.KeyboardModifier.ControlModifier, "alt": Qt.KeyboardModifier.AltModifier}
_LABELS = {"ctrl": "Ctrl+", "alt": "Alt+", "escape": "Esc", "up": "↑", "down": "↓", "up down": "↑↓"}
_MAC_LABELS = {"ctrl": "⌘", "alt": "⌥", "enter": "Return"}


def key_name(event: QKeyEvent) -> str:
    """The key as the model names it, such as `ctrl+a`."""
    key = event.key()
    name = _NAMES.get(key, "")
    if Qt.Key.Key_Exclam <= key <= Qt.Key.Key_AsciiTilde:
        name = chr(key).lower()
    held = [label for label, flag in _MODIFIERS.items() if event.modifiers() & flag]
    return "+".join([*held, name])


def key_label(key: str) -> str:
    """The key as a person reads it on this system, such as `Ctrl+A` or `⌘A`."""
    labels = _LABELS | _MAC_LABELS if sys.platform == "darwin" else _LABELS
    return "".join(labels.get(part) or part.capitalize() for part in key.split("+"))
