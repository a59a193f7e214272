"""The installed hooks as processes: who watches, who leaves, and when."""

import subprocess
import threading
import time

import psutil
import pytest

from support.github import NO_LOGIN
from support.github_data import URL, actions_log, check, commit, merged, pull
from support.machine import wait_for, write_json
from support.monitoring import start_watcher


@pytest.fixture
def start(machine, github):
    machine.install("gh-monitor")
    github.put(pull(commit(check(state="IN_PROGRESS"))))
    started = []

    def start(*arguments, **options):
        started.append(start_watcher(machine, *arguments, **options))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.wait()
        process.stderr.close()
    assert machine.errors() == ""


def open_pull(machine):
    call = {"tool_input": {"command": "gh pr create --fill"}, "tool_response": {"stdout": URL}}
    assert machine.fire("PostToolUse", tool_name="Bash", **call) is None


def rows(machine, count):
    wait_for(lambda: len(machine.session().rows("pr")) >= count, 60)
    return machine.session().rows("pr")


def test_it_is_registered_with_a_days_timeout_and_can_be_removed(machine):
    machine.install("gh-monitor")
    assert '"asyncRewake": true' in (settings := machine.settings_file.read_text())
    assert '"timeout": 86400' in settings
    assert machine.run("gh-monitor", "uninstall").returncode == 0
    assert not machine.settings_file.exists()


def test_it_leaves_when_there_is_nothing_to_watch(start, github):
    assert [start(event).wait(60) for event in ("Stop", "SessionStart")] == [0, 0]
    assert github.requests == []


def test_a_second_stop_gets_a_fresh_row_from_the_one_watcher(machine, github, start):
    open_pull(machine)
    first = start()
    rows(machine, 1)
    stopped_at = time.time()
    assert start(last_assistant_message="CI is green.").wait(60) == 0
    assert [row["verdict"] for row in rows(machine, 2)] == ["pending", "pending"]
    assert rows(machine, 2)[1]["read_at"] > stopped_at
    assert "(watching)" in machine.run("gh-monitor", "list", COLUMNS="200").stdout
    github.put(pull(commit(check(state="FAILURE", log=actions_log("\x1b[31mboom\x1b[0m")))))
    assert first.wait(60) == 2
    assert "| boom" in first.stderr.read()


def test_it_ends_with_the_session_and_comes_back_with_it(machine, start):
    open_pull(machine)
    watcher = start()
    rows(machine, 1)
    machine.fire("SessionEnd", reason="clear")
    assert watcher.wait(60) == 0
    resumed = start("SessionStart", source="resume")
    rows(machine, 2)
    assert resumed.poll() is None


def test_it_ends_when_the_client_is_killed(machine, start):
    open_pull(machine)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as client:
        watcher = start(variables={"CLAUDE_PID": str(client.pid)})
        rows(machine, 1)
    assert watcher.wait(60) == 0


@pytest.mark.parametrize(
    "arguments", [["-p", "Ship it"], ["--print", "--input-format=text"], ["x", "-p"]]
)
def test_it_reads_once_and_leaves_a_client_that_takes_one_prompt(machine, start, arguments):
    open_pull(machine)
    with subprocess.Popen(["sh", "-c", "read _", *arguments], stdin=subprocess.PIPE) as client:
        assert start(variables={"CLAUDE_PID": str(client.pid)}).wait(20) == 0
    assert len(machine.session().rows("pr")) == 1


def test_sigterm_also_ends_a_request_in_flight(machine, github, start):
    release = threading.Event()
    github.intercept = lambda request: release.wait(60) and None
    open_pull(machine)
    watcher = start()
    wait_for(lambda: github.requests, 60)
    [gh] = psutil.Process(watcher.pid).children()
    watcher.terminate()
    assert (watcher.wait(60), gh.is_running()) == (0, False)
    release.set()


def test_it_ends_once_the_merge_is_proven(machine, github, start):
    github.put(pull(**merged(check())))
    open_pull(machine)
    assert start().wait(60) == 0
    assert [(row["verdict"], row["green"]) for row in rows(machine, 1)] == [("merged", True)]


def test_the_user_hears_once_of_a_missing_login_and_a_bad_setting(machine, start):
    write_json(machine.project / ".claude/claudenext.json", {"monitor": {"maxWakes": "3"}})
    open_pull(machine)
    start(variables=NO_LOGIN)
    assert rows(machine, 1)[0]["verdict"] == "unknown"
    note = machine.session().folder / "monitor.note"
    wait_for(lambda: "login" in note.read_text())
    shown = machine.fire("Stop")["systemMessage"]
    assert "gh auth login" in shown
    assert '"monitor.maxWakes" must be a whole number' in shown
    assert start().wait(60) == 0
    rows(machine, 2)
    assert machine.fire("Stop") is None
