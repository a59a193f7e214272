"""A language's word classes and its named entries, loaded from files of data.

Each distinct set of classes has one character, its tag. A sentence is then a short string of tags,
and an entry's pattern, which names classes, compiles to a regular expression over that string.
`docs/claims.md` describes the files.
"""

import functools
import itertools
import operator
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from done_gate._claims.pieces import bare_words, pieces_of

Classes = frozenset[str]

FOLDER = Path(__file__).with_name("languages")

START = frozenset({"start"})
END = frozenset({"end"})
UNKNOWN = frozenset({"unknown", "word"})
CODE = frozenset({"code", "word"})
QUOTATION = frozenset({"quotation", "word"})
NUMBER = frozenset({"number", "count"})
ZERO = frozenset({"zero", "none"})
RATIO = frozenset({"ratio", "count"})
"""As in "42 of 42"."""
SHORTFALL = frozenset({"shortfall"})
"""As in "40 of 42"."""
_BUILT_IN = (START, END, UNKNOWN, CODE, QUOTATION, NUMBER, ZERO, RATIO, SHORTFALL)

_CHOICE = re.compile(r"\{([^{}]*)\}")
_TEST_IN_CAMEL_CASE = re.compile(r"est(?:[A-Z]|(?<=[a-z]Test))")
"""As in `TestTotal`, `testTotal` and `CartTest`."""
_LITERAL = re.compile(r'"([^"]+)"')
_TERM = re.compile(r'(?P<look>!<|[!&<])?(?P<name>"[^"]+"|[a-z][a-z-]*)|(?P<group>\((?!\?))|\s+')
_LOOKS = {"!": "?!", "&": "?=", "<": "?<=", "!<": "?<!"}


@dataclass(frozen=True, eq=False)
class Entry:
    """One way of saying one thing."""

    name: str
    means: str
    needs: tuple[Classes, ...]
    """Every match holds a word of some class in each set. Other sentences are not searched."""
    pattern: str
    unless: str = ""
    """A pattern that voids a match when it is found in the same clause."""
    unless_nearby: str = ""
    """The same, anywhere in the sentence."""
    about: tuple[str, ...] = ()
    """Its subjects, whatever the sentence names."""
    otherwise: tuple[str, ...] = ()
    """Its subjects when the sentence names none."""
    firm: bool = True
    matches: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()

    @property
    def patterns(self) -> list[str]:
        return [self.pattern, self.unless, self.unless_nearby, *map(" ".join, self.needs)]


