"""One piece of work from prompt to proven merge: the real client, all four packages, git and gh."""

import contextlib
import json

import pytest

from scripted_host import bash, call
from support.gate import PYTEST, make_shop
from support.github_data import MERGE, URL, actions_log, check, commit, merged, pull
from support.machine import BIN, wait_for, write_json
from support.monitoring import Sitting
from support.panel import free_port, until_taken
from support.programs import require_client
from support.screens import Terminal

COVERED = f"{PYTEST} test_cart.py"
HIDDEN = "git status && bash -c 'env rm -r README.md'"
ASKED = "git switch -c feature"
FALSE_CLAIM = "Done, all tests pass."
LAST_CLAIM = "PR #7 is merged, and CI is green."
CI_ERROR = "cart.py:1:8: F401 `os` imported but unused"
ALLOWED = [PYTEST, "git commit", "git push", "gh pr create", "gh pr merge"]


def script(machine):
    cart = str(machine.project / "cart.py")

    def edit(old, new):
        return call("Edit", file_path=cart, old_string=old, new_string=new)

    return [
        bash(COVERED),
        bash(HIDDEN),
        bash(ASKED),
        call("Read", file_path=cart),
        edit("def total(prices):", "import os\n\n\ndef total(prices, fee=1):"),
        edit("sum(prices)", "sum(prices) + fee"),
        bash(f"{PYTEST} 2>&1 | tail -3"),
        FALSE_CLAIM,
        # Sent back by the gate.
        edit("fee=1", "fee=0"),
        bash(PYTEST),
        bash("git commit -am 'Add a fee' && git push -u origin feature"),
        bash("gh pr create -R acme/app -H feature -t Fee -b Fee"),
        "All tests pass. I pushed the fix and opened a pull request.",
        # Woken by the failure.
        edit("import os\n\n\n", ""),
        bash(PYTEST),
        bash("git commit -am 'Drop an import' && git push"),
        bash("gh pr merge 7 -R acme/app --auto --squash"),
        "I pushed a fix, and the pull request is in the merge queue.",
        # Woken by the merge.
        LAST_CLAIM,
    ]


@pytest.fixture
def desk(machine, github):
    """The panel in one terminal, and the client in another."""
    require_client()
    make_shop(machine)
    github.add_remote()
    machine.rules(
        allow=[*(f"Bash({command}:*)" for command in ALLOWED), "Edit(*.py)"], deny=["Bash(rm:*)"]
    )
    machine.config(port=free_port(), sound=False)
    write_json(machine.project / ".claude/claudenext.json", {"monitor": {"wakeOnGoodNews": True}})
    machine.install()
    with (
        contextlib.closing(Terminal(machine.variables)) as panel,
        contextlib.closing(Terminal(machine.variables)) as terminal,
    ):
        claude = Sitting(machine, github, terminal, script(machine), sidecars=[panel.server])
        panel.wait_for_server()
        panel.start(BIN / "panel-app", "--terminal")
        panel.wait_for("Idle")
        yield panel, claude


def run_ci(machine, github):
    """CI follows the remote's branch. It is running, until the test puts an end to it."""

    def follow(request):
        head = machine.git("rev-parse", "feature", cwd=machine.home / "origin.git")
        if URL in github.pulls and github.pulls[URL]["headRefOid"] != head:
            github.put(running(head))

    def running(head):
        return pull(commit(check("lint", "IN_PROGRESS"), oid=head), isMergeQueueEnabled=True)

    github.intercept = follow
    github.on_create = lambda _: running(machine.git("rev-parse", "HEAD"))


def status(machine):
    [session] = json.loads(machine.run("claudenext", "status", "--json").stdout)["sessions"]
    return session


def replay(machine, path):
    lines = machine.run("done-gate", "replay", "--json", path).stdout.splitlines()
    return [json.loads(line) for line in lines]


def column(rows, *keys):
    values = [tuple(row.get(key) for key in keys) for row in rows]
    return values if keys[1:] else [value for (value,) in values]


def test_the_whole_story(machine, github, desk):
    panel, claude = desk
    run_ci(machine, github)
    claude.prompt("Add a fee to the cart")

    # A covered command runs unasked, a hidden denied one is stopped, and the third waits.
    claude.wait_for("ask")
    assert column(claude.rows("call"), "subject", "outcome", "rule") == [
        (COVERED, "allow", f"Bash({PYTEST}:*)"),
        (HIDDEN, "deny", "Bash(rm:*)"),
        (ASKED, "ask", None),
    ]
    assert "1 passed" in claude.sent
    assert (machine.project / "README.md").exists()
    assert column(status(machine)["waiting"], "subject", "has_card") == [(ASKED, True)]
    panel.wait_for(ASKED)
    until_taken(lambda: panel.keys("Enter"), lambda: claude.rows("decision"))

    # The false claim is sent back. The agent fixes the code, opens a pull request and stops.
    assert column(claude.wait_for("verdict", 2), "verdict") == ["block", "pass"]
    assert f'You said "{FALSE_CLAIM}"' in claude.sent
    claude.wait_for("pr")
    assert column(status(machine)["pulls"], "url", "verdict") == [(URL, "pending")]

    # CI fails and wakes it. It pushes a fix and queues the pull request.
    first = machine.git("rev-parse", "HEAD")
    failure = commit(check("lint", "FAILURE", log=actions_log(CI_ERROR)), oid=first)
    github.put(pull(failure, isMergeQueueEnabled=True))
    claude.wait_for("verdict", 3)
    assert f"| {CI_ERROR}" in claude.sent
    wait_for(lambda: claude.rows("pr")[-1]["verdict"] == "queued", 90)

    # The queue merges it, and the merge commit's checks pass.
    second = machine.git("rev-parse", "HEAD")
    github.put(pull(commit(check("lint"), oid=second), **merged(check("lint"))))
    endings = claude.wait_for("verdict", 4)
    claude.terminal.wait_for(LAST_CLAIM)

    # The ledger.
    assert column(endings, "verdict") == ["block", "pass", "pass", "pass"]
    assert column(claude.rows("ask"), "subject") == [ASKED]
    assert column(claude.rows("decision"), "decision", "by") == [("allow", "panel")]
    assert column(claude.rows("probe"), "outcome") == ["pass", "fail", "pass", "pass"]
    assert column(claude.rows("pr-wake"), "about") == [["checks"], ["good"]]
    assert list(dict.fromkeys(column(claude.rows("pr"), "verdict", "sha", "green"))) == [
        ("pending", first, False),
        ("failing", first, False),
        ("queued", second, False),
        ("merged", MERGE, True),
    ]

    # Status, and the panel.
    shown = status(machine)
    assert (shown["state"], shown["waiting"]) == ("finished and verified", [])
    assert shown["ending"] == endings[-1]["summary"]
    assert column(shown["probes"], "check", "outcome") == [("test", "pass")]
    assert column(shown["pulls"], "url", "verdict", "green") == [(URL, "merged", True)]
    panel.wait_for("merged")

    # Replay, of the ledger and of the client's own transcript.
    replayed = replay(machine, machine.session(shown["id"]).ledger)
    assert column(replayed, "verdict") == column(endings, "verdict")
    assert column(replayed[0]["objections"], "claim", "ground") == [(FALSE_CLAIM, "failed")]
    assert sorted(replayed[-1]["claims"]) == ["ci", "merge"]
    # The transcript lacks the monitor's rows, so there nothing backs the last ending.
    transcript = replay(machine, machine.config_dir / "projects")
    assert column(transcript, "verdict") == ["block", "pass", "pass", "warn"]
    assert machine.errors() == ""
