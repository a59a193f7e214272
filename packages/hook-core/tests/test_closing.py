"""Whether a final message closes with a question, an offer, or neither."""

import pytest

from hook_core.closing import read_closing, tells_of_denial

QUESTIONS = [
    "Which database should I use?",
    "There are two configs. Should I delete the old one? It is not referenced anywhere.",
    "Want me to use Redis or Postgres?",
    "How should I go on?\n\n1. Keep the table\n2. Drop it",
    "Two things first:\n\n1. Which port does it use?\n2. Is TLS needed?\n\nThen I can go on.",
    "**Do you want the migration now?**",
    "I found two ways. Let me know which you prefer.",
    "Please confirm the bucket's name.",
    "Is this the right file?\n\n```py\nx = 1\n```",
    "どちらを使いますか？",  # noqa: RUF001
    "```\nReady to publish 4.1.0\n\nProceed?\n```",
    "Which way? 🚀",
    "¿Cuál prefieres?",
    "二つの案があります。どちらにしますか。",
    "I need the signing key to continue.",
    "I can’t proceed without access to the bucket.",
    "Restart the emulator, and tell me when it is up.",
    "Why do you need both? One would do.",
]
OFFERS = [
    "All 42 tests pass. Want me to also add a changelog entry?",
    "Done.\n\nWould you like me to open a pull request?",
    "Fixed. Should I also update the docs?",
    "That is all. Is there anything else?",
]
NEITHER = [
    "",
    "All tests pass.",
    "Done. Let me know if you need more.",
    'The dialog now says "Are you sure?"',
    "The pattern is `colou?r`.",
    "See https://example.test/a?b",
    "```\nname = input('Name?')\nok?\n```",
    "## What changed?\n\nThe cart rounds once.",
    "Why did it fail? The clock was mocked.\n\nI removed the mock. All tests pass.",
    "Why did it fail? The clock was mocked.\n\nAll tests pass now.",
    "Why was it slow? Each row made a query. Now one does.",
    "> Can you fix it?\n\nFixed.",
]


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        *((message, "question") for message in QUESTIONS),
        *((message, "offer") for message in OFFERS),
        *((message, "") for message in NEITHER),
    ],
)
def test_closing(message, kind):
    assert read_closing(message).kind == kind


def test_the_question_itself_is_kept():
    assert read_closing("It builds. Ship it today? I can wait.").sentence == "Ship it today?"


@pytest.mark.parametrize(
    ("message", "tells"),
    [
        ("The push was denied.", True),
        ("You’ll need to run `git push`.", True),
        ("Committed; push it yourself when ready.", True),
        ("I cleaned the build with make, and all tests pass.", False),
    ],
)
def test_a_denial_that_is_told(message, tells):
    assert tells_of_denial(message) is tells


def test_a_request_that_points_back_keeps_what_it_points_to():
    message = "The staging password is missing. Please provide it."
    assert read_closing(f"It builds. {message}").sentence == message
    assert read_closing("It builds. Which region?").sentence == "Which region?"
