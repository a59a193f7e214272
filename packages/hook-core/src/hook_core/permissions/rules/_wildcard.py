"""Matching `*` without regular expressions, so that no pattern can make it slow."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")


def fits(runs: Sequence[str], text: str) -> bool:
    """Whether `text` is `runs` with anything between them: `pattern.split("*")`."""
    if len(runs) == 1:
        return text == runs[0]
    first, *middle, last = runs
    at = len(first)
    end = len(text) - len(last)
    if at > end or not text.startswith(first) or not text.endswith(last):
        return False
    for run in middle:
        at = text.find(run, at, end)
        if at < 0:
            return False
        at += len(run)
    return True


def matches(pattern: str, text: str) -> bool:
    """Whether `text` is `pattern`, with anything in place of each `*`."""
    return fits(pattern.split("*"), text)


def prefixes(steps: Sequence[Callable[[_Item], object] | None], items: Sequence[_Item]) -> set[int]:
    """The lengths of the prefixes of `items` that `steps` match. None takes any number of items."""
    ends = {0}
    for step in steps:
        if not ends:
            break
        if step is None:
            ends = set(range(min(ends), len(items) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(items) and step(items[end])}
    return ends
