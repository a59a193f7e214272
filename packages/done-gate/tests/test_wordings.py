"""Claims and non-claims in each language that are not among the lexicon's own examples.

A line of `wordings.txt` is the kinds of check that are claimed, or `-`, and then the message.
"""

from pathlib import Path

import pytest

from done_gate._claims import read_message
from done_gate._claims.language import languages


def wordings():
    for line in Path(__file__).with_name("wordings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            language = line.strip("[]")
        else:
            yield language, *line.split(" | ", 1)


@pytest.mark.parametrize(("language", "kind", "message"), list(wordings()))
def test_a_wording_is_read_rightly(language, kind, message):
    firm = {claim.about for claim in read_message(message).claims if claim.firm}
    assert firm - {"done"} == set(kind.split()) - {"-"}


def test_every_language_has_wordings():
    assert {language for language, *_ in wordings()} == set(languages())
