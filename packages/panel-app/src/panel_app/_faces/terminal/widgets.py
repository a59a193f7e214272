"""The two widgets that the terminal face is put together from."""

from collections.abc import Callable

from rich.console import RenderableType
from textual import events
from textual.widgets import Input, Static


class Plain(Static):
    """Shows Rich text, takes no room while it has none, and may be clicked."""

    ALLOW_SELECT = False

    def __init__(self, classes: str = "", act: Callable[[], object] | None = None) -> None:
        super().__init__(markup=False, classes=classes)
        self.act = act

    def show(self, content: RenderableType | None) -> None:
        self.display = bool(content)
        self.update(content or "")

    def on_click(self) -> None:
        if self.act:
            self.act()


class Field(Input):
    """A card's text field. Keys are judged here, in the order typed, so Enter overtakes no text."""

    def __init__(self, take_key: Callable[[events.Key], bool]) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self._take_key = take_key
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        if self._take_key(event):
            event.stop()
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """Join the lines, before Textual's own handler keeps only the first."""
        event.text = " ".join(event.text.splitlines())
