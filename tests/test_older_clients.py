"""What `install` and `doctor` write must suit the client on PATH, and harm no other client."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import scripted_host
from hook_core._install.client import OLDEST, TESTED
from hook_core._runtime.entries import registered_in
from hook_core.ledger import sessions
from scripted_host import bash
from support.machine import BIN, write_json
from support.programs import require, require_npm_packages

OLDER = Path(__file__).parents[1] / "tools/older-clients/node_modules"
PROGRAMS = {
    "oldest": OLDER / Path(scripted_host.CLIENT).relative_to(Path(scripted_host.CLIENT).parents[2]),
    "too old": OLDER / "too-old/cli.js",
}


@pytest.fixture
def on_path(machine):
    """Makes a shell command the only `claude` on PATH. With none, there is no `claude`."""
    folder = machine.home / "bin"
    folder.mkdir()
    (folder / "git").symlink_to(require("git"))
    machine.variables["PATH"] = f"{BIN}{os.pathsep}{folder}"

    def put(command):
        (folder / "claude").write_text(f"#!/bin/sh\n{command}\n")
        (folder / "claude").chmod(0o755)

    return put


@pytest.fixture
def older(machine, client, on_path):
    """Puts a real older client on PATH, off the network, and returns its program."""
    require_npm_packages("older-clients")

    def put(which):
        path = f"PATH={Path(require('node')).parent}:/usr/bin:/bin"
        argv = [shutil.which("env"), "-i", path, f"HOME={machine.home}", *scripted_host.OFFLINE]
        on_path(f'exec {shlex.join([*argv, str(PROGRAMS[which])])} "$@"')
        return str(PROGRAMS[which])

    return put


def events(machine):
    return set(json.loads(machine.settings_file.read_text())["hooks"])


def test_the_oldest_client_gets_only_events_that_it_knows_and_obeys_a_deny(machine, client, older):
    program = older("oldest")
    machine.install()
    assert machine.run("claudenext", "install").returncode == 0
    assert machine.run("claude", "--version").stdout.startswith(f"{OLDEST} ")

    plugin = machine.home / "probe"
    write_json(plugin / ".claude-plugin/plugin.json", {"name": "probe"})
    every = {event: [] for event in (*events(machine), "Interrupt")}
    write_json(plugin / "hooks/hooks.json", {"hooks": every})
    said = machine.run("claude", "plugin", "validate", plugin).stdout
    assert [line.split()[1] for line in said.splitlines() if "Invalid key" in line] == [
        "hooks.Interrupt:"
    ]

    machine.rules(allow=["Bash"], deny=["Bash(touch:*)"])
    client([bash("sh -c 'touch made'"), "Done."], program=program)
    assert not (machine.project / "made").exists()
    [session] = sessions(machine.env)
    assert [row["hook"] for row in session.rows("call")] == ["deny"]


def test_a_client_that_is_too_old_is_refused_and_nothing_changes(machine, older):
    older("too old")
    write_json(machine.settings_file, '{"model":"opus"}')
    done = machine.run("claudenext", "install")
    assert (done.returncode, machine.settings_file.read_text()) == (2, '{"model":"opus"}')
    assert f"2.1.100, and ClaudeNext needs {OLDEST}" in done.stderr
    assert not machine.state_dir.exists()


@pytest.mark.parametrize(
    ("command", "interrupt"),
    [
        (f"echo '{TESTED} (Claude Code)'", True),
        ("echo 'using node 22'; echo '2.1.335 (Claude Code)'", True),
        ("echo '2.1.334 (Claude Code)'", False),
        ("exit 1", False),
        (None, False),
    ],
)
def test_install_writes_what_the_client_knows(machine, on_path, command, interrupt):
    machine.install()
    if command:
        on_path(command)
    assert machine.run("hook-core", "install").returncode == 0
    assert ("Interrupt" in events(machine)) == interrupt
    assert {"PreToolUse", "Stop"} <= events(machine)


@pytest.mark.slow
def test_doctor_follows_the_client_down_and_up_again(machine, on_path):
    machine.install("hook-core")
    for command, interrupt in ((None, True), ("echo 2.1.200", False), (f"echo {TESTED}", True)):
        if command:
            on_path(command)
        machine.run("claudenext", "doctor")
        assert ("Interrupt" in events(machine)) == interrupt


@pytest.mark.parametrize("flags", [(), ("--project",)])
def test_a_client_that_drops_the_arguments_runs_no_payload(machine, flags):
    machine.run("claudenext", "install", *flags)
    settings = json.loads((machine.local_file if flags else machine.settings_file).read_text())
    [command] = {entry.to_json()["command"] for entry in registered_in(settings)}
    as_json = json.dumps(machine.payload("PreToolUse", tool_name="Bash", flag=True))
    for payload in (as_json, "open('ran', 'w')", '{"a": "$(touch ran)"}'):
        done = subprocess.run(
            [command], input=payload, text=True, capture_output=True, cwd=machine.project
        )
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (machine.project / "ran").exists()
