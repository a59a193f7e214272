"""The monitor, alone and with the gate, in the real Claude Code, with the real git and gh."""

import contextlib
import time

import pytest

from scripted_host import bash
from support.github_data import URL, actions_log, check, commit, merged, pull
from support.machine import write_json
from support.monitoring import Sitting
from support.programs import require_client
from support.screens import Terminal

OPEN = bash("git push -u origin feature && gh pr create -R acme/app -H feature -t Parser -b Parses")
LOG = actions_log("E   assert 2 == 3", "FAILED tests/test_sum.py::test_sum")


@pytest.fixture
def head(machine, github):
    """The commit on a new branch, which the agent is about to push."""
    github.add_remote()
    machine.git("commit", "-q", "--allow-empty", "-m", "Start")
    machine.git("checkout", "-q", "-b", "feature")
    machine.git("commit", "-q", "--allow-empty", "-m", "Add the parser")
    machine.rules(allow=["Bash"])
    return machine.git("rev-parse", "HEAD")


@pytest.fixture
def play(machine, github):
    require_client()
    with contextlib.closing(Terminal(machine.variables)) as terminal:

        def play(*script):
            claude = Sitting(machine, github, terminal, script)
            claude.prompt("Ship it")
            return claude

        yield play
    assert machine.errors() == ""


def verdicts(rows):
    return [row["verdict"] for row in rows]


def test_the_idle_session_is_woken_once_with_the_failing_lines(machine, github, play, head):
    machine.install("gh-monitor")
    github.on_create = lambda _: pull(commit(check(state="IN_PROGRESS"), oid=head))
    claude = play(OPEN, "I opened the pull request.", "A check failed.", "It still fails.")
    claude.wait_for("pr")
    assert URL in claude.sent

    github.put(pull(commit(check(state="FAILURE", log=LOG), oid=head)))
    claude.wait_for("pr", 3)
    assert "| E   assert 2 == 3\n| FAILED tests/test_sum.py::test_sum" in claude.sent
    claude.terminal.wait_for("woke the session for acme/app#7: CI / test failed.")
    assert claude.terminal.text().count("woke the session") == 1

    # The watcher answers this ending too, so it found nothing to wake for at the last one.
    claude.prompt("Any news")
    assert verdicts(claude.wait_for("pr", 4)) == ["pending", "failing", "failing", "failing"]
    assert claude.sent.count("gh-monitor has news") == len(claude.rows("pr-wake")) == 1


def test_a_headless_run_is_watched_while_it_takes_prompts_and_then_exits(
    machine, github, client, head
):
    machine.install("gh-monitor")
    github.on_create = lambda _: pull(commit(check(state="IN_PROGRESS"), oid=head))
    result = client([OPEN, "I opened it."], env=github.variables, linger=8)
    last_turn = max(event["_t"] for event in result.events if event["type"] == "result")
    assert time.time() - last_turn < 8 + 15
    assert github.requests[-1].at > last_turn + 3


def test_merged_is_sent_back_while_it_is_only_queued(machine, github, play, head):
    machine.install()
    github.on_create = lambda _: pull(commit(check(), oid=head), isMergeQueueEnabled=True)
    merge = bash("gh pr merge 7 -R acme/app --auto --squash")
    claude = play(OPEN, merge, "It is merged.", "It is queued, and not merged.", "It is merged.")
    assert verdicts(claude.wait_for("verdict", 2)) == ["block", "pass"]
    assert 'You said "It is merged.", but GitHub shows #7 as queued' in claude.sent

    github.put(pull(commit(check(), oid=head), **merged(check())))
    claude.prompt("And now")
    assert verdicts(claude.wait_for("verdict", 3)) == ["block", "pass", "pass"]


def test_a_project_can_require_green_checks_before_done(machine, github, play, head):
    machine.install()
    gate, monitor = {"require": ["ci"]}, {"wakeOnGoodNews": True}
    write_json(machine.project / ".claude/claudenext.json", {"gate": gate, "monitor": monitor})
    change = bash("echo 'LIMIT = 1' > parser.py && git add parser.py && git commit -qm Limit")

    def with_check(state):
        return pull(commit(check(state=state), oid=machine.git("rev-parse", "HEAD")))

    github.on_create = lambda _: with_check("IN_PROGRESS")
    claude = play(change, OPEN, "Done.", "I am waiting for CI.", "Done. CI is green.")
    assert verdicts(claude.wait_for("verdict", 2)) == ["block", "pass"]
    assert "the project requires ci, and GitHub shows #7 as pending" in claude.sent

    github.put(with_check("SUCCESS"))
    assert verdicts(claude.wait_for("verdict", 3)) == ["block", "pass", "pass"]
    assert "The checks are green." in claude.sent
