"""The values that a line itself gives its variables, put where they are used."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hook_core._patterns import regex
from hook_core._script.model import Piece, Redirect, Word
from hook_core._script.words import make_word
from hook_core.shell import _zsh
from hook_core.shell._reading import DECLARERS, Block, Reading, Simple

_SETTERS = {
    *DECLARERS,
    *("read", "readarray", "mapfile", "getopts", "unset", "let", "wait", "set", "shopt", "trap"),
    *("eval", "source", ".", "builtin", "command", "time", "((", "printf"),
    *_zsh.SETTERS,
}
_SETS_NOTHING = regex(
    r"set(?: [-+](?:[eux]*o (?:pipefail|errexit|nounset|xtrace)|[eux]+))++"  # set -euo pipefail
    r"|wait"
    r"|command -[vV] .*"
    r"|export(?: \w+=\S*+)++"  # Its values are seen.
    r"|printf (?:--|[^-$`]).*",  # Only `printf -v` sets one.
    re.S,
)
"""Uses of the setters that give no variable a value unseen."""
_OWN_SHELL = regex(r"\$\((?!\()|`|[<>]\(")
_BLANKS = regex(r"[ \t\n]+")
_MOST_VARIANTS = 64
_LONGEST_INSERTED = 4096

_Choice = Mapping[str, Word]
"""One value for each of some variables."""


class Variant(NamedTuple):
    """A command's words and redirects, with one choice of values put in."""

    words: tuple[Word, ...]
    redirects: tuple[Redirect, ...]
    guessed: bool = False
    """The variables may also hold something else."""


