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
_HEAD_ROWS = 8
_TAIL_ROWS = 3
_FOLD_ROWS = 2
"""What the line that says how much is hidden takes up."""
_ROWS_PER_UNFOLDING = 200
_NOT_ASCII = re.compile(r"[^\t -~]")


@dataclass(frozen=True, slots=True)
class Folded:
    """The part of a body that is shown."""

    head: tuple[Line, ...]
    hidden: str = ""
    """How much lies between `head` and `tail`, in words. Empty when nothing does."""
    tail: tuple[Line, ...] = ()


class Body:
    """The content of a card: a command, a diff, a plan or a list of arguments."""

    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._spans = [(text, style) for text, style in spans if text]
        self.text = "".join(text for text, _ in self._spans)

    def fold(self, unfolded: int = 0, room: int = 99) -> Folded:
        """The start and always the end, in about `room` rows. Each unfolding shows more."""
        text = self.text
        head_rows = max(1, min(_HEAD_ROWS, room - _TAIL_ROWS - _FOLD_ROWS))
        cut = _after_rows(text, head_rows + unfolded * _ROWS_PER_UNFOLDING)
        resume = _before_last_rows(text, _TAIL_ROWS)
        if _after_rows(text, _FOLD_ROWS, start=cut) >= resume:
            return Folded(self._lines(0, len(text)))  # Folding would save no room.
        hidden = _amount(text.count("\n", cut, resume) + 1, resume - cut)
        # The rows end with their line breaks, which are not to be drawn as empty lines.
        if text[cut - 1] == "\n":
            cut -= 1
        if text[resume] == "\n":
            resume += 1
        return Folded(self._lines(0, cut), hidden, self._lines(resume, len(text)))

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


def marked(text: str, stretches: Iterable[tuple[int, int]] = ()) -> Body:
    """Plain text in which the stretches, given as offsets, stand out."""
    spans: list[Span] = []
    position = 0
    for start, end in sorted(stretches):
        start = max(start, position)
        if end > start:
            spans += [(text[position:start], "plain"), (text[start:end], "marked")]
            position = end
    return Body([*spans, (text[position:], "plain")])


def change_in(line: Line) -> Style | None:
    """`added` or `removed`, for a line of a diff that is one of those."""
    for _, style in line:
        if style in ("added", "removed"):
            return style
    return None


def _amount(lines: int, characters: int) -> str:
    if lines == 1:
        return f"{characters:,} more characters"
    lines_are_long = characters > lines * 4 * _ROW
    if lines_are_long:
        return f"{lines:,} more lines, {characters:,} characters"
    return f"{lines:,} more lines"


def _after_rows(text: str, rows: int, start: int = 0) -> int:
    """The offset that lies so many rows after `start`."""
    position = start
    for _ in range(rows):
        line_break = text.find("\n", position, position + _ROW + 1)
        position = line_break + 1 if line_break >= 0 else position + _ROW
    return min(position, len(text))


def _before_last_rows(text: str, rows: int) -> int:
    ending = text[-rows * (_ROW + 1) :]
    return len(text) - _after_rows(ending[::-1], rows)


def _spelled(text: str, style: Style) -> Iterator[Span]:
    """One line's spans. A hidden character has its own style, to tell it from a typed `\\x1b`."""
    position = 0
    for match in _NOT_ASCII.finditer(text):
        shown = visible(match[0])
        if shown == match[0]:
            continue
        if match.start() > position:
            yield text[position : match.start()], style
        yield shown, "escape"
        position = match.end()
    if position < len(text):
        yield text[position:], style
