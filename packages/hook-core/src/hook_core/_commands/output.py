"""Printing long reports that quote other people's text."""

from collections.abc import Iterable

from rich.segment import Segment, Segments
from rich.style import Style

from hook_core.cli import console

Styled = tuple[str, str]
"""A text, and the name of its style."""


def print_styled(pieces: Iterable[Styled], *, stderr: bool = False) -> None:
    """Print the pieces as they are: a rich Text would first be cut into lines and measured."""
    segments = (Segment(text, Style.parse(style or "none")) for text, style in pieces)
    console(stderr=stderr).print(Segments(segments))
