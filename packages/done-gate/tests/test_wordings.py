"""Claims and non-claims in each language that are not among the lexicon's own examples.

A line of `wordings.txt` is the kinds of check that are claimed, or `-`, and then the message.
"""

from pathlib import Path

import pytest

from done_gate._claims import read_message
from done_gate._claims.language import languages
from done_gate._replay.run import replay_file
from hook_core.transcript import Skipped
from support.transcripts import Transcript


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


@pytest.mark.parametrize(
    ("kind", "message"), [each[1:] for each in wordings() if each[1] in ("test", "-")]
)
def test_after_a_late_edit_only_a_claim_is_sent_back(tmp_path, kind, message):
    path = Transcript().edit().passing().edit().say(message).save(tmp_path / "a.jsonl")
    [ending] = replay_file(path, Skipped())
    assert (ending.verdict.verdict == "block") == (kind == "test")


def test_every_language_has_wordings():
    assert {language for language, *_ in wordings()} == set(languages())