@dataclass(slots=True)
class Variables:
    values: dict[str, list[Word]] = field(default_factory=dict)
    """Every value that a name is given anywhere in the line, whatever the order."""
    complete: bool = True
    """Nothing in the line can set a variable unseen."""

    def including(self, block: Block) -> "Variables":
        """These variables, with what the block and its substitutions do to them."""
        if "$" not in block.text and "((" not in block.text:
            return self  # Nothing in it can use one.
        found = Variables({name: list(words) for name, words in self.values.items()}, self.complete)
        blocks = [block]
        unknown_programs: list[Word] = []
        while blocks:
            for simple in blocks.pop().simples:
                blocks += simple.nested
                found._collect(simple)
                unknown_programs += (word for word in simple.words[:1] if not word.known)
        if "IFS" in found.values or any(map(found._may_be_setter, unknown_programs)):
            found.complete = False
        return found

    def _may_be_setter(self, program: Word) -> bool:
        """Whether a program that a variable names could set another, as in `r=read; $r x`."""
        if len(program._pieces) > 1:
            is_path = any("/" in piece.text for piece in program._pieces if not piece.expands)
            return not is_path
        if any(piece.modifiers for piece in program._pieces):
            return True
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
        """Note a value as it is written, and again with the latest values of its own variables."""
        known = self.values.setdefault(name, [])
        if len(known) > _MOST_VARIANTS:
            return
        if not globs:
            value = replace(value, pattern=None)
        latest = {used: self.values[used][-1] for used in _names([value]) if self.values.get(used)}
        known.append(value)
        if latest and sum(len(word.text) for word in latest.values()) < _LONGEST_INSERTED:
            known += _substitute(value, latest, split=False)

    def variants(self, simple: Simple, given: Iterable[str], reading: Reading) -> list[Variant]:
        """The command once for each value. `given` names the variables that are surely set."""
        as_written = Variant(tuple(simple.words), tuple(simple.redirects))
        if not self.values:
            return [as_written]
        files = [redirect.target for redirect in simple.redirects if redirect.kind != "text"]
        used = [*simple.words, *files]
        names = [name for name in _names(used) if self.values.get(name)]
        if not names or not self._fits(names, used, reading):
            return [as_written]
        surely_set = self.complete and set(given).issuperset(names)
        exact = surely_set and all(self._is_exact(name, used) for name in names)
        found = [] if exact else [as_written]
        for values in itertools.product(*(self.values[name] for name in names)):
            choice = dict(zip(names, values, strict=True))
            # zsh neither splits a value into words nor takes it for a glob.
            split = not (_bash_splits(used, choice) and reading.is_zsh())
            words = [new for word in simple.words for new in _substitute(word, choice, split=split)]
            redirects = _redirects(simple.redirects, choice, split=split)
            found.append(Variant(tuple(words), tuple(redirects), guessed=not exact))
        return found

    def _fits(self, names: Sequence[str], used: Sequence[Word], reading: Reading) -> bool:
        """Whether the limits have room for all the variants. If so, the room is taken."""
        count = math.prod(len(self.values[name]) for name in names)
        if count > _MOST_VARIANTS:
            return False
        longest = max(len(value.text) for name in names for value in self.values[name])
        size = sum(len(word._pieces) for word in used) * (1 + longest // 16)
        return reading.take_room(count, count * size)

    def counts_only(self, name: str) -> bool:
        """Whether a loop's counter is set nowhere else. bash would evaluate any text in it."""
        return self.complete and {value.text for value in self.values[name]} == {f"${name}"}

    def _is_exact(self, name: str, used: Sequence[Word]) -> bool:
        """Whether putting in the variable's values tells all that the words can become."""
        values = self.values[name]
        if not all(value.known for value in values):
            return False
        if not any(value.pattern for value in values):
            return True
        # A glob stands for its matches only where it is the whole word, as it is.
        users = [word._pieces for word in used if name in _names([word])]
        return all(len(pieces) == 1 and not pieces[0].modifiers for pieces in users)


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
    """Whether all that is live in it is substitutions, whose variables end with their shells."""
    expansions = [piece for piece in word._pieces if piece.expands]
    return bool(expansions) and all(p.variable or _OWN_SHELL.match(p.text) for p in expansions)


def _expansions(words: Sequence[Word]) -> Iterator[Piece]:
    """The plain `$name` pieces of the words."""
    for word in words:
        if not word.known:
            yield from (piece for piece in word._pieces if piece.expands and piece.variable)


def _names(words: Sequence[Word]) -> list[str]:
    return list(dict.fromkeys(piece.variable for piece in _expansions(words)))


def _bash_splits(words: Sequence[Word], choice: _Choice) -> bool:
    """Whether a value with a blank in it is used without quotes."""
    values = (choice.get(piece.variable) for piece in _expansions(words) if not piece.quoted)
    parts = (part for value in values if value for part in value._pieces)
    return any(not part.expands and _BLANKS.search(part.text) for part in parts)


def _redirects(redirects: Sequence[Redirect], choice: _Choice, *, split: bool) -> list[Redirect]:
    found = []
    for redirect in redirects:
        is_file = redirect.kind != "text"
        targets = _substitute(redirect.target, choice, split=split) if is_file else []
        found += [replace(redirect, target=target) for target in targets] or [redirect]
    return found


def _substitute(word: Word, choice: _Choice, *, split: bool) -> list[Word]:
    """What a word becomes. With `split`, an unquoted value is cut at its blanks, as bash does."""
    if word.known:
        return [word]
    fields: list[list[Piece]] = [[]]
    for piece in word._pieces:
        value = _value_of(piece, choice)
        if value is None:
            fields[-1].append(piece)
        elif value.pattern:
            fields[-1] += value._pieces
        else:
            _insert(fields, value, quoted=piece.quoted, split=split)
    return [make_word(pieces, word.source, word.live) for pieces in fields if pieces]


def _value_of(piece: Piece, choice: _Choice) -> Word | None:
    value = choice.get(piece.variable) if piece.expands else None
    if value is None or not piece.modifiers:
        return value
    if not value.known or value.pattern or value.home:
        return None
    text = _zsh.modify(value.text, piece.modifiers)
    return make_word([Piece(text, quoted=True)], text)


def _insert(fields: list[list[Piece]], value: Word, *, quoted: bool, split: bool) -> None:
    """Add a value to the last of the words in the making, starting a new one at each blank."""
    for part in value._pieces or (Piece("", quoted=True),):
        if part.expands:
            fields[-1].append(part._replace(quoted=quoted))
        elif part.variable or quoted or not split:
            fields[-1].append(part._replace(quoted=True))
        else:
            for count, run in enumerate(_BLANKS.split(part.text)):
                if count:
                    fields.append([])
                if run:
                    fields[-1].append(Piece(run, quoted=False))
