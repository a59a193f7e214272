"""What a whole message claims and owns up to, given where each sentence stands in it."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from done_gate._claims.admissions import ADMISSIONS, LEFT_OUT, admissions_of
from done_gate._claims.claims import DONE, PASSES, SHIPPED, claims_of
from done_gate._claims.language import ENGLISH, language_of, language_within
from done_gate._claims.lexicon import lexicon_of
from done_gate._claims.markdown import COLONS, Passage, passages_of, plain, rough_lines
from done_gate._claims.pieces import sentences_of
from done_gate._claims.sentence import Sentence
from done_gate._events import Claim
from hook_core.closing import read_closing

_LONGEST_MESSAGE = 40_000
_MOST_CLAIMS = 20
_OPENING_LINES = 3
_CLOSING_LINES = 2
_ROUGH_END = 6
"""More than either, since some rough lines are in no passage."""

_ANYWHERE = PASSES | SHIPPED
_AT_AN_END = _ANYWHERE | DONE
_PROSPECT = frozenset({"prospect"})
_PLAN = frozenset({"plan"})
_REVIEW = frozenset({"review"})
_CAVEAT = frozenset({"caveat"})
_CLOSING_OFFER = frozenset({"closing-offer"})


class Reading:
    """A message of the agent's. Each thing is worked out when it is first asked for."""

    def __init__(self, message: str) -> None:
        if len(message) > _LONGEST_MESSAGE:
            half = _LONGEST_MESSAGE // 2
            message = f"{message[:half]}\n\n{message[-half:]}"
        self._message = message
        self._language = language_of(message)

    @property
    def readable(self) -> bool:
        """Whether it is in a language that has a lexicon."""
        return self._language is not None

    @functools.cached_property
    def claims(self) -> tuple[Claim, ...]:
        if not self._may_claim():
            return ()
        distinct: dict[Claim, Claim] = {}
        for number in range(len(self._passages)):
            for claim in self._claims_at(number):
                distinct.setdefault(replace(claim, text="", buried=False), claim)
        return tuple(map(self._in_context, list(distinct.values())[:_MOST_CLAIMS]))

    @functools.cached_property
    def admits(self) -> tuple[str, ...]:
        """Names such as `failure` and `failure-lint`. `docs/claims.md` lists them."""
        return tuple(sorted(self._admitted(ADMISSIONS) | self._closing()))

    @property
    def has_caveat(self) -> bool:
        """Whether any line may tell of trouble with tests, in a code block or a table too.

        An admission must be recognised to excuse a claim. This only rules out that all is said to
        be well, so it asks for far less.
        """
        lines = self._message.split("\n")
        sentences = (each for line in lines for each in self._sentences(line, _CAVEAT))
        return any(any(sentence.find(_CAVEAT)) for sentence in sentences)

    def _admitted(self, meanings: frozenset[str]) -> set[str]:
        return {
            name
            for passage in self._passages
            for sentence in self._sentences(passage.source, meanings)
            for name in admissions_of(sentence, meanings)
        }

    @functools.cached_property
    def _passages(self) -> list[Passage]:
        return passages_of(self._message)

    def _sentences(self, source: str, meanings: frozenset[str]) -> list[Sentence]:
        """Those that may have one of the meanings."""
        if not self._may_mean(source, meanings):
            return []
        texts = _texts_of(source)
        if len(texts) > 1:
            texts = [text for text in texts if self._may_mean(text, meanings)]
        return [self._sentence(text) for text in texts]

    def _sentence(self, text: str) -> Sentence:
        return _sentence_of(self._language or ENGLISH, text)

    def _may_mean(self, source: str, meanings: frozenset[str]) -> bool:
        """A quick test that spares most English lines a reading."""
        return self._language not in (ENGLISH, None) or _has_cues(source, meanings)

    def _means(self, source: str, meanings: frozenset[str]) -> bool:
        """Whether its last sentence does."""
        if not self._may_mean(source, meanings):
            return False
        return any(any(self._sentence(text).find(meanings)) for text in _texts_of(source)[-1:])

    def _may_claim(self) -> bool:
        """Markdown's structure only takes claims away, so most long messages need no parsing."""
        lines = rough_lines(self._message)
        ends = {*lines[:_ROUGH_END], *lines[-_ROUGH_END:]}
        for line in lines:
            meanings = _AT_AN_END if line in ends else _ANYWHERE
            if any(_claims_of(each, meanings) for each in self._sentences(line, meanings)):
                return True
        return False

    def _claims_at(self, number: int) -> Iterator[Claim]:
        passage = self._passages[number]
        buried = _OPENING_LINES <= number < len(self._passages) - _CLOSING_LINES
        meanings = _ANYWHERE if buried else _AT_AN_END
        for sentence in self._sentences(passage.source, meanings):
            claims = _claims_of(sentence, meanings)
            if not claims or ("tick" not in sentence.classes and self._looks_ahead(number)):
                continue
            for claim in claims:
                if buried and claim.about in SHIPPED and not _is_own(claim, sentence, passage):
                    continue
                firm = claim.firm and passage.form != "heading"
                yield replace(claim, buried=buried, firm=firm)

    def _looks_ahead(self, number: int) -> bool:
        """Whether a passage is part of a plan, or under words such as "Next steps"."""
        opening = self._passages[: min(number, _OPENING_LINES)]
        if any(self._is_title(each, _PLAN) for each in opening):
            return True
        return any(self._means(lead, _PROSPECT) for lead in self._passages[number].leads)

    def _is_title(self, passage: Passage, meanings: frozenset[str]) -> bool:
        introduces = passage.form == "heading" or passage.source.endswith((*COLONS, "**"))
        return introduces and self._means(passage.source, meanings)

    def _in_context(self, claim: Claim) -> Claim:
        """A review may repeat the author's word, and git cannot tell which part was left out."""
        in_review = any(self._is_title(each, _REVIEW) for each in self._passages[:_OPENING_LINES])
        in_part = claim.about in SHIPPED and f"unverified-{claim.about}" in self._admitted(LEFT_OUT)
        return replace(claim, firm=False) if in_review or in_part else claim

    def _closing(self) -> set[str]:
        """A question that only proposes more work is an offer, in any language of the lexicon."""
        closing = read_closing(self._message)
        if not closing.kind:
            return set()
        is_an_offer = closing.kind == "offer" or self._means(closing.sentence, _CLOSING_OFFER)
        return {"closing-offer" if is_an_offer else "question"}


@functools.lru_cache(maxsize=256)
def _texts_of(source: str) -> list[str]:
    return list(sentences_of(plain(source)))


@functools.lru_cache(maxsize=256)
def _sentence_of(language: str, text: str) -> Sentence:
    return Sentence(text, lexicon_of(language_within(text, language)))


@functools.lru_cache(maxsize=256)
def _claims_of(sentence: Sentence, meanings: frozenset[str]) -> tuple[Claim, ...]:
    return tuple(claims_of(sentence, meanings))


@functools.lru_cache(maxsize=256)
def _has_cues(source: str, meanings: frozenset[str]) -> bool:
    return lexicon_of(ENGLISH).may_mean(source, meanings)


def _is_own(claim: Claim, sentence: Sentence, passage: Passage) -> bool:
    """The middle of a message may be describing a program, or the project's history."""
    if claim.sha or sentence.match_at("tick | speaker", 1):
        return True
    return passage.form == "paragraph" and bool(sentence.match_at("opens-with-shipping", 1))
