"""Whatever comes in, the installed hook exits 0 and allows nothing that it has not read.

How long each of these takes is measured by tools/bench_hook.py.
"""

import json
import subprocess
from pathlib import Path

import pytest

from support.extremes import BURIED_DENIES, PAST_LIMITS, SLOW_PATTERNS, capped

PAYLOADS = sorted((Path(__file__).parent / "data/payloads").glob("*.json"))


@pytest.fixture
def hook(machine):
    machine.install("hook-core")
    machine.rules(allow=["Bash(make:*)", "Write", "WebFetch"], deny=["Bash(rm:*)"])

    def hook(data, event="PreToolUse"):
        argv = capped(machine.hook_argv(event))
        done = subprocess.run(
            argv, input=data, env=machine.variables, cwd=machine.project, capture_output=True
        )
        assert (done.returncode, done.stderr, machine.errors()) == (0, b"", "")
        return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"]

    return hook


def bash(machine, command):
    payload = machine.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
    return json.dumps(payload).encode()


def test_what_is_no_call_gets_no_decision(machine, hook):
    good = json.loads(bash(machine, "(make)"))
    changes = [
        *({"tool_input": given} for given in (None, "make", [], {}, {"command": 5})),
        *({"tool_name": name} for name in (None, 5, "Write", "WebFetch")),
        {"cwd": 5},
        {"cwd": "/a\0"},
        {"hook_event_name": "Unknown"},
    ]
    inputs = [b"", b"make", b"\xff\xfe", b"[]", b"null", b"{}", b"[" * 100_000, b'{"tool_name"']
    for data in inputs + [json.dumps(good | change).encode() for change in changes]:
        assert not hook(data), data[:200]
    assert hook(json.dumps(good).encode()) == "allow"


def test_half_a_surrogate_pair_does_not_lose_a_deny(machine, hook):
    assert hook(bash(machine, "rm x # \ud800")) == "deny"


@pytest.mark.parametrize("name", BURIED_DENIES)
def test_a_buried_command_is_denied(machine, hook, name):
    assert hook(bash(machine, BURIED_DENIES[name]())) == "deny"


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_past_the_limits_nothing_is_allowed(machine, hook, name):
    line = PAST_LIMITS[name]()
    assert hook(bash(machine, line)) == "ask"
    machine.rules(allow=["Bash"])
    assert not hook(bash(machine, line))


@pytest.mark.parametrize(("rule", "tool", "subject"), SLOW_PATTERNS, ids=lambda text: text[:12])
def test_no_pattern_makes_matching_blow_up(verdict, rule, tool, subject):
    assert verdict(subject, tool, allow=[rule], deny=[rule]).hook is None


def test_every_recorded_payload_is_handled_without_an_error(machine):
    machine.install()
    events = json.loads(machine.settings_file.read_text())["hooks"]
    handled = [path for path in PAYLOADS if path.name.partition(".")[0] in events]
    for path in handled:
        text = path.read_text().replace("/home/dev", str(machine.home))
        done = machine.run(*machine.hook_argv(path.name.partition(".")[0]), input=text)
        assert (done.returncode, done.stderr) == (0, ""), path.name
    assert len(handled) > 80
    assert machine.errors() == ""
