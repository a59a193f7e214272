"""What a session needs, and that it is green only when nothing is left for the person."""

import json
import os
import subprocess
import time
from datetime import UTC, datetime

import pytest

from hook_core.overview import Follower, Overview, State, mark_seen, summarize
from support.ledger_rows import (
    PROMPT,
    SEEN,
    START,
    STOP,
    ask,
    denied,
    ended,
    judged,
    pull,
    ran,
    stop,
    timed,
    write_session,
)
from support.transcript_rows import prompt, write_transcript

VERIFIED = judged("verified")
QUESTION, OFFER = stop(closing="question"), stop(closing="offer")
FAILED = {"kind": "turn", "state": "failed", "error": "rate_limit"}
NOTICE = PROMPT | {"by_machine": True}
LOOK = ran("git status", ground="read-only")


def fold(*rows):
    """A row may be a list of rows."""
    return summarize("s", timed([START, PROMPT, *rows]))


@pytest.mark.parametrize(
    ("rows", "needs", "state"),
    [
        ([VERIFIED, STOP], None, State.VERIFIED),
        ([STOP, VERIFIED], None, State.VERIFIED),
        ([VERIFIED, OFFER], None, State.VERIFIED),
        ([judged("unchanged"), STOP], None, State.FINISHED),
        ([judged("running"), STOP], None, State.UNVERIFIED),
        ([judged("partial"), STOP], None, State.UNVERIFIED),
        ([judged("unchecked"), STOP], None, State.UNVERIFIED),
        ([ask()], "permission", State.WAITING),
        ([ask(), SEEN], "permission", State.WAITING),
        ([ask(tool="AskUserQuestion")], "answer", State.WAITING),
        ([ask(tool="ExitPlanMode"), ask("b", agent="sub")], "permission", State.WAITING),
        ([FAILED], "error", State.FINISHED),
        ([FAILED, ended("other")], "error", State.ENDED),
        ([FAILED, PROMPT], None, State.WORKING),
        ([ended("other")], "error", State.ENDED),
        ([ended("prompt_input_exit")], None, State.ENDED),
        ([VERIFIED, STOP, ended("other")], None, State.ENDED),
        ([QUESTION, ended("clear")], None, State.ENDED),
        ([judged("failing"), QUESTION], "failure", State.UNVERIFIED),
        ([judged("verified", "warn"), STOP], "failure", State.UNVERIFIED),
        ([judged("failing", "block"), QUESTION], None, State.WORKING),
        ([judged("failing"), STOP, SEEN], None, State.UNVERIFIED),
        ([VERIFIED, STOP, pull("failing")], "failure", State.FINISHED),
        ([pull("conflict"), VERIFIED, STOP], "failure", State.FINISHED),
        ([pull("failing")], None, State.WORKING),
        ([VERIFIED, STOP, pull("failing"), SEEN, pull("failing")], None, State.FINISHED),
        ([VERIFIED, STOP, pull("failing"), SEEN, pull("conflict")], "failure", State.FINISHED),
        ([VERIFIED, STOP, pull("failing"), pull("ready")], None, State.VERIFIED),
        ([VERIFIED, QUESTION], "answer", State.FINISHED),
        ([VERIFIED, QUESTION, SEEN], None, State.FINISHED),
        ([VERIFIED, QUESTION, PROMPT], None, State.WORKING),
        ([judged("unchecked"), OFFER], "answer", State.UNVERIFIED),
        ([QUESTION, ran("make", agent="sub")], "answer", State.WORKING),
        ([denied("rm -r build"), VERIFIED, STOP], "refusal", State.FINISHED),
        ([denied("rm -r build"), LOOK, STOP], "refusal", State.FINISHED),
        ([denied("rm -r build"), ran("make clean"), VERIFIED, STOP], None, State.VERIFIED),
        ([denied("rm a"), ran("make"), stop(tells_of_denial=True)], "refusal", State.FINISHED),
        ([denied("rm a"), ran("rm a"), stop(tells_of_denial=True)], None, State.FINISHED),
        ([denied("git -C . push"), ran("make"), VERIFIED, STOP], "refusal", State.FINISHED),
        ([denied("git push -f"), ran("git push"), STOP], None, State.FINISHED),
        ([ran("make")[0], STOP], "refusal", State.FINISHED),
        ([denied("rm a", agent="sub"), STOP], None, State.FINISHED),
        ([ran("make")[0], PROMPT, STOP], None, State.FINISHED),
        ([denied("rm a"), PROMPT | {"by_machine": True}, STOP], "refusal", State.FINISHED),
        ([denied("rm a"), STOP, PROMPT, STOP], None, State.FINISHED),
        ([QUESTION, NOTICE, VERIFIED, STOP], "answer", State.FINISHED),
        ([QUESTION, NOTICE, STOP, NOTICE], "answer", State.WORKING),
        ([QUESTION, SEEN, NOTICE, VERIFIED, STOP], None, State.FINISHED),
        ([QUESTION, NOTICE, STOP, PROMPT, VERIFIED, STOP], None, State.VERIFIED),
        ([VERIFIED, OFFER, NOTICE, VERIFIED, STOP], None, State.VERIFIED),
        ([FAILED, NOTICE, VERIFIED, STOP], None, State.VERIFIED),
        ([denied("git push"), STOP, NOTICE, ran("make"), STOP], "refusal", State.FINISHED),
        ([denied("git push"), STOP, SEEN, NOTICE, VERIFIED, STOP], None, State.FINISHED),
        ([denied("git push"), STOP, NOTICE, ran("git push"), VERIFIED, STOP], None, State.VERIFIED),
        ([VERIFIED, stop(background=1, subagents=1)], None, State.WORKING),
        ([stop(background=1, subagents=1), VERIFIED], None, State.WORKING),
        ([VERIFIED, stop(background=1)], None, State.VERIFIED),
        ([VERIFIED, STOP, {"kind": "probe", "outcome": "fail"}], None, State.UNVERIFIED),
        ([VERIFIED, STOP, {"kind": "change", "path": "a.py"}], None, State.UNVERIFIED),
        ([VERIFIED, STOP, PROMPT, STOP], None, State.FINISHED),
    ],
)
def test_need_and_state(rows, needs, state):
    summary = fold(*rows)
    assert (summary.needs, summary.state) == (needs, state)
    assert (summary.tone == "good") == (state == State.VERIFIED)


