"""Showing other people's text as text."""

import re
import unicodedata
from pathlib import Path

__all__ = ["age", "one_line", "short_path", "visible"]

_NOT_PLAIN = re.compile(r"[^\n\t -~]")
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs"})
# Letters and marks by category, which draw nothing all the same.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0d\uffa0"
    "\U000e0100-\U000e01ef]"
)


def visible(text: str) -> str:
    """`text` with control, bidirectional and invisible characters spelled out, as in `\\x1b`.

    Newlines and tabs stay. Markup is not escaped: hand the result to a view as plain text.
    """
    return _NOT_PLAIN.sub(_spell, text)


def _spell(match: re.Match[str]) -> str:
    character = match[0]
    hidden = unicodedata.category(character) in _HIDDEN_CATEGORIES or _BLANK.match(character)
    return character.encode("unicode_escape").decode() if hidden else character


def one_line(text: str, longest: int = 200) -> str:
    """For a label. What is left out is in the middle, and is marked."""
    if len(text) > longest:
        text = f"{text[: longest * 2 // 3]} … {text[-(longest // 3) :]}"
    return visible(text).replace("\n", " ↵ ").replace("\t", " ")


def age(seconds: float) -> str:
    """In its largest unit, as in `3h`; `now` within a minute."""
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{int(seconds // length)}{unit}"
    return "now"


def short_path(path: Path, home: Path) -> str:
    """`path` with the home folder written as `~`."""
    return str("~" / path.relative_to(home) if path.is_relative_to(home) else path)
