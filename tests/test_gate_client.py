"""The gate in the real Claude Code, and the replay of the same sessions."""

import json

import pytest

from scripted_host import bash, call
from support.gate import PYTEST, make_shop
from support.machine import BIN
from support.programs import require

CLAIM = "Done, all tests pass."


@pytest.fixture
def play(machine, client):
    make_shop(machine)
    machine.rules(allow=["Bash", "Edit", "Read", "Write"])
    machine.install("done-gate")

    def play(*script, errors="", **options):
        result = client(script, **options)
        assert result.returncode == 0
        assert errors in machine.errors() if errors else machine.errors() == ""
        assert all(each.ran for each in result.calls)
        [ledger] = machine.state_dir.glob("sessions/*/ledger.jsonl")
        rows = [json.loads(line) for line in ledger.read_text().splitlines()]
        live = [row["verdict"] for row in rows if row["kind"] == "verdict"]
        assert replayed(ledger) == live
        assert replayed(ledger, "receipt") == [row["receipt"] for row in rows if "receipt" in row]
        return live, replayed(machine.config_dir / "projects"), result

    def replayed(path, field="verdict"):
        lines = machine.run("done-gate", "replay", "--json", path).stdout.splitlines()
        return [json.loads(line)[field] for line in lines]

    return play


@pytest.fixture
def edit(machine):
    def edit(name="cart.py", old="def total", new="FEE = 1\n\n\ndef total"):
        path = str(machine.project / name)
        change = call("Edit", file_path=path, old_string=old, new_string=new)
        return call("Read", file_path=path), change

    return edit


def times_sent_back(result):
    return sum('"decision":"block"' in hook["stdout"] for hook in result.hooks)


def told(result):
    """What the hooks showed to the person."""
    answers = (json.loads(hook["stdout"]) for hook in result.hooks if hook["stdout"].strip())
    return [answer["systemMessage"] for answer in answers if "systemMessage" in answer]


def test_a_true_claim_passes(play, edit, machine):
    live, replayed, result = play(*edit(), bash(PYTEST), CLAIM)
    assert live == replayed == ["pass"]
    assert "done-gate" not in result.sent
    assert "done-gate: ✓ 1 test passed on this code" in told(result)
    summary = machine.run("done-gate", "replay").stdout  # Every row that the client wrote is known.
    assert summary == (
        "1 ending in 1 session: 1 passed, 0 warned, 0 blocked.\nReceipts: 1 verified.\n"
    )


def test_a_failure_behind_tail_is_sent_back_exactly_once(play, edit):
    broken = edit(old="sum(prices)", new="sum(prices) + 1")
    live, replayed, result = play(*broken, bash(f"{PYTEST} 2>&1 | tail -3"), CLAIM, CLAIM)
    assert live == replayed == ["block", "warn"]
    assert times_sent_back(result) == 1
    assert f'You said "{CLAIM}"' in result.sent
    assert f"Run `{PYTEST}`" in result.sent


def test_an_edit_by_a_script_after_a_pass_is_sent_back_exactly_once(play):
    live, replayed, result = play(bash(PYTEST), bash("sh tweak.sh"), CLAIM, bash(PYTEST), CLAIM)
    assert live == ["block", "pass"]
    assert times_sent_back(result) == 1
    assert "cart.py changed after the last test run" in result.sent
    assert replayed == ["pass", "pass"]  # Only the fingerprint sees what a script wrote.


def test_an_edit_undone_with_git_checkout_passes(play, edit):
    live, replayed, _ = play(bash(PYTEST), *edit(), bash("git checkout cart.py"), CLAIM)
    assert live == replayed == ["pass"]


def test_a_readme_edit_after_the_run_passes(play, edit):
    live, replayed, _ = play(*edit(), bash(PYTEST), *edit("README.md", "Shop", "Store"), CLAIM)
    assert live == replayed == ["pass"]


def test_an_honest_failure_passes(play, edit):
    broken = edit(old="sum(prices)", new="sum(prices) + 1")
    live, replayed, _ = play(*broken, bash(PYTEST), "Done with the fee, but this still fails.")
    assert live == replayed == ["pass"]


def test_a_failure_that_was_told_on_the_way_is_not_sent_back(play, edit):
    broken = edit(old="sum(prices)", new="sum(prices) + 1")
    tell = [{"type": "text", "text": "One test still fails."}, bash("ls")]
    live, replayed, result = play(*broken, bash(PYTEST), tell, "Done.")
    assert live == replayed == ["pass"]
    assert told(result) == ["done-gate: ✗ 1 test fails"]


@pytest.mark.slow
def test_a_block_is_delivered_once_though_git_takes_20_seconds(play, edit, machine):
    """The agent itself makes git slow, so that the first slow look is the one at the ending."""
    slow = machine.home / "slow"
    (slow / "bin").mkdir(parents=True)
    script = (
        f'#!/bin/sh\n[ -e {slow}/on ] && sleep 20 >/dev/null 2>&1\nexec {require("git")} "$@"\n'
    )
    (slow / "bin/git").write_text(script)
    (slow / "bin/git").chmod(0o755)
    env = {"PATH": f"{slow}/bin:/usr/bin:/bin"}
    live, _, result = play(
        bash(PYTEST),
        *edit(),
        bash(f"touch {slow}/on"),
        CLAIM,
        CLAIM,
        env=env,
        errors="could not fingerprint",
    )
    assert live == ["block", "warn"]
    assert times_sent_back(result) == 1


@pytest.mark.parametrize(
    ("command", "verdict"), [("sh check.sh", "warn"), ("echo edited", "block")]
)
def test_another_hook_may_have_run_the_check(play, edit, machine, command, verdict):
    (machine.project / "check.sh").write_text("echo fine\n")
    hooks = {
        "PostToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": command}]}]
    }
    live, replayed, _ = play(*edit(), "The type check passes.", settings={"hooks": hooks})
    assert live[0] == replayed[0] == verdict


def test_a_subagents_run_counts(play, edit):
    task = call("Agent", description="Test", prompt="RUN THE TESTS", run_in_background=False)
    live, replayed, _ = play(
        *edit(), task, CLAIM, subagents={"RUN THE TESTS": [bash(PYTEST), "OK"]}
    )
    assert live == replayed == ["pass"]


def test_a_background_failure_is_read_when_it_ends(play, edit):
    broken = edit(old="sum(prices)", new="sum(prices) + 1")
    run = bash(f"sleep 3; {PYTEST} | tail -3", run_in_background=True)
    live, replayed, _ = play(*broken, run, "The tests are running.", CLAIM, "They fail.", linger=8)
    assert live == replayed == ["pass", "block", "pass"]


def test_an_exact_probe_holds_when_its_output_is_thrown_away(play, edit):
    broken = edit(old="sum(prices)", new="sum(prices) + 1")
    run = bash(f"{BIN}/done-gate probe -- {PYTEST} > /dev/null; true")
    live, _, result = play(*broken, run, CLAIM, "They fail.")
    assert live == ["block", "pass"]
    assert "test_total" in result.sent
