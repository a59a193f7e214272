"""The keyboard. Qt calls the Command key Control on macOS."""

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


def key_name(event: QKeyEvent) -> str:
    """As Textual names keys, such as `ctrl+a`, so that the faces share one table."""
    key = event.key()
    name = _NAMES.get(key) or (chr(key).lower() if 0x20 < key < 0x7F else "")
    held = [label for label, flag in _MODIFIERS.items() if event.modifiers() & flag]
    return "+".join([*held, name])
