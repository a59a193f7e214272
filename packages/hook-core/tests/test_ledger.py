"""The session folder: rows, secrets, pruning, and many writers at once."""

import json
import os
import subprocess
import sys
import time

import pytest

from hook_core._lifecycle import prune
from hook_core.ledger import Session, sessions
from hook_core.masking import mask
from support.machine import wait_for

TOKEN = "ghp_" + "a1B2" * 9


def test_readers_pass_over_what_they_do_not_know(machine):
    session = machine.session()
    session.append("call", id="a", nothing=None)
    with session.ledger.open("ab") as file:
        file.write(b'[1]\n\xff\n{"v":9,"kind":"new","at":1,"x":"call"}\n{"kind":"call","at":')
    assert [row["kind"] for row in session.rows()] == ["call", "new"]
    session.append("call", id="b")
    assert [sorted(row) for row in session.rows("call")] == [["at", "id", "kind", "v"]] * 2


def test_reading_on_from_an_offset(machine):
    session = machine.session()
    session.append("a")
    _, offset = session.rows_since(0)
    session.append("b")
    assert [row["kind"] for row in session.rows_since(offset)[0]] == ["b"]


@pytest.mark.parametrize("name", ["../../x", "/etc", "a/b", ".", "..", "", "a\0", "é" * 300])
def test_a_session_id_is_data(machine, name):
    session = Session.of(machine.env, name)
    assert session.append("a")
    assert session.folder.resolve().parent == machine.state_dir / "sessions"


def test_state_is_private_and_holds_no_secret_or_file_content(machine):
    machine.install("hook-core")
    machine.decision(f"GH_TOKEN={TOKEN} cat > a <<'E'\nprivate text\nE\nmake")
    machine.fire(
        "PreToolUse", tool_name="Write", tool_input={"file_path": "b", "content": "private"}
    )
    subjects = [row["subject"] for row in machine.session().rows("call")]
    assert subjects == ["GH_TOKEN=[masked] cat > a <<'E'\nE\nmake", "b"]
    assert "private" not in machine.session().ledger.read_text().replace(str(machine.home), "")
    for path in (machine.state_dir, *machine.state_dir.rglob("*")):
        assert path.stat().st_mode & 0o077 == 0, path


@pytest.mark.parametrize(
    "text",
    [
        "x {}", "API_KEY=hunter2x make", "--password hunter2x", "https://me:hunter2x@host/a",
        "-H 'Authorization: Bearer hunter2x9'", "curl -u me:hunter2x u", "mysql -u a -phunter2x",
        '{{"client_secret": "hunter2x"}}', "X-Api-Key: hunter2x9", "DB_PASS=hunter2x make",
        "redis-cli -a hunter2x", "-H 'Cookie: id=hunter2x0123456789abc'",
        "MAPS_KEY=hunter2x0123456789abc",
        "-----BEGIN RSA PRIVATE KEY-----\nhunter2x",
    ],
)  # fmt: skip
def test_secrets_are_masked(text):
    masked = mask(text.format(TOKEN))
    assert "[masked]" in masked
    assert "hunter2x" not in masked
    assert TOKEN not in masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    ["TOKEN=$TOKEN make", "git checkout task-list-for-the-release", "mkdir -p a", "ssh://git@host/a",
     "grep -rn token src", "pytest -k test_password", "the bearer instrument", "MAX_TOKENS=4096 a"],
)  # fmt: skip
def test_ordinary_text_is_not(text):
    assert mask(text) == text


def test_old_sessions_are_pruned_unless_they_still_run(machine):
    machine.install("hook-core")
    machine.variables["CLAUDE_PID"] = str(os.getpid())
    for name in ("ended", "running", "recent"):
        machine.fire("SessionStart", session_id=name)
    machine.fire("SessionEnd", session_id="ended")
    machine.fire("SessionEnd", session_id="recent")
    for name in ("ended", "running"):
        os.utime(machine.session(name).ledger, (0, time.time() - 31 * 86400))
    prune(machine.env)
    assert [(s.id, s.is_live()) for s in sessions(machine.env)] == [
        ("recent", False),
        ("running", True),
    ]


WRITER = """
import itertools, sys
from hook_core.environment import Environment
from hook_core.ledger import Session
from hook_core.permissions import save_rules

env, name, count = Environment.current(), sys.argv[1], int(sys.argv[2])
for n in itertools.islice(itertools.count(), count or None):
    assert Session.of(env, "shared").append("test", name=f"{name}-{n}", padding="x" * 3000)
    save_rules(env, "allow", [f"Bash({name}-{n})"])
    print(f"{name}-{n}", flush=True)
"""


def test_twenty_writers_lose_nothing_although_some_are_killed(machine):
    def start(number, count):
        argv = [sys.executable, "-c", WRITER, f"w{number}", str(count)]
        return subprocess.Popen(argv, env=machine.variables, stdout=subprocess.PIPE, text=True)

    doomed, steady = [start(n, 0) for n in range(6)], [start(n, 8) for n in range(6, 20)]
    confirmed = set()
    try:
        for writer in doomed:
            confirmed.add(wait_for(writer.stdout.readline).strip())
            writer.kill()
        for writer in doomed + steady:
            confirmed.update(writer.stdout.read().split())
        assert [writer.wait() for writer in steady] == [0] * 14
    finally:
        for writer in doomed + steady:
            writer.kill()
            writer.communicate()
    assert len(confirmed) >= 14 * 8 + 6
    assert confirmed <= {row["name"] for row in machine.session("shared").rows("test")}
    saved = json.loads(machine.local_file.read_text())["permissions"]["allow"]
    assert {f"Bash({name})" for name in confirmed} <= set(saved)
