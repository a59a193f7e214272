"""Every entry of every language, against its own examples."""

import re

import pytest

from done_gate._claims.language import languages
from done_gate._claims.lexicon import lexicon_of
from done_gate._claims.sentence import DOUBTFUL, NOT_ASSERTED, Sentence

ENTRIES = [
    pytest.param(lexicon_of(language), entry, id=f"{language}-{entry.name}")
    for language in languages()
    for entry in lexicon_of(language).entries
]


@pytest.mark.parametrize(("lexicon", "entry"), ENTRIES)
def test_an_entry_matches_its_examples_and_no_counterexample(lexicon, entry):
    def is_found(text):
        found = Sentence(text, lexicon).find(frozenset({entry.means}))
        return any(each.entry is entry for each in found)

    assert entry.matches
    assert entry.misses
    assert [text for text in entry.matches if not is_found(text)] == []
    assert [text for text in entry.misses if is_found(text)] == []
    if lexicon is lexicon_of("en") and entry.means not in NOT_ASSERTED | DOUBTFUL:
        assert all(lexicon.may_mean(text, frozenset({entry.means})) for text in entry.matches)


def test_every_name_in_a_pattern_is_a_class_or_a_phrase_of_some_language():
    """A misspelt name would only match nothing."""
    named, known = set(), set()
    for lexicon in map(lexicon_of, languages()):
        known.update(lexicon.phrases, *lexicon.tags)
        patterns = [*lexicon.phrases.values()]
        for entry in lexicon.entries:
            patterns += entry.patterns
        named.update(re.findall(r'"[^"]+"|[a-z][a-z-]*', " ".join(patterns)))
    assert named - known == set()
