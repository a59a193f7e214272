"""The stored forms that came after the first release. A real session left most of these samples.

`rarer-rows.jsonl` has the fields which that session did not use. `test_records.py` reads it.
"""

import json

import pytest

import done_gate._settings
import gh_monitor._settings
from done_gate._live.state import load_state, tree_file
from hook_core.config import load_config
from hook_core.permissions import ToolCall, judge
from hook_core.snapshot import first_change, load_snapshot
from panel_app._notify import settings as notify_settings
from panel_app._notify.stored import load_told
from support.gate import make_shop
from support.machine import SESSION, write_json

pytestmark = pytest.mark.parametrize("restore", ["2"], indirect=True)


def test_a_ledger(machine, restore, printed):
    ledger = restore("ledger.jsonl")
    assert len(machine.session().rows()) == len(ledger.read_text().splitlines())
    [session] = printed("claudenext", "status", "--session", SESSION)[0]["sessions"]
    assert (session["title"], session["needs"]) == ("Add a fee to the cart", None)
    assert session["receipt"]["state"] == "verified"
    endings = printed("done-gate", "replay", ledger)
    assert [ending["verdict"] for ending in endings] == ["block", "pass"]

    *unseen, seen = ledger.read_text().splitlines(keepends=True)
    assert json.loads(seen)["kind"] == "seen"
    ledger.write_text("".join(unseen))
    [session] = printed("claudenext", "status", "--session", SESSION)[0]["sessions"]
    assert session["needs"] == "error"


def test_the_gates_files_of_a_session_that_runs_through_an_upgrade(machine, restore):
    make_shop(machine)
    for name in ("ledger.jsonl", "gate.json", "origins.json"):
        restore(name)
    session, root = machine.session(), str(machine.project)
    fingerprint = restore("content.json", tree_file(session, root))
    at_our_commit = json.loads(fingerprint.read_text()) | {"head": machine.git("rev-parse", "HEAD")}
    write_json(fingerprint, at_our_commit)
    assert load_state(session).roots == [root]
    machine.install("done-gate")
    machine.fire("Stop", last_assistant_message="Hello.")
    assert (len(session.rows("verdict")), machine.errors()) == (3, "")


def test_the_snapshot_of_a_receipts_code(machine, restore):
    restore("snapshot.json")
    snapshot, cart = (
        load_snapshot(machine.session(), "5d1c7a0e9b3f2c48"),
        machine.project / "cart.py",
    )
    assert first_change(snapshot) == str(cart)
    cart.touch()
    assert first_change(snapshot) == ""


def test_the_users_config(machine, restore):
    restore("config.json")
    config = load_config(machine.env)
    assert (config.keep_excerpts, config.problems) == (False, ())
    gate = done_gate._settings.load_settings(machine.project, machine.env)
    assert (gate.receipt, gate.problems) == ("problems", ())
    assert gh_monitor._settings.load_settings(machine.env, machine.project).listens_to("reviewer")
    notify = notify_settings.SECTION.load(machine.env)
    assert notify.problems == ()
    assert (notify.values.after_seconds, notify.values.phone.replies) == (30, "answers")


def test_installed_entries_and_the_status_line_run_and_can_be_removed(machine, restore):
    settings = json.loads(restore("settings.json").read_text())
    machine.rules(deny=["Bash(rm:*)"])
    assert machine.decision("sh -c 'rm x'") == "deny"
    machine.fire("StopFailure", error="rate_limit")
    shown = machine.run("sh", "-c", settings["statusLine"]["command"], input="{}").stdout
    assert shown.startswith("mine\n")
    assert "1 other needs you" in shown
    machine.run("claudenext", "uninstall")
    left = json.loads(machine.settings_file.read_text())
    assert left == {"statusLine": {"type": "command", "command": "echo mine"}}


def test_the_record_of_a_fix(machine, restore):
    restore("saved-rules.json")
    machine.rules(allow=["Bash(make:*)"])
    assert machine.run("hook-core", "undo").returncode == 0
    assert "Bash(make test)" in machine.local_file.read_text()


def test_the_last_good_rules(machine, restore):
    call = ToolCall("Bash", {"command": "rm x"}, machine.project)
    machine.rules(deny=["Bash(other)"])
    judge(call, machine.env)
    [copy] = machine.state_dir.glob("last-good-rules/*")
    restore("last-good-rules.json", copy)
    write_json(machine.local_file, '{"permissions": {')
    assert judge(call, machine.env).outcome == "deny"


def test_what_a_destination_has_been_told(machine, restore):
    stored = json.loads(restore("told.json").read_text())
    [(destination, told)] = stored.items()
    assert load_told(machine.env, destination) == told != {}
