"""The keyboard of a terminal, which does not say when a key is held down."""

import math
from typing import Literal

_LABELS = {"escape": "esc", "up down": "↑↓"}
REPEAT_SECONDS = 0.15
"""A held key is sent again more often than this, and a hand cannot tap so fast for long."""
_LONGEST_FIRST_REPEAT = 2.5
"""The pause before a held key starts to repeat, at the slowest setting that systems offer."""

Press = Literal["fresh", "doubtful", "held"]


class Repeats:
    """Tells a key that is held down from one that is pressed again, by its pace."""

    def __init__(self) -> None:
        self._key = ""
        self._at = -math.inf

    def notice(self, key: str, at: float) -> Press:
        """`doubtful` may be a held key's first repeat. If so, the next is on its heels."""
        gap = at - self._at if key == self._key else math.inf
        self._key, self._at = key, at
        if gap < REPEAT_SECONDS:
            return "held"
        return "doubtful" if gap < _LONGEST_FIRST_REPEAT else "fresh"


def key_label(key: str) -> str:
    """The key as terminal programs write it, such as `^a`."""
    return _LABELS.get(key) or key.replace("ctrl+", "^")
