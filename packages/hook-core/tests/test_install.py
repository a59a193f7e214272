"""`install` and `uninstall`, as commands and as the plan behind them."""

import json
import subprocess

import pytest

from hook_core._install.plan import Planner
from hook_core._runtime.dispatch import prepare
from hook_core._runtime.entries import Place
from hook_core._runtime.request import Route
from hook_core.hooks import Handler, Package
from support.machine import Machine, wait_for, write_json

OWN = {"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}


@pytest.mark.parametrize("command", ["claudenext", "hook-core"])
@pytest.mark.parametrize(
    "before",
    [
        None,
        {},
        {"hooks": {}},
        {"hooks": {"PreToolUse": []}},
        {"model": "é", "hooks": {"PreToolUse": [OWN], "Other": [{"hooks": 5}]}, "z": [1.5]},
    ],
)
def test_install_twice_then_uninstall_leaves_the_content_as_it_was(machine, command, before):
    if before is not None:
        write_json(machine.settings_file, before)
    assert "+ hook-core" in machine.run(command, "install").stdout
    installed = machine.settings_file.read_bytes()
    assert "unchanged" in machine.run(command, "install").stdout
    assert machine.settings_file.read_bytes() == installed
    if before and "model" in before:
        assert json.loads(installed)["hooks"]["PreToolUse"][0] == OWN
    assert "- hook-core" in machine.run(command, "uninstall").stdout
    exists = machine.settings_file.exists()
    assert (json.loads(machine.settings_file.read_text()) if exists else None) == before


def test_a_hook_that_the_user_put_beside_ours_survives(machine):
    machine.install("hook-core")
    settings = json.loads(machine.settings_file.read_text())
    settings["hooks"]["PreToolUse"][0]["hooks"] += OWN["hooks"]
    write_json(machine.settings_file, settings)
    machine.run("hook-core", "uninstall")
    left = {"hooks": {"PreToolUse": [{"hooks": OWN["hooks"]}]}}
    assert json.loads(machine.settings_file.read_text()) == left


def test_a_dry_run_only_prints(machine):
    files = set(machine.home.rglob("*"))
    assert "Would change" in machine.run("claudenext", "install", "--dry-run").stdout
    assert set(machine.home.rglob("*")) == files


@pytest.mark.parametrize("content", ['{"a": 1,}', '{"hooks": []}', '{"hooks": {"PreToolUse": 1}}'])
def test_a_faulty_file_is_named_and_left_alone(machine, content):
    write_json(machine.settings_file, content)
    done = machine.run("claudenext", "install")
    assert (done.returncode, machine.settings_file.read_text()) == (2, content)
    assert str(machine.settings_file) in done.stderr


def test_a_project_install_stands_back_while_the_user_has_one(machine):
    machine.run("hook-core", "install", "--project")
    assert not machine.settings_file.exists()
    assert machine.git("status", "--porcelain") == ""
    [hook] = json.loads(machine.local_file.read_text())["hooks"]["PreToolUse"][0]["hooks"]
    payload = json.dumps(machine.payload("PreToolUse", tool_name="Read", tool_input={}))
    machine.run(hook["command"], *hook["args"], input=payload)
    machine.install("hook-core")
    machine.run(hook["command"], *hook["args"], input=payload)
    assert len(machine.session().rows("call")) == 1


@pytest.mark.parametrize("why", ["left out", "faulty"])
def test_it_does_not_stand_back_for_settings_that_the_client_has_not_loaded(machine, why):
    machine.install("hook-core")
    route = Route("PreToolUse", (("hook-core", "hook_core._handlers:PACKAGE"),), project=True)
    payload = json.dumps(machine.payload("PreToolUse", tool_name="Read", tool_input={})).encode()
    assert prepare(machine.env, route, payload).handlers == ()
    flags = ["--setting-sources", "project,local"] if why == "left out" else []
    if why == "faulty":
        settings = json.loads(machine.settings_file.read_text())
        write_json(machine.settings_file, settings | {"permissions": {"defaultMode": "bogus"}})
    with subprocess.Popen(["sh", "-c", "read _", "sh", *flags], stdin=subprocess.PIPE) as client:
        machine.variables["CLAUDE_PID"] = str(client.pid)
        assert wait_for(lambda: prepare(machine.env, route, payload).handlers)


def test_long_paths_with_spaces_and_quotes(tmp_path):
    machine = Machine(tmp_path / ("it's a long $name " * 8))
    try:
        machine.install()
        machine.rules(deny=["Bash(rm:*)"])
        assert [machine.decision("rm x") for _ in range(2)] == ["deny"] * 2
        assert machine.residents()
    finally:
        machine.close()


A, B = Place("/a/python", "/a/shim"), Place("/b/python", "/b/shim")
AVAILABLE = {
    "hook-core": ("core:P", Package([Handler("PreToolUse", print)])),
    "gate": ("gate:P", Package([Handler("PreToolUse", print), Handler("Stop", print, timeout=9)])),
    "watch": ("watch:P", Package([Handler("Stop", print, timeout=99, background=True)])),
}


def planner(place, dead=()):
    return Planner(place, AVAILABLE, False, lambda place: place not in dead)


def homes(entries):
    return sorted({(name, e.place) for e in entries for name, _ in e.route.packages}, key=str)


def test_one_entry_for_each_event_and_the_watcher_apart():
    entries = planner(A).install([], list(AVAILABLE))
    assert [(e.route.event, [n for n, _ in e.route.packages], e.timeout) for e in entries] == [
        ("PreToolUse", ["hook-core", "gate"], None),
        ("Stop", ["gate"], 9),
        ("Stop", ["watch"], 99),
    ]
    assert entries[2].to_json()["asyncRewake"] is True


def test_hook_core_comes_and_goes_with_a_package_unless_it_was_asked_for():
    with_gate = planner(A).install([], ["gate"])
    assert homes(with_gate) == [("gate", A), ("hook-core", A)]
    assert planner(A).uninstall(with_gate, ["gate"]) == []
    assert homes(planner(A).uninstall(with_gate, ["hook-core"])) == homes(with_gate)
    asked = planner(A).install(with_gate, ["hook-core"])
    assert homes(planner(A).uninstall(asked, ["gate"])) == [("hook-core", A)]


def test_environments_share_one_hook_core():
    both = planner(B).install(planner(A).install([], ["gate"]), ["watch"])
    assert homes(both) == [("gate", A), ("hook-core", A), ("watch", B)]
    assert homes(planner(A).uninstall(both, ["gate"])) == [("hook-core", B), ("watch", B)]
    assert ("gate", A) not in homes(planner(B).install(both, ["gate"]))
    assert ("hook-core", B) in homes(planner(B, dead=[A]).install(both, ["watch"]))


def test_advice_to_someone_who_came_through_uv_run(machine):
    assert "uv run" not in machine.run("claudenext", "install").stdout
    assert "uv run" in machine.run("claudenext", "install", UV_RUN_RECURSION_DEPTH="1").stdout


def test_it_says_when_the_hooks_cannot_run_and_when_a_project_keeps_some(machine):
    write_json(machine.settings_file, {"disableAllHooks": True})
    assert "Nothing will run yet" in machine.run("claudenext", "install", "--project").stdout
    assert "add --project" in machine.run("claudenext", "uninstall").stdout