def test_a_turn_lasts_through_its_wait_for_a_subagent_or_a_check():
    assert fold(VERIFIED, stop(subagents=1), NOTICE, STOP).turn_seconds == 8
    assert fold(judged("running"), STOP, NOTICE, STOP).turn_seconds == 8
    assert fold(VERIFIED, STOP, NOTICE, STOP).turn_seconds == 2


def test_a_stop_that_two_environments_record_is_still_sent_back():
    rows = timed([START, PROMPT, judged("failing", "block"), STOP])
    again = rows[-1] | {"at": rows[-1]["at"] + 0.05}
    assert summarize("s", [*rows, again]).state == State.WORKING
    assert summarize("s", [*rows, again | {"at": 99}]).state == State.FINISHED


def test_a_probe_is_stale_after_a_change_until_the_gate_says_otherwise():
    probe = {"kind": "probe", "check": "test", "outcome": "pass", "id": "p"}
    change = {"kind": "change", "path": "a.py"}
    assert fold(change, probe).stale == set()
    assert fold(probe, change).stale == {"test"}
    assert fold(probe, change | {"cosmetic": True}).stale == set()
    assert fold(probe | {"outcome": "running"}, change, probe).stale == {"test"}
    assert fold(probe, change, VERIFIED).stale == set()
    assert fold(probe, ran("/p/a.py", tool="Edit")).stale == {"test"}
    assert fold(probe, ran("/p/a.md", tool="Edit"), VERIFIED).stale == set()
    assert fold(probe, judged("unchecked", stale=["p"])).stale == {"test"}


def test_the_receipt_lasts_until_something_may_have_changed():
    assert fold(VERIFIED, STOP, PROMPT, LOOK).receipt.state == "verified"
    assert fold(VERIFIED, STOP, PROMPT, ran("make")).receipt is None


INTERRUPTED = {"kind": "turn", "state": "interrupted"}
CHANGE = {"kind": "change", "path": "/p/cart.py"}
FAILS = {"kind": "probe", "check": "test", "outcome": "fail", "id": "p"}


