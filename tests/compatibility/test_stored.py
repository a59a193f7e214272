"""What a release stored opens whole. Add a folder under `stored` for a new format; edit none."""

import json
from dataclasses import replace

import done_gate._settings
import gh_monitor._settings
from hook_core._models.settings import model_settings
from hook_core._runtime.entries import registered_in
from hook_core.config import Config, load_config
from support.machine import SESSION


def test_a_ledger(machine, restore, printed):
    ledger = restore("ledger.jsonl")
    assert len(machine.session().rows()) == len(ledger.read_text().splitlines())
    [session] = printed("claudenext", "status", "--session", SESSION)[0]["sessions"]
    assert session["state"] == "finished and verified"
    endings = printed("done-gate", "replay", ledger)
    assert [ending["verdict"] for ending in endings] == ["block", "pass", "pass", "pass"]
    [[followed]] = printed("gh-monitor", "list", "--all")
    assert (followed["verdict"], followed["green"], followed["wakes"]) == ("merged", True, 2)
    calls = printed("hook-core", "log")
    assert [call["outcome"] for call in calls] == ["allow", "deny", *["allow"] * 13]
    assert calls[2]["by"] == "panel"


def test_the_users_config(machine, restore):
    restore("config.json")
    assert replace(load_config(machine.env), user={}) == Config(
        port=4500,
        sound=False,
        auto_open_on_request=True,
        focus_on_request=True,
        hide_when_idle=True,
        intercept=("Bash", "mcp__*"),
        ignore=("mcp__notes__*",),
        ignore_entrypoints=("sdk-py",),
        timeout=60,
        respect_permission_mode=False,
        resident=False,
        keep_days=7,
    )
    explainer, check = (model_settings(machine.env, name) for name in ("explainer", "autoCheck"))
    assert (explainer.enabled, explainer.model, explainer.timeout) == (True, "a-model", 5)
    assert (check.enabled, check.policy) == (True, "Never deploy.")
    monitor = gh_monitor._settings.SECTION.load(machine.env, machine.project)
    assert (monitor.values.max_wakes, monitor.values.grace_seconds) == (2, 30)
    assert monitor.problems == ()


def test_a_projects_file(machine, restore):
    restore("claudenext.json")
    assert load_config(machine.env, machine.project).intercept == ("Bash", "AskUserQuestion")
    gate = done_gate._settings.load_settings(machine.project)
    assert (gate.mode, gate.require, gate.problems) == ("warn", ("test", "ci"), ())
    assert [kind for kind, *_ in gate.probes] == ["test", "lint"]
    assert gate.exempts("generated/a.py")
    monitor = gh_monitor._settings.SECTION.load(machine.env, machine.project)
    assert (monitor.values.enabled, monitor.values.wake_on_good_news) == (False, True)
    assert monitor.problems == ()


def test_installed_entries_run_and_can_be_removed(machine, restore):
    events = json.loads(restore("settings.json").read_text())["hooks"]
    machine.rules(deny=["Bash(rm:*)"])
    assert machine.decision("sh -c 'rm x'") == "deny"
    for event in events:
        machine.fire(event, tool_name="Bash", tool_input={"command": "make"})
    assert {"call", "prompt", "ask"} <= {row["kind"] for row in machine.session().rows()}
    assert len(machine.session().rows("turn")) == len({"UserPromptSubmit", "Stop", "Interrupt"})
    assert machine.errors() == ""
    machine.run("claudenext", "uninstall")
    assert json.loads(machine.settings_file.read_text()) == {}


def test_install_brings_stored_entries_up_to_date(machine, restore):
    machine.install()
    fresh = registered_in(json.loads(machine.settings_file.read_text()))
    restore("settings.json")
    machine.run("claudenext", "install")
    mended = registered_in(json.loads(machine.settings_file.read_text()))
    assert sorted(str(e.to_json()) for e in mended) == sorted(str(e.to_json()) for e in fresh)


def test_the_record_of_saved_rules(machine, restore):
    restore("saved-rules.json")
    machine.rules(allow=["Bash(make:*)", "Bash(cargo test:*)"])
    assert machine.run("hook-core", "undo").returncode == 0
    assert json.loads(machine.local_file.read_text()) == {
        "permissions": {"allow": ["Bash(make:*)"]}
    }
