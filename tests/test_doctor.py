import json
import os
import shlex
import shutil

import pytest

import scripted_host
from hook_core._doctor import settings
from hook_core._install.client import TESTED
from hook_core._runtime.entries import registered_in
from hook_core.log import log_error
from support.machine import BIN, wait_for, write_json
from support.programs import require_client


@pytest.fixture
def programs(machine):
    """A PATH that holds no Claude Code but the one a test puts there."""
    folder = machine.home / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    machine.variables |= {"PATH": f"{BIN}{os.pathsep}{folder}", "TMPDIR": str(machine.home)}

    def add(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return add


@pytest.fixture
def doctor(machine, programs):
    """The findings on one subject."""

    def doctor(subject):
        done = machine.run("claudenext", "doctor", "--json")
        report = json.loads(done.stdout)
        assert done.returncode == (not report["ok"])
        assert all(f["fix"] for f in report["findings"] if f["status"] == "problem")
        return [finding for finding in report["findings"] if finding["subject"] == subject]

    return doctor


def rewrite(machine, old, new):
    text = machine.settings_file.read_text()
    assert old in text
    machine.settings_file.write_text(text.replace(old, new))


def test_a_sound_install_passes_and_nothing_is_left_behind(machine, programs, github):
    programs("claude", f"echo '{TESTED} (Claude Code)'")
    programs("gh", f'exec {shlex.quote(shutil.which("gh"))} "$@"')
    machine.config(port=47411)
    machine.install()
    done = machine.run("claudenext", "doctor")
    assert done.returncode == 0, done.stdout
    count = len(registered_in(json.loads(machine.settings_file.read_text())))
    assert f"all {count} hooks answer" in done.stdout
    assert "times a bare start" in done.stdout
    assert not list(machine.home.glob("claudenext-doctor-*"))
    assert not (machine.state_dir / "sessions").exists()
    wait_for(lambda: not machine.residents())


def test_no_install_is_a_problem_and_a_partial_one_a_note(machine, doctor):
    assert [f["fix"] for f in doctor("hooks")] == ["Run `claudenext install`."]
    machine.install("hook-core")
    assert [f["status"] for f in doctor("hooks")] == ["ok", "note", "note", "note"]


def test_a_moved_interpreter_is_named_and_the_fix_works(machine, doctor):
    machine.install()
    rewrite(machine, str(BIN), "/moved/bin")
    [finding] = doctor("hooks")
    assert finding["status"] == "problem"
    assert "/moved/bin/python, which is gone" in finding["detail"]
    machine.install()
    assert [f["status"] for f in doctor("hooks")] == ["ok"]


def test_a_deleted_entry_is_put_back(machine, doctor):
    machine.install("hook-core")
    content = json.loads(machine.settings_file.read_text())
    del content["hooks"]["PreToolUse"]
    write_json(machine.settings_file, content)
    assert "wrong hooks for hook-core" in doctor("hooks")[0]["detail"]
    assert machine.hook_argv("PreToolUse")


def test_a_package_that_does_not_load_fails_its_test_call(machine, doctor):
    machine.install("hook-core")
    rewrite(machine, "hook_core._handlers", "hook_core._gone")
    findings = doctor("test calls")  # Python 3.15 adds a hint, which differs with the process.
    assert {each["status"] for each in findings} == {"problem"}
    assert all("No module named 'hook_core._gone'" in each["detail"] for each in findings)


def test_a_hook_that_answers_nothing_fails_its_test_call(machine, programs, doctor):
    machine.install("hook-core")
    programs("python", "exit 0")
    rewrite(machine, str(BIN), str(machine.home / "bin"))
    [finding] = doctor("test calls")
    assert finding["detail"] == "PreToolUse: a denied command was not denied"


def test_an_entry_that_came_with_an_untrusted_repository_is_not_run(machine, programs, doctor):
    machine.install("hook-core")
    programs("python", f"echo > '{machine.home}/ran'")
    rewrite(machine, str(BIN), str(machine.home / "bin"))
    write_json(machine.local_file, machine.settings_file.read_text())
    machine.settings_file.unlink()
    machine.git("add", "-f", ".")
    machine.trust(machine.project, False)
    doctor("hooks")
    assert not (machine.home / "ran").exists()
    machine.trust(machine.project)
    doctor("hooks")
    assert (machine.home / "ran").exists()


@pytest.mark.parametrize(
    ("file", "content", "status", "words"),
    [
        (".claude/settings.json", '{"a": 1,}', "problem", "not valid JSON at line 1"),
        (".claude/settings.json", {"disableAllHooks": True}, "problem", "stops every hook"),
        (".claude/settings.json", {"allowManagedHooksOnly": True}, "ok", "files read: 1"),
        ("managed/managed-settings.json", {"allowManagedHooksOnly": True}, "problem", "Only"),
        ("project/.claude/settings.json", {"permissions": {"allow": ["Read"]}}, "note", "force"),
        (".claudenext/config.json", {"port": "high"}, "problem", '"port" must be a number'),
    ],
)
def test_settings(machine, file, content, status, words):
    machine.trust(machine.project, False)
    write_json(machine.home / file, content)
    finding = list(settings.diagnose(machine.env))[-1]
    assert finding.status == status
    assert words in finding.detail


@pytest.mark.parametrize(("user", "local"), [(True, False), (False, True)])
def test_hooks_are_called_disabled_when_the_client_disables_them(machine, client, user, local):
    write_json(machine.settings_file, {"disableAllHooks": user})
    write_json(machine.local_file, {"disableAllHooks": local})
    machine.install("hook-core")
    client(["Hello."])
    ran = (machine.state_dir / "sessions").exists()
    assert all(finding.status == "ok" for finding in settings.diagnose(machine.env)) == ran == user


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("echo 2.1.99", "problem"),
        ("echo 2.1.200", "note"),
        ("echo 2.10.0", "note"),
        ("false", "problem"),
    ],
)
def test_another_client_version(programs, doctor, script, status):
    programs("claude", script)
    assert [finding["status"] for finding in doctor("Claude Code")] == [status]


def test_the_tested_version_is_the_one_that_the_tests_drive(programs, doctor):
    require_client()
    unshare = [shutil.which("unshare"), "--net", "--map-current-user", scripted_host.CLIENT]
    programs("claude", f"exec {shlex.join([shutil.which('env'), '-i', *map(str, unshare)])} $1")
    assert [finding["status"] for finding in doctor("Claude Code")] == ["ok"]


def test_recent_errors_are_shown_and_old_ones_are_not(machine, doctor):
    log_error(machine.env, "done-gate failed on Stop", KeyError("x"))
    assert "done-gate failed on Stop (KeyError: 'x')" in doctor("errors")[0]["detail"]
    (machine.state_dir / "errors.log").write_text('{"at": 5, "what": "old", "trace": ""}\n[torn')
    assert doctor("errors")[0]["status"] == "ok"


def test_a_state_folder_that_cannot_be_written(machine, doctor):
    machine.state_dir.write_text("")
    assert [finding["status"] for finding in doctor("state")] == ["problem"]
