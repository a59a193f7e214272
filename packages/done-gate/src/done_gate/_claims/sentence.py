"""A sentence as words of known classes, its clauses, and the entries that it matches."""

import functools
import re
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from done_gate._claims import lexicon as built_in
from done_gate._claims.lexicon import Classes, Entry, Lexicon
from done_gate._claims.pieces import QUOTATION_MARKS, pieces_of

UNREAL = frozenset({"unreal"})
"""The meaning of a stretch that states nothing, such as a condition."""
NOT_ASSERTED = UNREAL | {"unasserted"}
"""With the stretches that are denied, hoped for, remembered or passed on."""
DOUBTFUL = frozenset({"doubtful"})
"""The meaning of a stretch that may be asserted, but is not known to be."""

_WHOLE_NUMBER = re.compile(r"[0-9]{1,6}|[0-9]{1,3}(?:[,.][0-9]{3}){1,2}")
_MOST_PIECES = 400


class Word(NamedTuple):
    text: str
    classes: Classes
    number: int = 0


_START = Word("", built_in.START)
_END = Word("", built_in.END)
_classes = attrgetter("classes")
_number = attrgetter("number")


class Found(NamedTuple):
    """An entry, and the words from `start` up to `end` that match it."""

    entry: Entry
    start: int
    end: int


class Sentence:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text
        self.lexicon = lexicon
        inner = _words(pieces_of(text)[-_MOST_PIECES:], lexicon)
        if any(map(_number, inner)):
            inner = _with_ratios(inner)
        while inner and "period" in inner[-1].classes:
            inner.pop()
        self.words = [_START, *inner, _END]
        in_order = list(map(_classes, self.words))
        distinct = set(in_order)
        self.classes: Classes = frozenset().union(*distinct)
        self._needs_met = lexicon.needs_met(distinct)
        self._tags = "".join(map(lexicon.tags.__getitem__, in_order))
        self._stretches: dict[frozenset[str], list[Found]] = {}

    @property
    def asks(self) -> bool:
        return "question-mark" in self.classes

    def find(self, meanings: frozenset[str]) -> Iterator[Found]:
        for entry in self.lexicon.possible(self._needs_met, meanings):
            for match in self.lexicon.compiled(entry.pattern).finditer(self._tags):
                found = Found(entry, *match.span())
                if not self._is_void(found):
                    yield found

    def _is_void(self, found: Found) -> bool:
        entry = found.entry
        if entry.unless and self.holds(entry.unless, *self.clause_of(found)):
            return True
        return bool(entry.unless_nearby) and self.holds(entry.unless_nearby)

    def stated(self, meanings: frozenset[str], outside: frozenset[str]) -> Iterator[Found]:
        """The matches that do not end in a stretch with one of the meanings in `outside`."""
        return (found for found in self.find(meanings) if not self.is_within(found, outside))

    def is_within(self, found: Found, meanings: frozenset[str]) -> bool:
        if meanings not in self._stretches:
            self._stretches[meanings] = list(self.find(meanings))
        return any(each.start < found.end <= each.end for each in self._stretches[meanings])

    def holds(self, pattern: str, start: int = 0, end: int | None = None) -> bool:
        return bool(self.lexicon.compiled(pattern).search(self._tags[start:end]))

    def match_at(self, pattern: str, start: int) -> list[Word]:
        """The words from `start` on that match, or none."""
        match = self.lexicon.compiled(pattern).match(self._tags, start)
        return self.words[start : match.end()] if match else []

    def clause_of(self, found: Found) -> tuple[int, int]:
        """A match widened to the marks or conjunctions on either side of it."""
        start = max((at + 1 for at in self._breaks if at < found.start), default=0)
        end = min((at for at in self._breaks if at >= found.end), default=len(self.words))
        return start, end

    @functools.cached_property
    def _breaks(self) -> list[int]:
        return [match.start() for match in self.lexicon.compiled("break").finditer(self._tags)]


def _words(pieces: list[str], lexicon: Lexicon) -> list[Word]:
    """The longest known word wins, so "no longer" is not "no"."""
    lowered = tuple(map(str.lower, pieces))
    words: list[Word] = []
    end = 0
    for at, piece in enumerate(pieces):
        if at < end:
            continue
        length = lexicon.longest.get(lowered[at : at + 2], 1)
        while length > 1 and lowered[at : at + length] not in lexicon.words:
            length -= 1
        if length > 1:
            words.append(Word(lowered[at], lexicon.words[lowered[at : at + length]]))
            end = at + length
        else:
            words += _alone(piece, lexicon)
    return words


@functools.lru_cache(maxsize=8192)
def _alone(piece: str, lexicon: Lexicon) -> tuple[Word, ...]:
    if classes := lexicon.words.get((piece.lower(),)):
        return (Word(piece.lower(), classes),)
    if piece[0] == "`":
        return _code(piece.strip("`"), lexicon)
    if piece[0] in QUOTATION_MARKS and len(piece) > 1:
        return (Word(piece, built_in.QUOTATION),)
    if _WHOLE_NUMBER.fullmatch(piece):
        number = int(re.sub("[,.]", "", piece))
        return (Word(piece, built_in.NUMBER if number else built_in.ZERO, number),)
    is_plain = piece.replace("-", "").isalpha() and piece[1:].islower() and piece[0] != "-"
    if not is_plain and (classes := _shape(piece, lexicon)):
        return (Word(piece, classes),)
    for endings, classes in lexicon.endings:
        if piece.lower().endswith(endings):
            return (Word(piece, classes),)
    return (Word(piece, built_in.UNKNOWN),)


def _code(code: str, lexicon: Lexicon) -> tuple[Word, ...]:
    """A command stands for the check that it runs, and `lint && test` for both."""
    known = [
        Word(command, classes)
        for command in map(str.strip, code.split("&&"))
        if (classes := _shape(command, lexicon))
    ]
    joint = Word("&", lexicon.words["&",])
    joined = [each for word in known for each in (joint, word)]
    return tuple(joined[1:]) or (Word(code, built_in.CODE),)


def _shape(text: str, lexicon: Lexicon) -> Classes | None:
    start = text[:200]
    return next((classes for shape, classes in lexicon.shapes if shape.search(start)), None)


def _with_ratios(words: list[Word]) -> list[Word]:
    """With "42/42" and "40 of 42" as one word each."""
    joined: list[Word] = []
    for word in words:
        is_ratio = (
            word.number
            and len(joined) > 1
            and "out-of" in joined[-1].classes
            and joined[-2].text[:1].isdigit()
        )
        if is_ratio:
            some = joined[-2].number
            classes = built_in.RATIO if some == word.number else built_in.SHORTFALL
            joined[-2:] = [Word(f"{some}/{word.number}", classes, some)]
        else:
            joined.append(word)
    return joined
