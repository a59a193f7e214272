"""The values that a line itself gives its variables, put where they are used."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from hook_core._script.model import Piece, Redirect, Word
from hook_core._script.words import make_word
from hook_core.shell._reading import DECLARERS, Block, Reading, Simple

_SETTERS = DECLARERS | {
    *("read", "readarray", "mapfile", "getopts", "unset", "let", "wait", "set", "shopt", "trap"),
    *("eval", "source", ".", "builtin", "command", "time", "((", "printf"),
}
_SETS_NOTHING = re.compile(
    r"set(?: [-+](?:[eux]*o (?:pipefail|errexit|nounset|xtrace)|[eux]+))++|wait|command -[vV] .*"
    r"|export(?: \w+=\S*+)++|printf (?:--|[^-$`]).*",
    re.S,
)
"""Uses of those that give no variable a value unseen."""
_OWN_SHELL = re.compile(r"\$\((?!\()|`|[<>]\(")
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
        programs: list[Word] = []
        while blocks:
            for simple in blocks.pop().simples:
                blocks += simple.nested
                found._collect(simple)
                programs += (word for word in simple.words[:1] if not word.known)
        found.complete &= "IFS" not in found.values and not any(map(found._may_be_setter, programs))
        return found

    def _may_be_setter(self, program: Word) -> bool:
        """As in `r=read; $r x`."""
        if len(program._pieces) > 1:
            return not any("/" in piece.text for piece in program._pieces if not piece.expands)
        values = (value for name in _names([program]) for value in self.values.get(name, ()))
        return any(not _SETTERS.isdisjoint(value.text[:20].split()[:1]) for value in values)

    def _collect(self, simple: Simple) -> None:
        for assignment in simple.assignments:
            for value in assignment.values:
                self._add(assignment.name, value, globs=simple.role == "head")
        for name, value in simple.declared:
            self._add(name, value, globs=False)
        if simple.caveat or _may_set(simple):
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

    def counts_only(self, name: str) -> bool:
        """Whether a loop's counter is set nowhere else. bash would evaluate any text in it."""
        return self.complete and {value.text for value in self.values[name]} == {f"${name}"}

    def _exact(self, name: str, used: Sequence[Word]) -> bool:
        values = self.values[name]
        if any(value.pattern for value in values):
            # A glob stands for its matches only where it is the whole word.
            alone = all(len(word._pieces) == 1 for word in used if name in _names([word]))
            return alone and all(value.known for value in values)
        return all(value.known for value in values)


def _may_set(simple: Simple) -> bool:
    """Whether a builtin, arithmetic or `${name:=value}` may set a variable here."""
    if simple.words and simple.words[0].text in _SETTERS:
        line = " ".join(word.text.replace(" ", "\0") for word in simple.words)
        if not _SETS_NOTHING.fullmatch(line):
            return True
    values = (value for assignment in simple.assignments for value in assignment.values)
    words = (*simple.words, *values, *(redirect.target for redirect in simple.redirects))
    return any(word.live and not _only_substitutes(word) for word in words)


def _only_substitutes(word: Word) -> bool:
    """A substitution has a shell of its own, whose variables end with it."""
    expansions = [piece for piece in word._pieces if piece.expands]
    return bool(expansions) and all(p.variable or _OWN_SHELL.match(p.text) for p in expansions)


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
