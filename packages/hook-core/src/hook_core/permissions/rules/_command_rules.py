"""A `Bash(…)` specifier, and the plain reading by which an allow rule covers a command."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from hook_core._patterns import regex
from hook_core.permissions.rules._wildcard import fits
from hook_core.shell import Assignment, Word

_STAR = regex(r"(?<!\\)\*")


@dataclass(frozen=True, slots=True)
class TextPattern:
    """Exact (`npm test`), prefix (`npm test:*`, `npm test *`) or wildcard (`git * --dry-run`)."""

    forms: tuple[tuple[str, ...], ...]

    def matches(self, text: str) -> bool:
        return any(fits(runs, text) for runs in self.forms)


@functools.lru_cache(maxsize=8192)
def text_pattern(specifier: str, *, lenient: bool = False) -> TextPattern:
    """A specifier as a pattern for a command's text.

    `lenient` is the reading of deny and ask rules: a last ` *` is always optional, and `:*` may
    follow other stars.
    """
    specifier = specifier.strip() if lenient else _joining(specifier.strip())
    if specifier.endswith(":*"):
        stem = specifier.removesuffix(":*")
        return _prefix(_runs(stem) if lenient and not is_literal(specifier) else [stem])
    runs = _runs(specifier)
    if len(runs) == 1:
        return TextPattern(((specifier,),))
    ends_in_a_lone_star = not runs[-1] and runs[-2].endswith(" ")
    if ends_in_a_lone_star and (lenient or len(runs) == 2):
        return _prefix([*runs[:-2], runs[-2].removesuffix(" ")])
    return TextPattern((tuple(runs),))


def is_literal(specifier: str) -> bool:
    """After a space, as in `git push * :*`, Claude Code takes all before `:*` for plain text."""
    return specifier.endswith(" :*")


def _prefix(runs: Sequence[str]) -> TextPattern:
    """These runs alone, or with more words after them."""
    return TextPattern((tuple(runs), (*runs[:-1], runs[-1] + " ", "")))


def _joining(text: str) -> str:
    """An escaped space is no gap between words: `a\\ --dry-run` has no such flag."""
    return text.replace("\\ ", "\\\0")


def _runs(specifier: str) -> list[str]:
    return [run.replace("\\*", "*") for run in _STAR.split(specifier)]


def program_of(specifier: str) -> str:
    """The program that a specifier names, without its folder; empty when it could be any."""
    words = specifier.strip().removesuffix(":*").split(None, 1)
    return words[0].rpartition("/")[2] if words and re.fullmatch(r"[\w./+~-]+", words[0]) else ""


def spellings(assignments: Sequence[Assignment], words: Sequence[Word]) -> tuple[str, str]:
    """The command as it was typed, and without its quotes.

    In the second a space inside a word is a NUL, so that it cannot pass for a gap between words.
    """
    typed = [f"{a.name}={a.values[0].source}" for a in assignments] + [w.source for w in words]
    plain = [f"{a.name}={a.values[0].text}" for a in assignments] + [w.text for w in words]
    return " ".join(map(_joining, typed)), " ".join(
        word.replace(" ", "\0") or "\0" for word in plain
    )
