"""Rich text that the terminal face's parts share.

Styles are attached to strings, so no markup is ever read.
"""

from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from panel_app._faces.colours import Colours
from panel_app._model.tones import Tag

_LEAST_ROOM = 5


@dataclass(frozen=True, slots=True)
class KeepingTheEnd:
    """One line that gives way in the middle of `summary`, since a command's end matters most."""

    lead: Text
    summary: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = options.max_width - self.lead.cell_len
        summary = self.summary
        if _LEAST_ROOM <= room < cell_len(summary):
            start = set_cell_size(summary, room - room // 2 - 1)
            end = set_cell_size(summary[::-1], room // 2)[::-1]
            summary = f"{start}…{end}"
        yield Text.assemble(self.lead, summary)


def spread(left: RenderableType, right: Text | None = None) -> Table:
    """One line. The left gives way with a `…`."""
    grid = Table.grid(expand=True, padding=(0, 0, 0, 2))
    grid.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
    if right:
        grid.add_column(no_wrap=True)
        grid.add_row(left, right)
    else:
        grid.add_row(left)
    return grid


def labelled() -> Table:
    """A table for labels in a column of their own, each beside text that wraps."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    return grid


def tagged(tag: Tag, colours: Colours) -> Text:
    return Text.assemble((tag.text, colours.tone(tag.tone)))
