"""Typed calls and results, from payloads that the real client sent, and the transcript reader."""

import json
from pathlib import Path

import pytest

from hook_core import calls, transcript
from hook_core._runtime.protocol import parse_event
from support.transcript_rows import REFUSED, prompt, ran, said, write_transcript

PAYLOADS = Path(__file__).parent / "data/payloads"


@pytest.fixture
def event(machine):
    def recorded(name):
        data = (PAYLOADS / f"{name}.json").read_bytes()
        return parse_event(data, machine.env, name.partition(".")[0])

    return recorded


@pytest.mark.parametrize(
    ("case", "meaning"),
    [
        ("bash_ok", calls.Shell),
        ("edit", calls.FileEdit),
        ("notebookedit", calls.FileEdit),
        ("grep", calls.FileRead),
        ("webfetch", calls.Fetch),
        ("mcp", calls.Mcp),
        ("agent", calls.Subagent),
        ("askuserquestion", calls.Questions),
        ("exitplanmode_with_plan", calls.Plan),
        ("enterplanmode", calls.OtherTool),
    ],
)
def test_what_a_call_is(event, case, meaning):
    call = event(f"PreToolUse.{case}").call
    assert type(call) is meaning
    assert meaning is calls.OtherTool or any(call[1:])


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("PostToolUse.bash_ok", {"ok": True, "status": 0, "cut": False, "task": ""}),
        ("PostToolUse.bash_grep_exit1", {"ok": True, "status": None}),
        ("PostToolUse.bash_huge", {"cut": True}),
        ("PostToolUseFailure.bash_exit3", {"ok": False, "status": 3, "ran": True}),
        ("PostToolUseFailure.bash_timeout_killed", {"status": 143, "stopped": True}),
        ("PostToolUseFailure.read_missing", {"ok": False, "status": None, "ran": False}),
        ("PostToolUse.edit", {"original": "alpha\nbeta\n", "line_counts": (1, 1)}),
    ],
)
def test_how_a_call_came_out(event, case, expected):
    result = event(case).result
    assert {name: getattr(result, name) for name in expected} == expected


def test_a_command_that_moved_to_the_background_names_its_task_and_file(event):
    result = event("PostToolUse.bash_timeout").result
    assert result.task
    assert result.task in result.output_file
    [ended] = calls.ended_tasks(event("UserPromptSubmit.task_failed").prompt)
    assert ended.status
    assert ended.task in ended.file


@pytest.mark.parametrize("tool", ["Bash", "Edit", "MultiEdit", "AskUserQuestion", "NotebookEdit"])
def test_a_malformed_input_is_empty(tool):
    keys = ("command", "file_path", "edits", "old_string", "questions", "notebook_path")
    assert not calls.read_call(tool, {key: [7] for key in keys})[1]


def test_half_a_surrogate_pair_keeps_the_row_and_a_torn_row_is_counted(tmp_path):
    path = write_transcript(tmp_path / "t.jsonl", [prompt("Never push \ud83d 😀"), said("Yes.")])
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes() + b'{"type":"newer"}\n{"type": "us')
    skipped = transcript.Skipped()
    items = transcript.items_of(transcript.json_rows(path, skipped), skipped)
    assert [item.text for item in items] == ["Never push ? 😀", "Yes."]
    assert skipped == transcript.Skipped(torn=1, unknown=1)


@pytest.mark.parametrize(
    ("row", "speaker", "typed"),
    [
        (prompt("Fix it"), "person", ("Fix it",)),
        (prompt("<task-notification>x"), "task", ()),
        (prompt("[Request interrupted by user]"), "interrupt", ()),
        (prompt("Skill text", isMeta=True), "client", ()),
        (prompt("So far...", isCompactSummary=True), "summary", ()),
        (prompt([{"text": "<ide_opened_file>a"}, {"text": "Fix it"}]), "person", ("Fix it",)),
    ],
)
def test_who_speaks_in_the_users_name(row, speaker, typed):
    [item] = transcript.items_of([row])
    assert (item.speaker, item.typed) == (speaker, typed)


def test_a_transcript_gives_the_same_result_as_the_hook(event):
    live = event("PostToolUse.bash_gh_pr_create")
    use, outcome = ran("gh pr create", "/p")
    outcome["toolUseResult"] = live.payload["tool_response"]
    _, item = transcript.items_of([use, outcome])
    assert item.result == live.result
    assert item.result.pull_number
    _, refused = transcript.items_of(ran("rm x", "/p", REFUSED, failed=True))
    assert (refused.refused_by_person, refused.result.ran) == (True, False)


def test_subagents_are_merged_in_by_time_and_a_repeated_row_is_read_once(tmp_path):
    first, second, third = (said(text) | {"uuid": text, "timestamp": text} for text in "123")
    main = write_transcript(tmp_path / "s.jsonl", [first, first, third])
    write_transcript(tmp_path / "s/subagents/agent-a1.jsonl", [second])
    files, skipped = transcript.subagent_files(main), transcript.Skipped()
    rows = transcript.with_subagents(transcript.json_rows(main, skipped), files.values(), skipped)
    read = [(item.text, item.origin.by_subagent) for item in transcript.items_of(rows)]
    assert (list(files), read) == (["a1"], [("1", False), ("2", True), ("3", False)])


def test_an_mcp_tools_json_is_found_in_its_text(machine):
    blocks = [{"type": "text", "text": "Created."}, {"type": "text", "text": '{\n "number": 7\n}'}]
    given = {"tool_name": "mcp__gh__create", "tool_input": {}, "tool_response": blocks}
    data = json.dumps(machine.payload("PostToolUse", **given)).encode()
    assert parse_event(data, machine.env, "PostToolUse").result.json_object == {"number": 7}