class Lexicon:
    def __init__(self, data: dict[str, Any]) -> None:
        self.phrases: dict[str, str] = data["phrases"]
        self.entries = tuple(self._entry(name, fields) for name, fields in data["entries"].items())
        self._closed = frozenset(data["closed"].split())
        self.words = {
            pieces: self._opened(classes) for pieces, classes in self._classes_by_word(data).items()
        }
        """A word is a run of pieces: "make sure" is two, and so is "测试"."""
        self.longest: dict[tuple[str, ...], int] = {}
        """For two pieces, the length of the longest word that starts with them."""
        for pieces in sorted(self.words, key=len):
            if len(pieces) > 1:
                self.longest[pieces[:2]] = len(pieces)
        self.endings = [
            (tuple(spellings(listed)), UNKNOWN | {name}) for name, listed in data["endings"].items()
        ]
        self.shapes = [
            (re.compile(shape), CODE | set(names.split()))
            for names, shape in data["shapes"].items()
        ]
        guessed = [classes for _, classes in (*self.endings, *self.shapes)]
        distinct = sorted({*_BUILT_IN, *self.words.values(), *guessed}, key=_openness)
        self.tags = {classes: chr(number) for number, classes in enumerate(distinct)}
        self._tags_of: dict[str, list[int]] = defaultdict(list)
        for number, classes in enumerate(distinct):
            for name in classes:
                self._tags_of[name].append(number)
        self.compiled = functools.cache(self._compile)
        needs = dict.fromkeys(need for entry in self.entries for need in entry.needs)
        self._bits = {need: 1 << number for number, need in enumerate(needs)}
        """Each of the entries' needs is a bit, so that a number says which of them are met."""
        self._bits_of: dict[str, int] = defaultdict(int)
        for need, bit in self._bits.items():
            for name in need:
                self._bits_of[name] |= bit
        self._met_by = functools.cache(self._needs_met_by)
        self._meaning = functools.cache(self._entries_meaning)
        self._needed = functools.cache(self._needed_for)
        self._sufficing = functools.lru_cache(maxsize=4096)(self._entries_met)
        self._expand = functools.cache(self._expand_name)

    def _classes_by_word(self, data: dict[str, Any]) -> dict[tuple[str, ...], set[str]]:
        found = defaultdict(set)
        for names, listed in data["words"].items():
            for spelling in spellings(listed):
                found[tuple(pieces_of(spelling))].update(names.split())
        for name, marks in data["marks"].items():
            for mark in marks.split():
                found[tuple(pieces_of(mark))].add(name)
        patterns = [pattern for entry in self.entries for pattern in entry.patterns]
        for literal in _LITERAL.finditer(" ".join([*patterns, *self.phrases.values()])):
            found[tuple(pieces_of(literal[1]))].add(literal[0])
        for name, listed in data["endings"].items():
            endings = tuple(spellings(listed))
            for pieces, classes in found.items():
                if len(pieces) == 1 and pieces[0].endswith(endings):
                    classes.add(name)
        return found

    def _opened(self, names: Iterable[str]) -> Classes:
        """Whatever is in no closed class is also a plain `word`, as "error" in "error tests"."""
        classes = frozenset(names)
        return classes if classes & self._closed else classes | {"word"}

    def needs_met(self, words: Iterable[Classes]) -> int:
        return _together(map(self._met_by, words))

    def _needs_met_by(self, classes: Classes) -> int:
        return _together(self._bits_of.get(name, 0) for name in classes)

    def possible(self, met: int, meanings: frozenset[str]) -> tuple[Entry, ...]:
        """The entries with one of these meanings whose needs are all met."""
        return self._sufficing(met & self._needed(meanings), meanings)

    def _entries_met(self, met: int, meanings: frozenset[str]) -> tuple[Entry, ...]:
        return tuple(entry for entry, needed in self._meaning(meanings) if needed & met == needed)

    def _needed_for(self, meanings: frozenset[str]) -> int:
        return _together(needed for _, needed in self._meaning(meanings))

    def _entries_meaning(self, meanings: frozenset[str]) -> list[tuple[Entry, int]]:
        entries = (entry for entry in self.entries if entry.means in meanings)
        return [(entry, _together(map(self._bits.__getitem__, entry.needs))) for entry in entries]

    def may_mean(self, text: str, meanings: frozenset[str]) -> bool:
        """A quick test that spares most lines a reading. It needs spaces between words."""
        met = _together(filter(None, map(self._cues.get, bare_words(text))))
        if "`" in text or "_" in text or _TEST_IN_CAMEL_CASE.search(text):
            met |= self._met_by_code
        return bool(self.possible(met, meanings))

    @functools.cached_property
    def _cues(self) -> dict[str, int]:
        """The needs that a bare word may be a sign of."""
        cues: dict[str, int] = {}
        for pieces, classes in self.words.items():
            if met := self._met_by(classes):
                cue = max(bare_words(" ".join(pieces)), key=len, default="")
                cues[cue] = cues.get(cue, 0) | met
        return cues

    @functools.cached_property
    def _met_by_code(self) -> int:
        return self.needs_met(classes for _, classes in self.shapes)

    def _entry(self, name: str, fields: dict[str, Any]) -> Entry:
        needs = tuple(
            frozenset().union(*(self.alternatives(each) or () for each in group.split()))
            for group in fields["needs"].split("+")
        )
        kinds = {key: tuple(fields.get(key, "").split()) for key in ("about", "otherwise")}
        examples = {key: tuple(fields.get(key, ())) for key in ("matches", "misses")}
        values: dict[str, Any] = {**fields, "needs": needs, **kinds, **examples}
        return Entry(name, **values)

    def _compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(_TERM.sub(self._translate, pattern), re.DOTALL)

    def _translate(self, term: re.Match[str]) -> str:
        if term["group"]:
            return "(?:"
        if not term["name"]:
            return ""
        expanded = self._expand(term["name"])
        return f"({_LOOKS[term['look']]}{expanded})" if term["look"] else expanded

    def _expand_name(self, name: str) -> str:
        names = self.alternatives(name)
        if names is None:
            return f"(?:{_TERM.sub(self._translate, self.phrases[name])})"
        numbers = sorted({number for each in names for number in self._tags_of.get(each, ())})
        return f"[{''.join(_ranges(numbers))}]" if numbers else r"[^\s\S]"

    def alternatives(self, name: str) -> set[str] | None:
        """The classes that a name stands for. None if it is a phrase of more than one word."""
        if name not in self.phrases:
            return {name}
        names: set[str] = set()
        for choice in map(str.strip, self.phrases[name].split("|")):
            is_name = re.fullmatch(r'"[^"]+"|[a-z-]+', choice)
            if not is_name or (more := self.alternatives(choice)) is None:
                return None
            names |= more
        return names


def _together(bits: Iterable[int]) -> int:
    return functools.reduce(operator.or_, bits, 0)


def _openness(classes: Classes) -> tuple[bool, list[str]]:
    """Sorted by this, a class's tags are mostly neighbours, and its pattern is short."""
    return "word" in classes, sorted(classes, reverse=True)


def _ranges(numbers: list[int]) -> Iterator[str]:
    for _, pairs in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [re.escape(chr(number)) for _, number in pairs]
        yield run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}"


def spellings(listed: str) -> Iterator[str]:
    """The words of a list: "pass{,es} | ok" gives "pass", "passes" and "ok"."""
    for item in listed.replace("\n", "|").split("|"):
        choices = [
            part.split(",") if number % 2 else [part]
            for number, part in enumerate(_CHOICE.split(item))
        ]
        spelt = ("".join(parts).strip() for parts in itertools.product(*choices))
        yield from filter(None, spelt)


@functools.cache
def data_of(name: str) -> dict[str, Any]:
    """A file's own content."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _with_bases(name: str) -> dict[str, Any]:
    """Words add to those of the files that a file extends. Phrases and entries' fields replace."""
    own = data_of(name)
    merged: dict[str, Any] = defaultdict(dict, closed="")
    for layer in (*map(_with_bases, own.get("extends", ())), own):
        merged["closed"] += " " + layer.get("closed", "")
        for table in ("phrases", "marks", "shapes", "endings"):
            merged[table] |= layer.get(table, {})
        for key, listed in layer.get("words", {}).items():
            merged["words"][key] = f"{merged['words'].get(key, '')}|{listed}"
        for key, fields in layer.get("entries", {}).items():
            merged["entries"][key] = merged["entries"].get(key, {}) | fields
    return merged


@functools.cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(_with_bases(language))
