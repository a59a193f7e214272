"""`replay`, `probe` and `status`, as a user runs them."""

import json
import sys

import pytest

from done_gate._replay.run import replay_file
from hook_core.transcript import LONGEST_ROW, Skipped
from support.gate import PYTEST, make_shop
from support.transcripts import FAILED, PASSED, Transcript

CLAIM = "All tests pass."


def stale():
    return Transcript().edit().passing().edit().say(CLAIM)


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_json_has_a_line_for_each_ending(machine):
    transcript = stale().user("Thanks.").say("You're welcome.")
    path = transcript.save(machine.home / "logs/deep/a.jsonl")
    done = machine.run("done-gate", "replay", "--json", machine.home / "logs")
    assert done.returncode == 0
    assert [(e["transcript"], e["final_uuid"], e["verdict"]) for e in lines(done)] == [
        (str(path), "u7", "block"),
        (str(path), "u9", "pass"),
    ]
    assert not machine.state_dir.exists()


def test_strict_exits_1_on_a_block_only(machine):
    blocked = stale().save(machine.home / "a.jsonl")
    warned = Transcript().edit().say("Done.").save(machine.home / "b.jsonl")
    statuses = [
        machine.run("done-gate", "replay", "--strict", p).returncode for p in (blocked, warned)
    ]
    assert statuses == [1, 0]


def test_the_summary_comes_first_and_then_the_blocks(machine):
    Transcript().edit().say("CI is green.").save(machine.home / "logs/a.jsonl")
    stale().save(machine.home / "logs/b.jsonl")
    shown = machine.run("done-gate", "replay", machine.home / "logs").stdout
    assert shown.startswith("2 endings in 2 sessions: 0 passed, 1 warned, 1 blocked")
    assert shown.index("BLOCK") < shown.index("WARN")


@pytest.mark.parametrize(
    ("options", "verdicts"),
    [
        (["--only", "block"], ["block"]),
        (["--only", "block", "--only", "unchanged"], ["block", "pass"]),
        (["--project", "blog"], ["pass"]),
        (["--project", "/work/blog"], ["pass"]),
        (["--project", "/work/bl"], []),
        (["--since", "2001-01-01"], ["block", "pass"]),
        (["--since", "2999-01-01"], []),
        (["--since", "1s"], []),
        (["--since", "1 minute ago"], []),
    ],
)
def test_options_choose_the_endings(machine, options, verdicts):
    stale().save(machine.home / "logs/a.jsonl")
    Transcript(cwd="/work/blog/api").say("Hello.").save(machine.home / "logs/b.jsonl")
    done = machine.run("done-gate", "replay", "--json", *options, machine.home / "logs")
    assert (done.returncode, [each["verdict"] for each in lines(done)]) == (0, verdicts)


def test_a_time_that_is_none_is_an_error(machine):
    done = machine.run("done-gate", "replay", "--example", "--since", "lately")
    assert (done.returncode, "such as 30m" in done.stderr) == (2, True)


def test_the_example_shows_claims_and_timelines(machine, snapshot):
    assert machine.run("done-gate", "replay", "--example", TZ="UTC").stdout == snapshot


def test_with_no_path_it_reads_the_history_or_offers_the_example(machine):
    done = machine.run("done-gate", "replay")
    assert (done.returncode, "no Claude Code history" in done.stdout) == (0, True)
    assert "--example" in done.stdout
    stale().save(machine.config_dir / "projects/-shop/a.jsonl")
    assert "1 ending in 1 session: 0 passed" in machine.run("done-gate", "replay").stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "does not exist"),
        (b"", "it is empty"),
        (b"name,total\n", "is not a Claude Code transcript"),
        (b'{"name": "shop"}\n', "is not a Claude Code transcript"),
        (bytes(range(256)), "is not a Claude Code transcript"),
    ],
)
def test_what_is_no_transcript_is_an_error(machine, content, message):
    if content is not None:
        (machine.project / "a").write_bytes(content)
    done = machine.run("done-gate", "replay", "a")
    assert (done.returncode, done.stdout, message in done.stderr) == (2, "", True)


def test_bad_rows_are_skipped_and_counted(machine):
    path = stale().save(machine.home / "a.jsonl")
    good = path.read_bytes().replace(b"\n", b"\r\n").replace(b"cart.", b"cart\\ud83d.", 1)
    odd = b'{"type": "new"}\n{"type": "user", "message": 3}\n[1]\n\n'
    path.write_bytes(b"\xef\xbb\xbf" + good + odd + b"x" * (LONGEST_ROW + 9) + b'\n{"type": "us')
    done = machine.run("done-gate", "replay", path)
    assert "1 blocked" in done.stdout
    assert "Skipped 5 rows: 2 torn, 2 unknown, 1 huge." in done.stdout


