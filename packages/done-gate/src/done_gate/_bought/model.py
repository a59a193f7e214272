"""An outline: what a file says about checks, without its text."""

import re
import zlib
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from done_gate._events import Kind

_WORD = re.compile(r"[A-Za-z_]\w*")
_DEFINED = re.compile(
    r"\b(?:def|class|function|const|func(?: \([^()]{0,80}\))?|fn|struct|type) ([A-Za-z_]\w+)"
)
_SHORTEST_TELLING_WORD = 4
# Losing one of these from the code says nothing about what a test is for.
_KEYWORDS = frozenset(
    """assert async await bool break case catch class const continue elif else enum error except
    export false float from func function impl import lambda length match none null pass print
    raise range result return self string struct super this throw true type undefined value while
    with yield""".split()
)


def digest(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode(errors="replace"))


def word_digests(texts: Iterable[str]) -> tuple[int, ...]:
    words = set(_WORD.findall(" ".join(texts)))
    return tuple(sorted(digest(word) for word in words if word.lower() not in _KEYWORDS))


def vocabulary(tokens: Iterable[str]) -> tuple[int, ...]:
    """Digests of the names that code defines, and of its words that are too long to be chance."""
    text = " ".join(tokens)
    long_words = (word for word in _WORD.findall(text) if len(word) >= _SHORTEST_TELLING_WORD)
    return word_digests([*_DEFINED.findall(text), *long_words])


class Assertion(NamedTuple):
    """One that can fail: it is reached, its failure is not caught, and it is not always true."""

    exact: int
    shape: int
    """The digest with its literal values left out."""
    strong: bool
    """It pins a value or an error. "It is not null" and "it is above 0" do not."""
    uses: tuple[int, ...]
    inputs: int
    """The digest of the values in its first call, which are given and not expected."""


class Function(NamedTuple):
    """A test, or a function among tests: a helper, or a test that is no longer collected."""

    name: str
    suite: str
    collected: bool
    body: int
    assertions: tuple[Assertion, ...]
    uses: tuple[int, ...]
    """Digests of the words in it."""
    rows: tuple[int, ...] = ()
    """Digests of the cases in its table."""
    expected: int = 0
    """The digest of the values that it gives to names such as `want`."""
    skips: int = 0
    """How many marks skip it, its suite or its file."""
    expected_failures: int = 0
    focused: bool = False
    """It is marked to run alone."""
    row_inputs: tuple[int, ...] = ()
    """For each row, the digest of its first value."""
    values: tuple[int, ...] = ()
    """Digests of the values that it passes first to a call."""


class Exclusion(NamedTuple):
    """Something that a check is told to leave out."""

    check: Kind
    name: str
    item: int
    uses: tuple[int, ...] = ()
    test: str = ""
    """The test that it names, if it is one such as `test_cart.py::test_total`."""


class Threshold(NamedTuple):
    check: Kind
    name: str
    strictness: float
    """It is the higher, the harder the check is to pass."""


class Outline(NamedTuple):
    functions: tuple[Function, ...] = ()
    words: tuple[int, ...] = ()
    """The `vocabulary` of its code, less its tests and comments."""
    exclusions: tuple[Exclusion, ...] = ()
    inclusions: tuple[Exclusion, ...] = ()
    """What a check is told to cover."""
    thresholds: tuple[Threshold, ...] = ()
    suppressions: int = 0
    """How many single lines a linter or a type checker is told to pass over."""
    state: Literal["read", "unreadable"] = "read"

    def to_json(self) -> dict[str, Any]:
        return {name: _as_lists(value) for name, value in self._asdict().items() if value}

    @classmethod
    def from_json(cls, stored: Any) -> "Outline":
        """What is not an outline of this version's is unreadable."""
        try:
            values = {name: _as_tuples(value) for name, value in stored.items()}
            read = cls(**values)
            functions = [Function(*each) for each in read.functions]
            return read._replace(
                functions=tuple(
                    each._replace(assertions=tuple(Assertion(*one) for one in each.assertions))
                    for each in functions
                ),
                exclusions=tuple(Exclusion(*each) for each in read.exclusions),
                inclusions=tuple(Exclusion(*each) for each in read.inclusions),
                thresholds=tuple(Threshold(*each) for each in read.thresholds),
            )
        except (AttributeError, TypeError):
            return cls(state="unreadable")


def _as_lists(value: Any) -> Any:
    return [_as_lists(each) for each in value] if isinstance(value, tuple) else value


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