@pytest.mark.parametrize("cut", [INTERRUPTED, FAILED, ended("other")])
@pytest.mark.parametrize(
    ("rows", "state"),
    [
        ([FAILS], "failing"),
        ([FAILS, judged("failing"), STOP, PROMPT, ran("make")], "failing"),
        ([FAILS, CHANGE], "unchecked"),
        ([VERIFIED, STOP, PROMPT, CHANGE], "unchecked"),
        ([CHANGE, FAILS | {"outcome": "pass"}], "unchecked"),
        ([judged("partial"), STOP, PROMPT, ran("make")], "unchecked"),
        ([{"kind": "prompt"}, ran("/p/cart.py", tool="Edit")], "unchecked"),
        ([{"kind": "prompt"}, ran("/tmp/plan.md", tool="Write")], None),
        ([ran("/p/cart.py", tool="Edit")], None),
        ([{"kind": "prompt"}, ran("sed -i s/a/b/ cart.py")], "unchecked"),
        ([{"kind": "prompt"}, LOOK], None),
        ([CHANGE, VERIFIED, STOP, PROMPT, ran("make")], None),
        ([FAILS | {"check": "run"}], None),
    ],
)
def test_a_turn_that_is_cut_short_keeps_its_doubts(rows, state, cut):
    assert fold(*rows).receipt is None
    receipt = fold(*rows, cut).receipt
    assert (receipt and receipt.state) == state


def test_a_gate_that_is_off_leaves_no_doubt():
    assert fold({"kind": "prompt"}, ran("/p/cart.py", tool="Edit"), STOP).receipt is None


def test_no_check_still_runs_in_a_session_that_has_ended():
    assert fold(judged("running"), STOP, ended("other")).receipt.state == "unchecked"


def test_activity_is_the_latest_call_that_runs():
    edit, result = ran("/p/cart.py", tool="Edit")
    assert fold(edit).activity == "Editing cart.py"
    assert fold(edit, result).activity == "Thinking"
    assert fold(denied("rm a")).activity == "Thinking"
    assert fold(stop(background=2)).activity == "2 tasks in the background"


@pytest.fixture
def hooked(machine):
    machine.install("hook-core")
    return machine


def test_hook_core_alone_knows_the_title_the_prompt_and_the_ending(hooked):
    follower = Follower(hooked.session())
    hooked.fire("UserPromptSubmit", prompt="Deploy\nwith TOKEN=abcd1234efgh")
    assert follower.read().title == "Deploy with TOKEN=[masked]"
    hooked.fire("PermissionRequest", tool_name="Bash", tool_input={"command": "make"})
    assert (follower.read().needs, follower.read().need_detail) == ("permission", "Bash  make")
    hooked.fire("Stop", last_assistant_message="It builds. Which region?")
    assert (follower.read().needs, follower.read().need_detail) == ("answer", "Which region?")
    hooked.fire("UserPromptSubmit", prompt="eu", session_title="Deploy")
    hooked.fire("StopFailure", error="billing_error", last_assistant_message="No credit")
    summary = follower.read()
    assert (summary.title, summary.needs, summary.need_detail) == ("Deploy", "error", "No credit")
    assert hooked.errors() == ""


def test_an_editors_context_is_not_the_title_and_a_question_that_waits_is_quoted(hooked):
    opened = "<ide_opened_file>The user opened a.py</ide_opened_file>"
    hooked.fire("UserPromptSubmit", prompt=f"{opened}\nRename it")
    asked = {"questions": [{"question": "To what?", "options": [{"label": "b"}]}]}
    hooked.fire("PermissionRequest", tool_name="AskUserQuestion", tool_input=asked)
    summary = Follower(hooked.session()).read()
    assert (summary.title, summary.need_detail) == ("Rename it", "To what?")


def test_with_excerpts_off_no_words_are_kept_and_the_need_is_still_known(hooked):
    hooked.config(keepExcerpts=False)
    hooked.fire("UserPromptSubmit", prompt="private words")
    hooked.fire("Stop", last_assistant_message="Is this private?")
    assert "private" not in hooked.session().ledger.read_text().replace(str(hooked.home), "")
    summary = Follower(hooked.session()).read()
    assert (summary.needs, summary.need_detail) == ("answer", "It ended on a question.")


