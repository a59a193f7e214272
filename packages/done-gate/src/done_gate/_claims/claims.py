"""The claims of one sentence."""

from collections.abc import Iterator
from dataclasses import replace

from done_gate._claims.sentence import DOUBTFUL, NOT_ASSERTED, Found, Sentence, Word
from done_gate._claims.subjects import (
    ANY_CHECKS,
    Subject,
    antecedent,
    count_in,
    kind_of,
    subjects_in,
)
from done_gate._events import Claim
from hook_core.display import shorten

PASSES = frozenset({"passes"})
SHIPPED = frozenset({"commit", "push", "merge", "deploy"})
DONE = frozenset({"done"})

_LONGEST_QUOTATION = 160
_NAMING = frozenset({"unknown", "code", "some", "side"})
_SURELY_NAMING = frozenset({"some", "named"})


def claims_of(sentence: Sentence, meanings: frozenset[str]) -> Iterator[Claim]:
    if sentence.asks:
        return
    text = shorten(sentence.text, _LONGEST_QUOTATION)
    taken: set[int] = set()
    for found in sentence.stated(meanings, outside=NOT_ASSERTED):
        if found.entry.means not in PASSES:
            yield replace(_action(sentence, found), text=text)
        elif found.end not in taken:  # The first entry to explain a predicate has it.
            taken.update(range(found.start + 1, found.end + 1))
            yield from (replace(claim, text=text) for claim in _checks(sentence, found))


def _checks(sentence: Sentence, found: Found) -> Iterator[Claim]:
    entry = found.entry
    words = sentence.words[found.start : found.end]
    named = [Subject(kind, words) for kind in entry.about] or subjects_in(words)
    counted = sentence.match_at("count-after", found.end)
    meant = named or antecedent(sentence, found) or subjects_in(counted)
    subjects = meant or [Subject(kind, words) for kind in entry.otherwise]
    count = count_in(words + counted)
    if not named and meant and not count:
        count = count_in(meant[-1].words)
    in_ci = sentence.holds("in-ci", found.start, found.end + 1)
    elsewhere = bool(sentence.match_at("elsewhere", found.end))
    is_plain = entry.firm and not sentence.is_within(found, DOUBTFUL)
    for subject in subjects:
        kind = "ci" if in_ci else subject.kind
        if elsewhere and kind != "ci":
            continue
        is_vague = not meant and (kind == ANY_CHECKS or not sentence.holds("ratio | none fail"))
        claim = Claim(
            kind,
            firm=is_plain and not is_vague,
            names=_names(subject, sentence, found, is_alone=len(subjects) == 1),
            by_hook=any("hook" in word.classes for word in subject.words),
        )
        if kind == "test":
            own_count = count if len(subjects) == 1 else count_in(subject.words)
            claim = _with_scope(replace(claim, tool=_tool(subject)), own_count, words)
        yield claim


def _names(
    subject: Subject, sentence: Sentence, found: Found, *, is_alone: bool
) -> tuple[str, ...]:
    """The words that say which checks: "cart" in "the cart tests" and "the tests in `cart`"."""
    if found.entry.about:
        return ()
    if not is_alone or not sentence.holds("subject", found.start, found.end):
        # In a list, or further back, another word may belong to something else.
        return tuple(word.text.lower() for word in subject.words if word.classes & _SURELY_NAMING)
    after_noun = sentence.words.index(subject.words[-1], found.start) + 1
    words = [*subject.words, *sentence.match_at("narrowing", after_noun)]
    naming = (word for word in words if word.classes & _NAMING and word.text.isascii())
    return tuple(
        word.text.lower() for word in naming if "named" in word.classes or not kind_of(word)
    )


def _tool(subject: Subject) -> str:
    """`pytest` in "the pytest suite passes", and the whole command in "`make test` passes"."""
    for word in subject.words:
        is_a_command = {"code", "test"} <= word.classes and "named" not in word.classes
        if is_a_command or "tool" in word.classes:
            return word.text
    return ""


def _with_scope(claim: Claim, count: Word | None, words: list[Word]) -> Claim:
    if count:
        return replace(claim, number=count.number, whole="ratio" in count.classes)
    classes = frozenset().union(*(word.classes for word in words))
    return replace(claim, whole="whole" in classes and not claim.names and "count" not in classes)


def _action(sentence: Sentence, found: Found) -> Claim:
    claim = Claim(found.entry.means, firm=found.entry.firm)
    if claim.about in ("commit", "push"):
        claim = replace(
            claim, whole=sentence.holds("whole | everything", found.start, found.end + 1)
        )
    if claim.about == "commit":
        named = sentence.match_at("commit-named", found.end)
        return replace(claim, sha=named[-1].text if named else "")
    if claim.about == "merge":
        numbers = [int(word.text[1:]) for word in sentence.words if "pr-number" in word.classes]
        is_named = sentence.holds("pr | pr-number | trunk | into code | start tick? merged end")
        base = sentence.match_at("merged-into", found.end)
        return replace(
            claim,
            number=numbers[0] if numbers else 0,
            vague=not is_named,
            into=base[-1].text if base else "",
        )
    return claim
