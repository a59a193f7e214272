"""A card's content as styled text, and how it folds. Only what is shown is ever laid out."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from hook_core.display import visible

Style = Literal["plain", "marked", "added", "removed", "faint", "escape"]
Span = tuple[str, Style]
Line = tuple[Span, ...]

_ROW = 48
"""About how many characters a row holds, so that one long line folds as many short ones do."""
_HEAD_ROWS, _TAIL_ROWS, _ROWS_PER_UNFOLDING = 8, 3, 200
_NOT_ASCII = re.compile(r"([^\t -~])")


@dataclass(frozen=True, slots=True)
class Folded:
    head: tuple[Line, ...]
    hidden: str = ""
    """How much lies between `head` and `tail`, in words. Empty when nothing does."""
    tail: tuple[Line, ...] = ()


class Body:
    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._spans = [span for span in spans if span[0]]
        self.text = "".join(text for text, _ in self._spans)

    def fold(self, unfolded: int = 0, room: int = 99) -> Folded:
        """The start and always the end, in about `room` rows. Each unfolding shows more."""
        text, rows = self.text, max(1, min(_HEAD_ROWS, room - _TAIL_ROWS - 2))
        cut = _after_rows(text, rows + unfolded * _ROWS_PER_UNFOLDING)
        ending = text[-_TAIL_ROWS * (_ROW + 1) :]
        resume = len(text) - _after_rows(ending[::-1], _TAIL_ROWS)
        if cut + _after_rows(text[cut : cut + 3 * _ROW], 2) >= resume:
            return Folded(self._lines(0, len(text)))
        # The rows end with their line breaks, which are not to be drawn as empty lines.
        head = self._lines(0, cut - (text[cut - 1] == "\n"))
        tail = self._lines(resume + (text[resume] == "\n"), len(text))
        lines, characters = text.count("\n", cut, resume) + 1, resume - cut
        hidden = f"{lines:,} more lines" if lines > 1 else f"{characters:,} more characters"
        if lines > 1 and characters > lines * 4 * _ROW:
            hidden += f", {characters:,} characters"
        return Folded(head, hidden, tail)

    def _lines(self, start: int, end: int) -> tuple[Line, ...]:
        lines: list[list[Span]] = [[]]
        position = 0
        for text, style in self._spans:
            if position < end and position + len(text) > start:
                first, *rest = text[max(0, start - position) : end - position].split("\n")
                lines[-1] += _spelled(first, style)
                lines += [list(_spelled(piece, style)) for piece in rest]
            position += len(text)
        return tuple(map(tuple, lines))


def marked(text: str, stretches: Iterable[tuple[int, int]]) -> Body:
    spans: list[Span] = []
    position = 0
    for start, end in sorted(stretches):
        if end > (start := max(start, position)):
            spans += [(text[position:start], "plain"), (text[start:end], "marked")]
            position = end
    return Body([*spans, (text[position:], "plain")])


def _after_rows(text: str, rows: int) -> int:
    position = 0
    for _ in range(rows):
        line_break = text.find("\n", position, position + _ROW + 1)
        position = line_break + 1 if line_break >= 0 else position + _ROW
    return min(position, len(text))


def _spelled(text: str, style: Style) -> Iterator[Span]:
    """A hidden character gets a style of its own, to tell it from a typed `\\x1b`."""
    run = ""
    for index, piece in enumerate(_NOT_ASCII.split(text)):
        if index % 2 and (shown := visible(piece)) != piece:
            yield from ((run, style),) if run else ()
            yield shown, "escape"
            run = ""
        else:
            run += piece
    yield from ((run, style),) if run else ()
