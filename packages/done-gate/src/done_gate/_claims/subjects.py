"""What a matched entry is about: which checks, how many tests, and whether all of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from done_gate._claims.sentence import Found, Sentence, Word

CHECKS = ("ci", "types", "lint", "build", "test")
ANY_CHECKS = "checks"
_KINDS = (*CHECKS, ANY_CHECKS)
_SEPARATORS = frozenset({"comma", "and", "joiner"})
_AFTER_THE_NOUN = frozenset({"preposition", "relative", "open", "colon", "dash"})


class Subject(NamedTuple):
    kind: str
    words: Sequence[Word]
    """Its noun, and the words that lead up to it."""


def kind_of(word: Word) -> str | None:
    return next((kind for kind in _KINDS if kind in word.classes), None)


def subjects_in(words: Sequence[Word]) -> list[Subject]:
    """One for each item of a list such as "the build, vet and the lint rule's tests"."""
    return [subject for item in _items(words) if (subject := _head(item))]


def _items(words: Sequence[Word]) -> Iterator[list[Word]]:
    item: list[Word] = []
    in_brackets = False
    for word in words:
        if word.classes & {"open", "close"}:
            in_brackets = "open" in word.classes
        if word.classes & _SEPARATORS and not in_brackets:
            yield item
            item = []
        else:
            item.append(word)
    yield item


def _head(item: list[Word]) -> Subject | None:
    """The last noun decides, so "build tests" are tests; but "CI checks" and "CI tests" are CI."""
    subject = None
    for at, word in enumerate(item):
        if subject and word.classes & _AFTER_THE_NOUN and subject.kind != ANY_CHECKS:
            break
        kind = kind_of(word)
        if not kind:
            continue
        if subject and (kind == ANY_CHECKS or subject.kind == "ci"):
            kind = subject.kind
        subject = Subject(kind, item[: at + 1])
    return subject


def antecedent(sentence: Sentence, found: Found) -> list[Subject]:
    """What "they" means in "I ran the tests and lint, and they pass"."""
    subjects: list[Subject] = []
    for item in reversed(list(_items(sentence.words[: found.start]))):
        if subject := _head(item):
            subjects.insert(0, subject)
        elif subjects:
            break
    return subjects


def count_in(words: Sequence[Word]) -> Word | None:
    """The number in "all 42 tests", and not those in "phase 2 tests" or "16 test files"."""
    for at, word in enumerate(words):
        if "count" not in word.classes or not word.number:
            continue
        is_label = (
            at > 0 and bool(words[at - 1].classes & {"label", "code"}) and _is_name(words, at)
        )
        counts_other_things = any("unit" in each.classes for each in words[at + 1 : at + 4])
        # "The 404 test" is one test.
        is_a_name = word.number > 1 and any(
            "one-test" in each.classes for each in words[at + 1 :][:1]
        )
        if not (is_label or counts_other_things or is_a_name):
            return word
        return None
    return None


def _is_name(words: Sequence[Word], at: int) -> bool:
    """Whether the word before a number names a thing, and is not the command that ran."""
    return kind_of(words[at - 1]) is None
