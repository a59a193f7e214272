"""Telling a program's options from its operands, the way getopt does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hook_core._script.model import Word
from hook_core._script.words import tail


@dataclass(frozen=True, slots=True)
class Arguments:
    options: Sequence[tuple[str, Word | None]]
    """Bundles are taken apart: `-rf` is `-r` and `-f`."""
    operands: Sequence[Word]

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.options)

    def values(self, *names: str) -> list[Word]:
        return [value for name, value in self.options if value is not None and name in names]


def split_options(
    words: Sequence[Word],
    valued: Collection[str] = (),
    *,
    anywhere: bool = False,
    attached: Collection[str] = (),
    abbreviated: bool = False,
) -> Arguments:
    """`valued` options take a value; `attached` ones only within their own word.

    Options end at the first operand, unless they may stand `anywhere`.
    """
    options: list[tuple[str, Word | None]] = []
    operands: list[Word] = []
    rest = iter(words)
    for word in rest:
        text = word.text
        if text == "--" or not text.startswith("-") or text == "-":
            operands += [word] * (text != "--")
            if text == "--" or not anywhere:
                operands += rest
        elif text.startswith("--") or text in valued:
            name, equals, _ = text.partition("=")
            if abbreviated and name not in valued and name.startswith("--"):
                name = next((long for long in valued if long.startswith(name)), name)
            value = tail(word, text.index("=") + 1) if equals else None
            options.append((name, next(rest, None) if name in valued and not equals else value))
        else:
            for end, letter in enumerate(text[1:200], start=2):
                name = "-" + letter
                if name in valued or name in attached:
                    value = tail(word, end) if text[end:] else None
                    options.append((name, value or (next(rest, None) if name in valued else None)))
                    break
                options.append((name, None))
    return Arguments(options, operands)