def test_a_client_that_dies_in_a_turn_stays_listed_until_it_is_seen(hooked):
    overview = Overview(hooked.env)
    with subprocess.Popen(["sleep", "60"]) as client:
        try:
            hooked.variables["CLAUDE_PID"] = str(client.pid)
            for name in ("busy", "done"):
                hooked.fire("UserPromptSubmit", session_id=name, prompt="Go")
            hooked.fire("Stop", session_id="done")
            mark_seen(hooked.session("busy"))  # A look before the death does not excuse it.
            assert [each.client_pid for each in overview.read()] == [client.pid] * 2
        finally:
            client.kill()
    for view in (overview, Overview(hooked.env)):
        [died] = view.read()
        assert (died.id, died.state, died.needs, died.client_pid) == (
            "busy",
            "ended",
            "error",
            None,
        )
    mark_seen(hooked.session("busy"))
    assert overview.read() == Overview(hooked.env).read() == []


def test_another_process_with_the_clients_id_is_not_the_client(hooked):
    hooked.variables["CLAUDE_PID"] = str(os.getpid())
    hooked.fire("UserPromptSubmit", prompt="Go")
    session = hooked.session()
    assert session.is_live()
    birth = session.folder / "client.birth"
    birth.write_text(str(float(birth.read_text()) - 3600))
    assert not session.is_live()
    assert Follower(session).read().needs == "error"


@pytest.mark.parametrize(
    ("interrupted_at", "later", "state", "needs"),
    [
        (25, [], State.WORKING, None),
        (35, [], State.IDLE, None),
        (35, [ended("other")], State.ENDED, None),
        (25, [ended("other")], State.ENDED, "error"),
    ],
)
def test_an_interruption_that_no_hook_heard(machine, interrupted_at, later, state, needs):
    transcript = write_transcript(machine.home / "t.jsonl", [prompt("Go")])
    rows = [START | {"transcript": str(transcript)}, PROMPT, ran("make")[0], *later]
    write_session(machine.session(), timed(rows, start=10, step=10))
    follower = Follower(machine.session())
    follower.read()
    when = datetime.fromtimestamp(interrupted_at, UTC).isoformat()
    interruption = prompt("[Request interrupted by user]", timestamp=when)
    write_transcript(transcript, [prompt("Go"), interruption])
    for summary in (follower.read(), Follower(machine.session()).read()):
        assert (summary.state, summary.needs) == (state, needs)


def test_an_entry_that_names_only_another_package_still_records_the_turn(machine):
    machine.install("done-gate")
    settings = json.loads(machine.settings_file.read_text())
    [[entry]] = [group["hooks"] for group in settings["hooks"]["Stop"]]
    [ours] = [word for word in entry["args"] if word.startswith("hook-core=")]
    entry["args"].remove(ours)
    machine.settings_file.write_text(json.dumps(settings))
    machine.fire("Stop", last_assistant_message="Which?")
    assert [row["kind"] for row in machine.session().rows("verdict", "turn")] == ["verdict", "turn"]
    assert Follower(machine.session()).read().needs == "answer"


@pytest.mark.parametrize(
    ("rows", "reason", "needs"),
    [
        ([judged("failing"), STOP], "other", ["failure"]),
        ([QUESTION], "other", ["answer"]),
        ([denied("git push"), STOP], "other", ["refusal"]),
        ([pull("failing"), *(ran("ls") for _ in range(200)), STOP], "other", ["failure"]),
        ([VERIFIED, STOP], "other", []),
        ([judged("failing"), STOP], "prompt_input_exit", []),
    ],
)
def test_a_session_that_ends_unattended_is_listed_for_its_need(machine, rows, reason, needs):
    session = machine.session()
    stored = timed([START, PROMPT, *rows, ended(reason)], start=time.time() - 3600)
    write_session(session, stored, live=False)
    for _ in range(2):
        assert [each.needs for each in Overview(machine.env).read()] == needs
    mark_seen(session)
    assert Overview(machine.env).read() == []


def test_a_session_that_ended_with_no_need_is_read_again_once_it_has_gone_on(machine):
    rows = [START, PROMPT, STOP, ended("other")]
    for stored, needs in (
        (rows, []),
        ([*rows, START, PROMPT, QUESTION, ended("other")], ["answer"]),
    ):
        write_session(machine.session(), timed(stored, start=time.time() - 3600), live=False)
        assert [each.needs for each in Overview(machine.env).read()] == needs
