"""Which of several replies Claude Code gets."""

import pytest

from hook_core._runtime.protocol import render
from hook_core.hooks import Reply

HELD = Reply("deny", until_person_allows=True)
PERSON = Reply("allow", by_person=True)


@pytest.mark.parametrize(
    ("replies", "decision"),
    [
        ([HELD], "deny"),
        ([HELD, Reply("allow")], "deny"),
        ([HELD, Reply(by_person=True)], "deny"),
        ([HELD, PERSON], "allow"),
        ([HELD, PERSON, Reply("ask")], "ask"),
        ([HELD, PERSON, Reply("deny")], "deny"),
    ],
)
def test_only_a_person_lifts_a_deny_that_stands_in_for_a_question(replies, decision):
    assert render("PreToolUse", replies)["hookSpecificOutput"]["permissionDecision"] == decision
