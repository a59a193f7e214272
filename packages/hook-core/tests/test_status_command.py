import json

import pytest


@pytest.fixture
def sessions(machine):
    machine.install("hook-core")
    for name in ("verified", "waiting", "ended"):
        machine.fire("SessionStart", session_id=name)
    done = machine.session("verified")
    done.append("probe", check="test", outcome="fail", command="pytest -x")
    done.append("probe", check="test", outcome="pass", command="pytest")
    done.append(
        "pr", url="https://example.test/o/r/pull/7", number=7, verdict="queued", why="In line."
    )
    done.append("verdict", verdict="pass", verified=True, summary="Tests passed.")
    subject = "echo [red]a[/red] \x1b[2J\u202e\nb"
    machine.session("waiting").append("ask", request="r", tool="Bash", subject=subject, card=False)
    machine.fire("SessionEnd", session_id="ended")


def test_live_sessions_are_shown_with_those_that_wait_first(machine, sessions):
    assert machine.run("claudenext", "status").stdout.splitlines() == [
        "~/project  needs permission  now  waiting",
        r"  waits   in the terminal  Bash  echo [red]a[/red] \x1b[2J\u202e ↵ b  now",
        "",
        "~/project  finished and verified  now  verified",
        "  receipt ✓ Tests passed.",
        "  test    pass  pytest  now",
        "  #7      queued  https://example.test/o/r/pull/7  now",
        "          In line.",
    ]


def test_an_ended_session_is_shown_when_it_is_named(machine, sessions):
    report = json.loads(machine.run("claudenext", "status", "--json", "--session", "end").stdout)
    assert [(found["id"], found["state"]) for found in report["sessions"]] == [("ended", "ended")]


def test_no_session(machine):
    assert "No session is live" in machine.run("claudenext", "status").stdout
    assert machine.run("claudenext", "status", "--json").stdout == '{"sessions":[]}\n'
    done = machine.run("claudenext", "status", "--session", "abc")
    assert (done.returncode, done.stderr) == (
        2,
        "Error: No session has an id that starts with abc.\n",
    )
