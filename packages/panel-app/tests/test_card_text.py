"""What a card says, and how it folds."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panel_app._model.body import Body, marked
from panel_app._model.card import make_card
from panel_app._model.diff import diff
from panel_app._wire.messages import Request


def card(tool, cwd="/home/me/app", **given):
    return make_card(Request(tool, given, cwd=cwd), Path("/home/me"))


def flat(lines):
    return "\n".join("".join(text for text, _ in line) for line in lines)


EDIT = {"old_string": "a", "new_string": "b"}


@pytest.mark.parametrize(
    ("tool", "given", "title", "caption", "body"),
    [
        ("Bash", {"command": "make"}, "Run a command", "", "make"),
        (
            "Bash",
            {"command": "make", "dangerouslyDisableSandbox": True},
            "Run a command outside the sandbox",
            "",
            "make",
        ),
        ("Write", {"file_path": "/home/me/app/s/a", "content": "x\n"}, "Write a", "s/a", "+ x"),
        (
            "Write",
            {"file_path": "../.zshrc", "content": ""},
            "Write .zshrc",
            "~/.zshrc",
            "(an empty file)",
        ),
        (
            "Edit",
            {"file_path": "/etc/a", **EDIT, "replace_all": True},
            "Edit a",
            "/etc/a",
            "  ⋯ everywhere it occurs\n- a\n+ b",
        ),
        (
            "MultiEdit",
            {"file_path": "a", "edits": [EDIT, EDIT]},
            "Edit a",
            "a",
            "  ⋯ change 1 of 2\n- a\n+ b\n  ⋯ change 2 of 2\n- a\n+ b",
        ),
        (
            "NotebookEdit",
            {"notebook_path": "n", "cell_id": "c", "new_source": "2"},
            "Edit n",
            "n",
            "  ⋯ replace cell c\n+ 2",
        ),
        ("WebFetch", {"url": "https://a.test"}, "Fetch a web page", "", "https://a.test"),
        ("mcp__db__query", {"sql": "x"}, "Use query on db", "", 'sql: "x"'),
        ("mcp__db__query", {"sql": 'a\n"b"'}, "Use query on db", "", 'sql: \n  a\n  "b"'),
        ("ExitPlanMode", {"plan": "1. Go\n"}, "Approve the plan", "", "1. Go"),
        ("Bash", {"command": 7}, "Use Bash", "", "command: 7"),
        ("AskUserQuestion", {"questions": 1}, "Use AskUserQuestion", "", "questions: 1"),
    ],
)
def test_each_tool(tool, given, title, caption, body):
    made = card(tool, **given)
    assert (made.title, made.caption, made.body.text) == (title, caption, body)


def test_the_place_names_the_repository_even_from_a_worktree(machine):
    machine.git("commit", "--allow-empty", "-m", "x")
    machine.git("worktree", "add", "-b", "fix", machine.home / "wt")
    request = Request("Bash", {"command": "x"}, f"{machine.home}/wt/src", agent_type="Explore")
    assert make_card(request, machine.home).whereabouts == "project › src · fix · Explore subagent"


def test_hidden_characters_are_spelled_out_in_every_field():
    sly = "a\x1b[2J\u202e\u200b\r\u2028z"
    request = Request(
        sly, {sly: sly}, f"/{sly}", allow_rules=(sly,), agent_type=sly, reason=sly, project=sly
    )
    cards = [make_card(request, Path("/")), card("Bash", command=sly, description=sly)]
    for made in [*cards, card("Write", file_path=sly, content=sly)]:
        shown = [made.title, made.badge, made.whereabouts, made.summary, made.caption, made.reason]
        shown += [made.description, *made.allow_rules, flat(made.body.fold().head)]
        assert not re.search("[\x1b\u202e\u200b\r\u2028]", "".join(shown))
    assert cards[1].body.fold().head[0][:2] == (("a", "plain"), ("\\x1b", "escape"))


@pytest.mark.parametrize(
    ("padding", "hidden"),
    [("\n" * 500, "490 more lines"), (" " * 5_000_000, "4,999,483 more characters")],
    ids=["lines", "spaces"],
)
def test_padding_cannot_hide_the_end_of_a_command(padding, hidden):
    folded = marked(f"ls{padding}; rm -r x", ()).fold()
    assert (folded.hidden, flat(folded.tail)[-9:]) == (hidden, "; rm -r x")


@given(st.lists(st.sampled_from(["\n", "a", "b" * 47, "c" * 300]), max_size=60), st.integers(0, 1))
def test_folding_shows_the_start_and_the_end_and_owns_up_to_the_rest(pieces, unfolded):
    text = "".join(pieces)
    folded = Body([(text, "plain")]).fold(unfolded)
    head, tail = flat(folded.head), flat(folded.tail)
    assert text.startswith(head)
    assert text.endswith(tail)
    assert len(head) + len(tail) < len(text) if folded.hidden else head == text


def test_unfolding_reaches_everything():
    body = marked("\n".join(map(str, range(300))), ())
    assert body.fold(1).hidden == "89 more lines"
    assert flat(body.fold(2).head) == body.text


LINES = st.lists(st.sampled_from("abcd"), min_size=1, max_size=12)


@given(LINES, LINES)
def test_a_diff_accounts_for_every_line(old, new):
    shown = "".join(text for text, _ in diff("\n".join(old), "\n".join(new))).splitlines()
    for lines, other_sign in ((old, "+"), (new, "-")):
        own = [line[2:] for line in shown if line[0] != other_sign]
        pattern = "".join(f".{{{line.split()[1]}}}" if "⋯" in line else line for line in own)
        assert re.fullmatch(pattern, "".join(lines))
