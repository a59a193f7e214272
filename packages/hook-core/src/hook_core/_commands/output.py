"""Printing long reports that quote other people's text."""

from collections.abc import Iterable

from rich.segment import Segment, Segments
from rich.style import Style

from hook_core.cli import console


def print_styled(pieces: Iterable[tuple[str, str]], *, stderr: bool = False) -> None:
    """Each piece is a text and its style."""
    # Segments are written as they are; a Text would first be cut into lines and measured.
    segments = (Segment(text, Style.parse(style or "none")) for text, style in pieces)
    console(stderr=stderr).print(Segments(segments))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
