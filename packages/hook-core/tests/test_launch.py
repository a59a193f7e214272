"""The client's command line decides which allow rules count. A sleeping process stands in."""

import json
import subprocess
import sys

import pytest

from hook_core._claude.settings._launch import command_line_by_psutil, command_line_in_proc
from support.machine import write_json
from support.programs import require_linux

ONLY_MANAGED = json.dumps({"allowManagedPermissionRulesOnly": True})
DENIES_TAG = json.dumps({"permissions": {"deny": ["Bash(git tag:*)"], "allow": ["Bash(touch:*)"]}})
SCOPES = ("user", "project", "local")


@pytest.fixture
def launch(machine):
    """`launch("--flag", ...)` starts a process with these arguments, as our client."""
    started = []

    def launch(*arguments):
        argv = ["sh", "-c", "echo; read line", "claude", *arguments]
        process = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        process.stdout.readline()
        started.append(process)
        machine.variables["CLAUDE_PID"] = str(process.pid)
        return process

    files = (machine.settings_file, machine.project / ".claude/settings.json", machine.local_file)
    for scope, path in zip(SCOPES, files, strict=True):
        rules = {"allow": [f"Bash(make {scope})"], "deny": [f"Bash(rm {scope})"]}
        write_json(path, {"permissions": rules})
    yield launch
    for process in started:
        process.communicate()


def allowed(verdict):
    assert [verdict(f"rm {scope}").hook for scope in SCOPES] == ["deny"] * 3
    return [scope for scope in SCOPES if verdict(f"(make {scope})").hook == "allow"]


@pytest.mark.parametrize(
    ("arguments", "scopes"),
    [
        ([], SCOPES),
        (["-p", "What does --setting-sources user do?"], SCOPES),
        (["--settings", ONLY_MANAGED], SCOPES),
        (["--managed-settings", '{"model": "a"}'], SCOPES),
        (["--setting-sources", "user"], ["user"]),
        (["--setting-sources", "user", "local"], ["user"]),
        (["--setting-sources=project, local"], ["project", "local"]),
        (["--setting-sources", ""], []),
        (["--setting-sources="], []),
        (["--restricted"], []),
        (["--managed-settings", ONLY_MANAGED], []),
        ([f"--managed-settings={ONLY_MANAGED}"], []),
        (["--managed-settings", "{not JSON"], []),
    ],
)
def test_only_a_source_that_the_client_loaded_allows(launch, verdict, arguments, scopes):
    launch(*arguments)
    assert allowed(verdict) == list(scopes)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--settings", DENIES_TAG],
        ["--settings", "extra.json"],
        ["--managed-settings", DENIES_TAG],
        ["--disallowedTools", "Edit", "Bash(git tag:*)", "--verbose"],
        ["--disallowed-tools=Edit,Bash(git tag:*)"],
    ],
)
def test_rules_on_the_command_line_only_restrict(machine, launch, verdict, arguments):
    write_json(machine.project / "extra.json", DENIES_TAG)
    launch(*arguments)
    assert verdict("git -C . tag v1").hook == "deny"
    assert verdict("(touch a)").hook is None


def test_where_we_cannot_tell_the_hook_allows_nothing(machine, launch, verdict):
    gone = launch()
    gone.stdin.write(b"\n")
    gone.stdin.flush()
    gone.wait()
    for pid in (str(gone.pid), "many", "9" * 30):
        machine.variables["CLAUDE_PID"] = pid
        assert allowed(verdict) == []
    del machine.variables["CLAUDE_PID"]
    assert allowed(verdict) == list(SCOPES)
    machine.variables["CLAUDE_CODE_ENTRYPOINT"] = "cli"
    assert allowed(verdict) == []


def test_lint_reads_the_files_whatever_client_runs_it(machine, launch):
    launch("--setting-sources", "user")
    assert machine.run("hook-core", "lint").stdout == "No findings in 6 rules from 3 files.\n"


def test_the_way_for_macos_reads_what_the_way_for_linux_does(launch):
    require_linux("/proc")
    pid = launch("--settings", '{"a": "b c"}', "", "é").pid
    assert command_line_by_psutil(pid) == command_line_in_proc(pid)
    assert command_line_by_psutil(pid)[-4:] == ["--settings", '{"a": "b c"}', "", "é"]
    assert command_line_by_psutil(sys.maxsize) == []
