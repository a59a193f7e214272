import json
import os

import pytest

from hook_core.overview import Follower, Overview, State, call_key, summarize

MAKE = call_key("Bash", {"command": "make"})
START = {"kind": "session", "state": "start", "project": "/p"}
PROMPT = {"kind": "prompt"}
STOP = {"kind": "turn", "state": "end"}


def verdict(name, verified):
    return {"kind": "verdict", "verdict": name, "verified": verified, "summary": "said"}


def call(call_id, key=MAKE, **more):
    return {"kind": "call", "id": call_id, "key": key, **more}


def result(call_id, key=MAKE, **more):
    return {"kind": "result", "id": call_id, "key": key, **more}


def ask(request, key=MAKE, card=True, **more):
    return {"kind": "ask", "request": request, "tool": "Bash", "key": key, "card": card, **more}


def decision(request, name, **more):
    return {"kind": "decision", "request": request, "decision": name, **more}


def fold(*rows):
    return summarize("s", [row | {"at": at} for at, row in enumerate([START, *rows], 1)])


@pytest.mark.parametrize(
    ("rows", "state"),
    [
        ([], State.IDLE),
        ([PROMPT], State.WORKING),
        ([PROMPT, ask("a")], State.WAITING),
        ([PROMPT, ask("a"), decision("a", "allow")], State.WORKING),
        ([PROMPT, STOP], State.FINISHED),
        ([PROMPT, verdict("pass", True), STOP], State.VERIFIED),
        ([PROMPT, verdict("pass", False)], State.UNVERIFIED),
        ([PROMPT, verdict("warn", True)], State.UNVERIFIED),
        ([PROMPT, verdict("block", False), STOP], State.WORKING),
        ([PROMPT, verdict("block", False), STOP, verdict("warn", False), STOP], State.UNVERIFIED),
        ([verdict("pass", True), call("1")], State.WORKING),
        ([PROMPT, {"kind": "turn", "state": "interrupted"}], State.IDLE),
        ([PROMPT, START | {"source": "compact"}], State.WORKING),
        ([ask("a"), {"kind": "session", "state": "end"}], State.ENDED),
        ([PROMPT, {"kind": "newer-kind"}, {"kind": "probe", "check": []}], State.WORKING),
    ],
)
def test_state(rows, state):
    assert fold(*rows).state == state


@pytest.mark.parametrize(
    ("rows", "left"),
    [
        ([ask("a"), decision("a", "pass")], {"a": False}),
        ([ask("a"), decision("a", "pass", closed=True)], {}),
        ([ask("a"), decision("a", "deny")], {}),
        ([ask("a"), result("1", key="other")], {"a": True}),
        ([ask("a"), result("1", agent="sub")], {"a": True}),
        ([ask("a"), ask("b"), result("1"), result("1")], {"b": True}),
        ([ask("a"), ask("b"), decision("a", "allow"), result("1")], {"b": True}),
        ([ask("a"), decision("a", "allow"), ask("b"), result("2")], {}),
        ([call("1"), call("2"), ask("a"), ask("b"), result("2")], {"a": True}),
        ([call("1"), ask("a"), result("1", key="amended in the dialog")], {}),
        ([ask("a", card=False), ask("b"), PROMPT], {"b": True}),
        ([ask("a"), ask("b", agent="sub"), STOP], {"b": True}),
    ],
)
def test_an_answer_ends_that_wait_and_no_other(rows, left):
    assert {wait.request: wait.has_card for wait in fold(*rows).waiting} == left


def test_the_last_probe_of_each_kind_and_the_last_state_of_each_pull_request_are_kept():
    pull = {"kind": "pr", "repo": "o/r", "branch": "b"}
    summary = fold(
        {"kind": "probe", "check": "test", "outcome": "fail"},
        {"kind": "probe", "check": "lint", "outcome": "pass"},
        {"kind": "probe", "check": "test", "outcome": "pass"},
        pull | {"verdict": "pushed"},
        pull | {"url": "u", "verdict": "pending"},
        pull | {"url": "u", "verdict": "merged"},
    )
    assert {kind: row["outcome"] for kind, row in summary.probes.items()} == {
        "test": "pass",
        "lint": "pass",
    }
    assert [row["verdict"] for row in summary.pulls] == ["merged"]


def test_a_key_ignores_order_and_what_answering_adds():
    assert call_key("Edit", {"a": 1, "b": 2}) == call_key("Edit", {"b": 2, "a": 1})
    assert call_key("Edit", {"a": 1}) != call_key("Edit", {"a": 2})
    asked = {"questions": [{"question": "Which?"}]}
    answered = asked | {"answers": {"Which?": "A"}}
    assert call_key("AskUserQuestion", asked) == call_key("AskUserQuestion", answered)


def started(call_id):
    row = {"type": "call-started", "toolUseId": call_id, "name": "Bash"}
    return json.dumps(row | {"input": {"command": "make"}}) + "\n"


def test_the_transcript_tells_of_a_yes_but_not_through_an_earlier_twin(machine, tmp_path):
    session, transcript = machine.session(), tmp_path / "t.jsonl"
    transcript.write_text(started("0"))
    session.append("ask", request="a", key=MAKE, transcript=transcript, offset=len(started("0")))
    follower = Follower(session)
    assert follower.read().state == State.WAITING
    transcript.write_text(started("0") + started("1")[:30])
    assert follower.read().state == State.WAITING
    transcript.write_text(started("0") + started("1"))
    assert follower.read().state == State.WORKING


@pytest.mark.parametrize(
    "line",
    [
        started("1"),
        '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}\n',
    ],
)
def test_an_answer_that_came_before_the_hook_had_started_is_found_by_id(machine, tmp_path, line):
    session, transcript = machine.session(), tmp_path / "t.jsonl"
    transcript.write_text(line)
    session.append("call", id="1", key=MAKE)
    session.append("ask", request="a", key=MAKE, transcript=transcript, offset=len(line))
    assert Follower(session).read().waiting == ()


def test_the_overview_follows_live_sessions_and_puts_waiting_ones_first(machine):
    machine.install("hook-core")
    machine.config(resident=False)
    machine.variables["CLAUDE_PID"] = str(os.getpid())
    overview = Overview(machine.env)
    assert overview.read() == []
    for name in ("one", "two"):
        machine.fire("SessionStart", session_id=name)
    machine.session("one").append("ask", request="a", key=MAKE)
    machine.session("two").append("prompt")
    assert [(s.id, s.state) for s in overview.read()] == [("one", "waiting"), ("two", "working")]
    machine.fire("PostToolUse", session_id="one", tool_name="Bash", tool_input={"command": "make"})
    machine.fire("SessionEnd", session_id="two")
    [summary] = overview.read()
    assert (summary.id, summary.state, summary.project) == ("one", "working", str(machine.project))
