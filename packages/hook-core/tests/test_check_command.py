"""`hook-core check`."""

import json

import pytest

from support.machine import write_json


@pytest.fixture(autouse=True)
def _rules(machine):
    machine.rules(allow=["Bash(make:*)"], deny=["Bash(git push:*)", "Edit(gen/**)"])


def test_it_shows_each_command_and_runs_none(machine):
    done = machine.run("hook-core", "check", "touch made && make && sudo git -C app push")
    assert done.stdout == (
        "  open   touch made\n"
        "         no allow rule covers it\n"
        "  allow  make\n"
        "         the allow rule Bash(make:*) matches (~/project/.claude/settings.local.json)\n"
        "  deny   sudo git -C app push\n"
        "         the deny rule Bash(git push:*) matches (~/project/.claude/settings.local.json)\n"
        "\n"
        "Outcome: deny (default mode; the hook answers deny)\n"
    )
    assert not (machine.project / "made").exists()


@pytest.mark.parametrize("command", ["make", "git push", "npm i", "$C"])
def test_json_gives_what_the_hook_prints(machine, command):
    machine.install("hook-core")
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    payload = json.dumps(machine.payload("PreToolUse", **call))
    checked = json.loads(machine.run("hook-core", "check", "--json", input=payload).stdout)
    assert machine.session().rows() == []
    assert checked["hook"] == machine.fire("PreToolUse", **call)


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        (["--tool", "Write", "gen/a"], "deny"),
        (["--tool", "mcp__a__b", '{"x": 1}'], "ask"),
        (["--mode", "auto", "npm i"], "classifier"),
        (["--settings", '{"permissions": {"deny": ["Bash(make)"]}}', "make"], "deny"),
        (["--settings", "more.json", "npm i"], "allow"),
    ],
)
def test_options(machine, arguments, outcome):
    write_json(machine.project / "more.json", {"permissions": {"allow": ["Bash(npm:*)"]}})
    done = machine.run("hook-core", "check", "--json", *arguments)
    assert json.loads(done.stdout)["outcome"] == outcome


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "PreToolUse payload"),
        (["--mode", "fast", "ls"], "no mode 'fast'"),
        (["--settings", "gone.json", "ls"], "no such settings file"),
    ],
)
def test_mistakes_get_a_message(machine, arguments, message):
    done = machine.run("hook-core", "check", *arguments)
    assert done.returncode == 2
    assert message in done.stderr


def test_text_stays_text(machine):
    shown = machine.run("hook-core", "check", "echo '[red]\x1b[2J\u202e :smile:'").stdout
    assert "echo '[red]\\x1b[2J\\u202e :smile:'" in shown


def test_a_tool_without_a_subject_needs_no_input(machine):
    machine.rules(deny=["mcp__tracker"])
    done = machine.run("hook-core", "check", "--json", "--tool", "mcp__tracker__list")
    assert json.loads(done.stdout)["outcome"] == "deny"
