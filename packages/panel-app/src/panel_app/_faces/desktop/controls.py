"""Small parts that the window is put together from."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from panel_app._faces.colours import Colours
from panel_app._faces.desktop.look import MARGIN, SCROLL_BAR, WIDTH, font
from panel_app._faces.desktop.text import Run, Strip

Margins = tuple[int, int, int, int]
NO_MARGINS: Margins = (0, 0, 0, 0)
_SCROLL_MARGIN = 30


def column(
    parts: Iterable[QWidget], spacing: int = 0, margins: Margins = NO_MARGINS, name: str = ""
) -> QFrame:
    frame = QFrame()
    frame.setObjectName(name)
    fill(QVBoxLayout(frame), parts, spacing, margins)
    return frame


def row(parts: Iterable[QWidget | None], spacing: int = 0, margins: Margins = NO_MARGINS) -> QFrame:
    """The parts side by side. `None` takes up the room that is left."""
    frame = QFrame()
    fill(QHBoxLayout(frame), parts, spacing, margins)
    return frame


def fill(
    layout: QBoxLayout, parts: Iterable[QWidget | None], spacing: int, margins: Margins
) -> None:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part:
            layout.addWidget(part)
        else:
            layout.addStretch()


def button(label: str, act: Callable[[], object], name: str, tip: str = "") -> QPushButton:
    """A button for our own words only: a label reads `&`, and a tip reads HTML."""
    made = QPushButton(label)
    made.setObjectName(name)
    made.setToolTip(tip)
    made.setFont(font(12, 500))
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.clicked.connect(lambda: act())
    return made


def heading(text: str, colours: Colours) -> QWidget:
    return row([Strip(16, [Run(text, colours.faint, font(11, 600))])], 0, (7, 9, 0, 4))


def grouped(rows: Sequence[QWidget]) -> QWidget:
    """Rows on one rounded ground, with a hairline between each two."""
    parts = list(rows[:1])
    for later in rows[1:]:
        parts += [hairline(), later]
    return column(parts, name="group")


def scrolling_list(parts: Sequence[QWidget]) -> QWidget:
    """A column that keeps its width when a scroll bar appears in its margin."""
    made = column(parts, 0, (MARGIN, 0, MARGIN - SCROLL_BAR, 0))
    made.setFixedWidth(WIDTH - SCROLL_BAR)
    return made


def hairline() -> QWidget:
    line = column([], name="rule")
    line.setFixedHeight(1)
    return row([line], 0, (12, 0, 12, 0))


def restyle(widget: QWidget, name: str) -> None:
    """Give a widget that is on show another name in the style sheet."""
    if widget.objectName() != name:
        widget.setObjectName(name)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def settle(layouts: Sequence[QLayout]) -> None:
    """Have layouts, listed from the outside in, take up their changes now and not when idle."""
    for layout in reversed(layouts):
        layout.activate()


class Clickable(QFrame):
    """A frame that acts on a click."""

    def __init__(self, act: Callable[[], object], name: str = "") -> None:
        super().__init__()
        self.setObjectName(name)
        self._act = act
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._act()


class Slot(QScrollArea):
    """Holds one widget, built afresh when what it shows changes. It scrolls when squeezed."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setObjectName("scrolled")
        self._state: object = self
        self._natural_height = 0

    def show_state(self, state: object, build: Callable[[], QWidget | None]) -> None:
        """Show what `build` makes, which is called only if `state` differs from the last."""
        if state != self._state:
            self._state = state
            self._replace(build())
        self.stretch()

    def stretch(self) -> None:
        """Take the height of all its content, until it is squeezed again."""
        self.setFixedHeight(self._natural_height)

    def measure(self) -> None:
        """Note the height of its content, which has changed."""
        content = self.widget()
        self._natural_height = 0
        if content:
            settle(content.findChildren(QLayout))
            self._natural_height = content.sizeHint().height()

    def show_built(self, build: Callable[..., QWidget | None], *arguments: object) -> None:
        """Show a widget that depends on its arguments alone."""
        self.show_state((build, arguments), partial(build, *arguments))

    def clear(self) -> None:
        self.show_state(None, lambda: None)

    def squeeze(self, by: int, least: int) -> int:
        """Give up as much of `by` as leaves `least`, and return what is still to find."""
        given = max(0, min(by, self.height() - least))
        self.setFixedHeight(self.height() - given)
        return by - given

    def scroll_pages(self, pages: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + pages * bar.pageStep())

    def scroll_to(self, name: str) -> None:
        """Bring the part with this object name into sight. Without one, go to the top."""
        content = self.widget()
        part = content.findChild(QWidget, name) if content else None
        if content and part:
            top = part.mapTo(content, QPoint()).y()
            self.ensureVisible(0, top + part.height(), 0, _SCROLL_MARGIN)
            self.ensureVisible(0, top, 0, _SCROLL_MARGIN)  # Its top wins if it is too tall.
        else:
            self.verticalScrollBar().setValue(0)

    def _replace(self, content: QWidget | None) -> None:
        position = self.verticalScrollBar().value()
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()  # It may be in the middle of handling its own click.
        if content:
            self.setWidget(content)
            content.setAutoFillBackground(False)
            self.verticalScrollBar().setValue(position)
        self.measure()
        self.setVisible(content is not None)
