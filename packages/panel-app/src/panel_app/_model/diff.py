"""A change to a file as red and green lines."""

import difflib
from collections.abc import Iterator, Sequence

from panel_app._model.body import Span, Style

_CONTEXT = 2
_MOST_LINES = 20_000
_MOST_COMPARISONS = 250_000
"""Past this, matching lines would take long enough to notice: all goes and all comes."""
_SIGNS: dict[Style, str] = {"plain": "  ", "removed": "- ", "added": "+ "}


def diff(old: str, new: str) -> Iterator[Span]:
    """The change from `old` to `new`. Each span is whole lines, with its last line break."""
    too_long = max(old.count("\n"), new.count("\n")) > _MOST_LINES
    if too_long or not old or not new:
        yield from _whole(old, "removed")
        yield from _whole(new, "added")
        return
    if old.endswith("\n") and new.endswith("\n"):
        old, new = old[:-1], new[:-1]
    before, after = old.split("\n"), new.split("\n")
    start = _shared_start(before, after)
    end = _shared_start(before[start:][::-1], after[start:][::-1])
    yield from _unchanged(before[:start], first=0, last=_CONTEXT)
    yield from _changes(before[start : len(before) - end], after[start : len(after) - end])
    yield from _unchanged(before[len(before) - end :], first=_CONTEXT, last=0)


def _whole(text: str, style: Style) -> Iterator[Span]:
    if text:
        yield from _block([text.removesuffix("\n")], style)


def _changes(before: list[str], after: list[str]) -> Iterator[Span]:
    steps: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(before), 0, len(after))]
    if len(before) * len(after) <= _MOST_COMPARISONS:
        steps = difflib.SequenceMatcher(None, before, after).get_opcodes()
    for kind, start, end, new_start, new_end in steps:
        if kind == "equal":
            yield from _unchanged(before[start:end], first=_CONTEXT, last=_CONTEXT)
        else:
            yield from _block(before[start:end], "removed")
            yield from _block(after[new_start:new_end], "added")


def _unchanged(lines: list[str], first: int, last: int) -> Iterator[Span]:
    """Lines that stay, of which only the `first` few and the `last` few are shown."""
    skipped = len(lines) - first - last
    if skipped < 2:
        yield from _block(lines, "plain")
    else:
        yield from _block(lines[:first], "plain")
        yield f"  ⋯ {skipped:,} unchanged lines\n", "faint"
        yield from _block(lines[len(lines) - last :], "plain")


def _block(lines: list[str], style: Style) -> Iterator[Span]:
    if lines:
        sign = _SIGNS[style]
        yield sign + "\n".join(lines).replace("\n", "\n" + sign) + "\n", style


def _shared_start(one: list[str], other: list[str]) -> int:
    """How many lines the two begin with alike."""
    for number, (mine, theirs) in enumerate(zip(one, other, strict=False)):
        if mine != theirs:
            return number
    return min(len(one), len(other))
