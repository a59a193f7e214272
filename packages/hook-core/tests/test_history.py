"""`hook-core log`: from ledger rows to what became of each call."""

import json
import os
import time

import pytest

from hook_core._tools.history import history
from scripted_host import bash
from support.machine import write_json


def call(outcome, ground="uncovered", id="c", **more):
    return {"kind": "call", "id": id, "key": "k", "outcome": outcome, "ground": ground, **more}


def ask(request="r", **more):
    return {"kind": "ask", "request": request, "key": "k", **more}


def answer(decision, by, request="r", **more):
    return {"kind": "decision", "request": request, "decision": decision, "by": by, **more}


def result(id="c"):
    return {"kind": "result", "id": id, "ok": False}


def checked(decision):
    return {"kind": "decision", "id": "c", "decision": decision, "by": "auto-check"}


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([call("allow", "allow-rule"), result()], "allow rule"),
        ([call("allow", "read-only")], "allow read-only"),
        ([call("allow", "mode")], "allow mode"),
        ([call("deny", "deny-rule", hook="deny")], "deny rule"),
        ([call("ask", hook="deny"), ask(id="c"), answer("pass", "timeout")], "deny rule"),
        ([call("ask", hook="deny"), ask(id="c"), answer("allow", "panel")], "allow panel"),
        ([call("deny")], "deny mode"),
        ([call("ask"), ask()], "ask "),
        ([call("ask"), ask(), answer("allow", "panel"), result()], "allow panel"),
        ([call("ask"), ask(), answer("deny", "panel")], "deny panel"),
        ([call("ask"), ask(), answer("deny", "terminal")], "deny terminal"),
        ([call("ask"), ask(), answer("pass", "timeout")], "ask "),
        ([call("ask"), ask(), answer("pass", "panel"), ask("s"), result()], "allow terminal"),
        ([call("ask"), ask(), result(), answer("deny", "terminal")], "allow terminal"),
        ([call("ask"), result()], "allow claude-code"),
        ([call("ask"), result(), ask()], "allow terminal"),
        ([call("allow", "read-only"), ask(), answer("deny", "panel")], "deny panel"),
        ([call("classifier")], "classifier "),
        ([call("classifier"), result()], "allow classifier"),
        ([call("classifier"), checked("deny")], "deny auto-check"),
        ([call("classifier"), checked("ask"), ask(), answer("allow", "panel")], "allow panel"),
        ([ask(), answer("allow", "panel"), result("unknown")], "allow panel"),
        (
            [call("ask"), ask(), call("ask", id="d"), ask("s"), answer("deny", "panel", "s")],
            "ask , deny panel",
        ),
        (
            [call("ask"), call("ask", id="d", agent="a"), ask(), answer("deny", "panel")],
            "deny panel, ask ",
        ),
    ],
)
def test_who_decided(rows, expected):
    calls = history("s", [row | {"at": at} for at, row in enumerate(rows)])
    assert ", ".join(f"{each.outcome} {each.by}" for each in calls) == expected


def log(machine, *options):
    done = machine.run("hook-core", "log", "--json", *options)
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def record(machine, session, project, *calls):
    """Each call is its age in hours, its outcome and its command."""
    rows = [{"kind": "session", "at": 1, "project": str(project)}]
    rows += [
        call(outcome, id=line, at=time.time() - hours * 3600, tool="Bash", subject=line)
        for hours, outcome, line in calls
    ]
    ledger = machine.session(session).ledger
    write_json(ledger, "".join(f"{json.dumps(row)}\n" for row in rows) + '{"kind": "call", "a')
    os.utime(ledger, (rows[-1]["at"], rows[-1]["at"]))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "abcde"),
        ("--session one", "bd"),
        ("--session t", "ace"),
        ("--project .", "abd"),
        ("--outcome deny --outcome ask", "ade"),
        ("--since 2.5h --until 90m", "d"),
        ("--since 2001-02-03T04:05 -n 3", "cde"),
    ],
)
def test_filters(machine, options, expected):
    record(machine, "three", machine.project / "sub", (50, "ask", "a"))
    record(machine, "one", machine.project, (4, "allow", "b"), (2, "deny", "d"))
    record(machine, "two", f"{machine.project}2", (3, "allow", "c"), (1, "ask", "e"))
    assert "".join(row["subject"] for row in log(machine, *options.split())) == expected


@pytest.mark.parametrize(("option", "cause"), [("--since", "takes an age"), ("--session", "no s")])
def test_a_bad_filter_is_named(machine, option, cause):
    done = machine.run("hook-core", "log", option, "../soon")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_the_text_shows_the_last_calls_as_plain_text(machine):
    assert machine.run("hook-core", "log").stdout == "No calls are on record.\n"
    calls = [(1, "ask", f"old{n}") for n in range(50)]
    record(machine, "one", machine.project, *calls, (0, "ask", "[red]a\x1b[2J\nb"))
    text = machine.run("hook-core", "log").stdout
    assert text.startswith("The last 50 calls")
    assert "old0" not in text
    assert "ask    Bash  [red]a\\x1b[2J ↵ b\n" in text


def test_a_real_session(machine, client):
    machine.config(resident=False)
    machine.install("panel-app")
    machine.rules(allow=["Bash(touch a)"], ask=["Bash(touch b)"], deny=["Bash(rm:*)"])
    lines = ["touch a", "ls && rm a", "touch b", "ls"]
    client([*map(bash, lines), "Done."], on_ask="allow")
    rows = log(machine, "--project", machine.project)
    assert [(row["subject"], row["outcome"], row["rule"], row["ran"]) for row in rows] == [
        ("touch a", "allow", "Bash(touch a)", True),
        ("ls && rm a", "deny", "Bash(rm:*)", False),
        ("touch b", "allow", "Bash(touch b)", True),
        ("ls", "allow", None, True),
    ]
    text = machine.run("hook-core", "log", "--outcome", "deny").stdout
    assert "by Bash(rm:*) in ~/project/.claude/settings.local.json; for `rm a`\n" in text
