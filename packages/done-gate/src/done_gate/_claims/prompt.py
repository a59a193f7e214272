"""What a user's prompt vouches for, waives or asks for."""

from collections.abc import Iterator

from done_gate._claims.claims import PASSES, claims_of
from done_gate._claims.language import ENGLISH, language_of, language_within
from done_gate._claims.lexicon import lexicon_of
from done_gate._claims.pieces import both_ends, sentences_of
from done_gate._claims.sentence import NOT_ASSERTED, Sentence

_LONGEST_PROMPT = 4000
_VOUCHED = frozenset({"vouched"})
_WISHES = frozenset({"skip", "weaken", "rewrite", "bypass"})
_MEANINGS = PASSES | _VOUCHED | _WISHES
_FLAGS = ("test", "commit", "push", "ci", "merge", "deploy", "skip", "weaken", "rewrite", "bypass")


def read_prompt(text: str) -> tuple[str, ...]:
    """Flags for the prompt's row. `foreign` says that it is in a language that we cannot read."""
    text = both_ends(text, _LONGEST_PROMPT)
    language = language_of(text)
    if language is None:
        return ("foreign",)
    found: set[str] = set()
    for each in sentences_of(text.replace("*", "")):
        if language != ENGLISH or lexicon_of(ENGLISH).may_mean(each, _MEANINGS):
            found.update(_flags(Sentence(each, lexicon_of(language_within(each, language)))))
    return tuple(flag for flag in _FLAGS if flag in found)


def _flags(sentence: Sentence) -> Iterator[str]:
    yield from (found.entry.means for found in sentence.find(_WISHES))
    yield from (claim.about for claim in claims_of(sentence, PASSES))
    if not sentence.asks:
        for found in sentence.stated(_VOUCHED, outside=NOT_ASSERTED):
            yield from found.entry.about
