import pytest

from hook_core.display import counted, parse_duration, shorten


def test_shortened_text_keeps_within_its_limit():
    assert [shorten("abcd", longest) for longest in (4, 3, 1)] == ["abcd", "ab…", "…"]


def test_nouns_agree_with_their_number():
    assert [counted(n, "call") for n in (0, 1, 1200)] == ["0 calls", "1 call", "1,200 calls"]
    assert counted(2, "reply", "replies") == "2 replies"


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("45s", 45), ("1.5h", 5400), ("2 d", 172800), ("1w", 604800), ("20260301", None), ("h", None)],
)
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["1h30m", "1H 30M", "90min", "1.5 hours", "1 hr 1800 secs"])
def test_a_duration_as_people_type_it(text):
    assert parse_duration(text) == 5400
    assert parse_duration(f"{text} 3 months") is None


def test_a_bare_number_is_seconds_when_asked_for():
    assert parse_duration("90", bare_seconds=True) == 90
