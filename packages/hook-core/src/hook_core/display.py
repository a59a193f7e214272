"""Text for people: other people's words shown as text, and counts, ages and durations."""

import re
import unicodedata
from pathlib import Path

__all__ = ["age", "counted", "one_line", "parse_duration", "short_path", "shorten", "visible"]

_NOT_PLAIN = re.compile(r"[^\n\t -~]")
_HIDDEN_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs"})
# Letters and marks by category, which draw nothing all the same.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0d\uffa0"
    "\U000e0100-\U000e01ef]"
)
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_NUMBER = r"[0-9]{1,9}(?:\.[0-9]+)?"
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week)s?|[smhdw]"
_SPAN = rf"({_NUMBER}) ?({_UNIT}) ?"  # 30m, 1.5h, 2 days


def visible(text: str) -> str:
    """`text` with control, bidirectional and invisible characters spelled out, as in `\\x1b`.

    Newlines and tabs stay. Markup is not escaped: hand the result to a view as plain text.
    """
    return _NOT_PLAIN.sub(_spell, text)


def _spell(match: re.Match[str]) -> str:
    character = match[0]
    hidden = unicodedata.category(character) in _HIDDEN_CATEGORIES or _BLANK.match(character)
    return character.encode("unicode_escape").decode() if hidden else character


def shorten(text: str, longest: int) -> str:
    """`text` in at most `longest` characters, of which the last is `…` when its end was cut."""
    if len(text) <= longest:
        return text
    return text[: max(longest - 1, 0)] + "…"


def one_line(text: str, longest: int = 200) -> str:
    """`text` as a visible label of one line. What is left out is in the middle, and is marked."""
    if len(text) > longest:
        start = text[: longest * 2 // 3]
        end = text[len(text) - longest // 3 :]
        text = f"{start} … {end}"
    return visible(text).replace("\n", " ↵ ").replace("\t", " ")


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in `1 call` and `1,200 calls`. `plural` is for odd nouns."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def age(seconds: float) -> str:
    """A time span in its largest unit up to days, as in `3h`; `now` within a minute."""
    for unit in "dhm":
        if seconds >= _SECONDS_IN[unit]:
            return f"{int(seconds // _SECONDS_IN[unit])}{unit}"
    return "now"


def parse_duration(text: str, *, bare_seconds: bool = False) -> float | None:
    """The seconds in `45s`, `30m`, `1.5h`, `1h30m`, `2 days` or `2w`; None for anything else.

    A number with no unit counts only with `bare_seconds`, since elsewhere it may be a date.
    """
    if bare_seconds and re.fullmatch(_NUMBER, text):
        return float(text)
    if not re.fullmatch(f"(?:{_SPAN})+", text.lower()):
        return None
    spans = re.findall(_SPAN, text.lower())
    return sum(float(number) * _SECONDS_IN[unit[0]] for number, unit in spans)


def short_path(path: Path, home: Path) -> str:
    """`path` with the home folder written as `~`."""
    return str("~" / path.relative_to(home) if path.is_relative_to(home) else path)
