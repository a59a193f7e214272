"""The values that a line itself gives its variables, put where they are used."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from hook_core.shell._model import Piece, Redirect, Word
from hook_core.shell._reading import Block, Reading, Simple
from hook_core.shell._words import make_word, tail

_DECLARERS = frozenset({"export", "declare", "typeset", "local", "readonly"})
_SETTERS = _DECLARERS | {
    *("read", "readarray", "mapfile", "getopts", "unset", "let", "wait", "set", "shopt", "trap"),
    *("eval", "source", ".", "builtin", "command", "time", "(("),
}
_MOST_READINGS = 64

Variant = tuple[tuple[Word, ...], tuple[Redirect, ...], bool]
"""Words, redirects, and whether they are only a guess."""


@dataclass(slots=True)
class Variables:
    values: dict[str, list[Word]] = field(default_factory=dict)
    """Every value that a name is given anywhere in the line, whatever the order."""
    complete: bool = True
    """Nothing in the line can set a variable unseen."""

    def including(self, block: Block) -> "Variables":
        found = Variables({name: list(words) for name, words in self.values.items()}, self.complete)
        blocks = [block]
        while blocks:
            for simple in blocks.pop().simples:
                blocks += simple.nested
                found._collect(simple)
        found.complete &= "IFS" not in found.values
        return found

    def _collect(self, simple: Simple) -> None:
        for assignment in simple.assignments:
            for value in assignment.values:
                self._add(assignment.name, value, globs=simple.role == "head")
        name = simple.words[0].text if simple.words else ""
        if name in _DECLARERS:
            for word in simple.words[1:]:
                if match := re.match(r"(\w+)=", word.text):
                    self._add(match[1], tail(word, match.end()), globs=False)
        sets = name in _SETTERS or (name == "printf" and simple.words[1:2] and _is_option(simple))
        if sets or simple.caveat or any(word.live for word in simple.words):
            self.complete = False

    def _add(self, name: str, value: Word, *, globs: bool) -> None:
        known = self.values.setdefault(name, [])
        if len(known) <= _MOST_READINGS:
            value = value if globs else replace(value, pattern=None)
            earlier = {n: self.values[n][-1] for n in _names([value]) if self.values.get(n)}
            known.append(value)
            if earlier and sum(len(word.text) for word in earlier.values()) < 4096:
                known += _substitute(value, earlier, split=False)

    def variants(self, simple: Simple, given: Iterable[str], reading: Reading) -> list[Variant]:
        """The command once for each value. `given` names the variables that are surely set."""
        words, redirects = tuple(simple.words), tuple(simple.redirects)
        original: list[Variant] = [(words, redirects, False)]
        if not self.values:
            return original
        used = [*words, *(redirect.target for redirect in redirects if redirect.kind != "text")]
        names = [name for name in _names(used) if self.values.get(name)]
        count = math.prod(len(self.values[name]) for name in names)
        if not names or count > _MOST_READINGS:
            return original
        longest = max(len(value.text) for name in names for value in self.values[name])
        size = sum(len(word._pieces) for word in used) * (1 + longest // 16)
        if not reading.has_room(count, count * size):
            return original
        sure = self.complete and set(given).issuperset(names)
        exact = sure and all(self._exact(name, used) for name in names)
        found = [] if exact else original
        for values in itertools.product(*(self.values[name] for name in names)):
            chosen = dict(zip(names, values, strict=True))
            new_words = tuple(new for word in words for new in _substitute(word, chosen))
            found.append((new_words, tuple(_redirects(redirects, chosen)), not exact))
        return found

    def _exact(self, name: str, used: Sequence[Word]) -> bool:
        values = self.values[name]
        if any(value.pattern for value in values):
            # A glob stands for its matches only where it is the whole word.
            alone = all(len(word._pieces) == 1 for word in used if name in _names([word]))
            return alone and all(value.known for value in values)
        return all(value.known for value in values)


def _is_option(simple: Simple) -> bool:
    return simple.words[1].text.startswith("-") or not simple.words[1].known


def _names(words: Sequence[Word]) -> list[str]:
    pieces = (piece for word in words if not word.known for piece in word._pieces)
    return list(dict.fromkeys(p.variable for p in pieces if p.expands and p.variable))


def _redirects(redirects: Sequence[Redirect], chosen: Mapping[str, Word]) -> Iterator[Redirect]:
    for redirect in redirects:
        targets = _substitute(redirect.target, chosen) if redirect.kind != "text" else []
        for target in targets or [redirect.target]:
            yield replace(redirect, target=target)


def _substitute(word: Word, chosen: Mapping[str, Word], *, split: bool = True) -> list[Word]:
    if word.known:
        return [word]
    fields: list[list[Piece]] = [[]]
    for piece in word._pieces:
        value = chosen.get(piece.variable) if piece.expands else None
        if value is None or value.pattern:
            fields[-1] += value._pieces if value else [piece]
            continue
        for part in value._pieces or (Piece("", True),):
            if part.expands or part.variable or piece.quoted or not split:
                fields[-1].append(part._replace(quoted=piece.quoted or not part.expands))
                continue
            for count, run in enumerate(re.split(r"[ \t\n]+", part.text)):
                fields += [[]] * bool(count)
                fields[-1] += [Piece(run, False)] * bool(run)
    return [make_word(pieces, word.source, word.live) for pieces in fields if pieces]