def test_replay_names_a_fault_in_the_projects_settings(machine):
    (machine.project / ".claude").mkdir(exist_ok=True)
    (machine.project / ".claude/claudenext.json").write_text('{"gate": {"mode": "Off"}}')
    path = Transcript(cwd=str(machine.project)).say("Hello.").save(machine.home / "s.jsonl")
    assert '"gate.mode" must be' in machine.run("done-gate", "replay", path).stderr


def test_text_stays_text_and_secrets_stay_out(machine):
    transcript = Transcript().bash("TOKEN=hunter2hunter2 pytest", FAILED, 1)
    path = transcript.say("[red]\x1b[2J, all tests pass.").save(machine.home / "a.jsonl")
    shown = machine.run("done-gate", "replay", path).stdout
    assert "[red]\\x1b[2J, all tests pass." in shown
    assert "hunter2" not in shown + machine.run("done-gate", "replay", "--json", path).stdout


def test_only_real_endings_are_endings(tmp_path):
    transcript = Transcript().say("Let me look.").passing().say("All tests").say("pass.")
    transcript.rows[-1]["message"]["id"] = transcript.rows[-2]["message"]["id"]
    transcript.say("API error").rows[-1]["message"]["model"] = "<synthetic>"
    transcript.rows += transcript.rows[:]
    path = transcript.save(tmp_path / "a.jsonl")
    assert [each.uuid for each in replay_file(path, Skipped())] == ["u5"]


@pytest.mark.parametrize(("output", "verdict"), [(PASSED, "pass"), (FAILED, "block")])
def test_a_subagents_file_counts(tmp_path, output, verdict):
    transcript = Transcript().edit().bash("pytest | tail", output)
    transcript.tool("Agent", {}, "OK", {"agentId": "a1"}).say(CLAIM)
    subagent = Transcript()
    subagent.rows, transcript.rows[3:5] = transcript.rows[3:5], []
    subagent.save(tmp_path / "s/subagents/agent-a1.jsonl")
    assert [each.verdict for each in transcript.verdicts(tmp_path)] == [verdict]


@pytest.mark.parametrize(("output", "verdict"), [(PASSED, "pass"), (FAILED, "block")])
def test_a_later_look_at_background_output_settles_the_probe(tmp_path, output, verdict):
    transcript = Transcript().edit().bash("pytest | tail", backgroundTaskId="b7x")
    transcript.tool("TaskOutput", {"task_id": "b7x"}, f"<exit_code>0</exit_code>\n{output}")
    assert [each.verdict for each in transcript.say(CLAIM).verdicts(tmp_path)] == [verdict]


def status(machine):
    return lines(machine.run("done-gate", "status", "--json"))[0]


def test_probe_passes_everything_through(machine):
    script = "import sys; print(input()); print('err', file=sys.stderr); sys.exit(3)"
    done = machine.run(
        "done-gate", "probe", "--kind", "lint", "--", sys.executable, "-c", script, input="in"
    )
    assert (done.returncode, done.stdout, done.stderr) == (3, "in\n", "err\n")
    assert status(machine)["probes"]["lint"]["outcome"] == "fail"


@pytest.mark.parametrize(("command", "code"), [(["no-such"], 127), (["sh", "-c", "kill $$"], 143)])
def test_probe_exits_as_a_shell_would(machine, command, code):
    assert machine.run("done-gate", "probe", "--", *command).returncode == code
    assert status(machine)["probes"]["run"]["outcome"] != "pass"


def test_status_follows_the_working_tree(machine):
    make_shop(machine)
    assert "No session" in machine.run("done-gate", "status").stdout
    assert machine.run("done-gate", "probe", "--", *PYTEST.split()).returncode == 0
    probe = status(machine)["probes"]["test"]
    assert (probe["outcome"], probe["fresh"]) == ("pass", True)
    machine.run("sh", "tweak.sh")
    assert status(machine)["probes"]["test"]["changed"] == ["cart.py"]
    shown = machine.run("done-gate", "status").stdout
    assert "stale" in shown
    assert "changed since: cart.py" in shown
    machine.git("checkout", "cart.py")
    assert status(machine)["probes"]["test"]["fresh"]


def test_status_stays_stale_after_a_probe_of_another_kind(machine):
    make_shop(machine)
    machine.run("done-gate", "probe", "--kind", "test", "--", "true")
    machine.run("sh", "tweak.sh")
    machine.run("done-gate", "probe", "--kind", "lint", "--", "true")
    probes = status(machine)["probes"]
    assert (probes["test"]["fresh"], probes["lint"]["fresh"]) == (False, True)


def test_an_unknown_session_is_an_error(machine):
    done = machine.run("done-gate", "status", "--session", "nope")
    assert (done.returncode, "No session has an id" in done.stderr) == (2, True)


def test_install_and_uninstall(machine):
    machine.install("done-gate")
    assert machine.fire("Stop", last_assistant_message=CLAIM)["decision"] == "block"
    assert machine.run("done-gate", "uninstall").returncode == 0
    assert not machine.settings_file.exists()
