"""What all five commands have in common."""

import os
import pty
import re
import subprocess
from importlib.metadata import version

import pytest

from hook_core._install.packages import available_packages

COMMANDS = ["claudenext", "hook-core", "done-gate", "panel-app", "gh-monitor"]
COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])[;m]")
each = pytest.mark.parametrize("command", COMMANDS)


def in_a_terminal(machine, *argv, **variables):
    ours, theirs = pty.openpty()
    env = machine.variables | {"TERM": "xterm-256color"} | variables
    try:
        subprocess.run(argv, stdout=theirs, env=env, cwd=machine.project, timeout=60, check=True)
        return os.read(ours, 4096).decode()
    finally:
        os.close(ours)
        os.close(theirs)


@each
def test_version(machine, command):
    assert machine.run(command, "--version").stdout == f"{command} {version(command)}\n"


@each
def test_help_is_plain_in_a_pipe(machine, command):
    done = machine.run(command, "-h")
    assert done.returncode == 0
    assert "uninstall" in done.stdout
    assert "...\n" not in done.stdout.partition("Commands:")[2]
    assert "\x1b" not in done.stdout


@each
def test_the_shell_completes_subcommands(machine, command):
    switch = {f"_{command.upper().replace('-', '_')}_COMPLETE": "complete_bash"}
    done = machine.run(command, COMP_WORDS=f"{command} unin", COMP_CWORD="1", **switch)
    assert done.stdout.split() == ["uninstall"]


@pytest.mark.parametrize(
    "argv",
    [*((command, "install", "--dry-run") for command in COMMANDS), ("claudenext", "check", "ls")],
    ids=" ".join,
)
def test_colour_is_for_a_terminal_that_wants_it(machine, argv):
    assert COLOUR.search(in_a_terminal(machine, *argv))
    assert not COLOUR.search(in_a_terminal(machine, *argv, NO_COLOR="1"))
    assert "\x1b" not in machine.run(*argv).stdout


def test_a_reader_that_leaves_early_gets_no_traceback(machine):
    done = machine.run("bash", "-c", "claudenext install --dry-run | true")
    assert done.stderr == ""


def test_claudenext_alone_gives_the_next_step_and_then_the_status(machine):
    assert "Run `claudenext install`" in machine.run("claudenext").stdout
    assert machine.run("claudenext", "install").stdout.splitlines()[-1].startswith("Try first")
    assert "No session yet" in machine.run("claudenext").stdout
    machine.fire("SessionStart")
    assert "~/project" in machine.run("claudenext").stdout


def test_claudenext_lists_every_packages_subcommands_by_purpose(machine):
    listed = machine.run("claudenext", "--help").stdout
    declared = [each for _, package in available_packages().values() for each in package.commands]
    for name in ("status", "check", "install", *(each.name for each in declared)):
        assert f"\n  {name} " in listed
    assert listed.index("permission rules:") < listed.index("\n  check ") < listed.index("Set up:")


@pytest.mark.parametrize("subcommand", ["status", "check ls"])
def test_a_subcommand_imports_no_other(machine, subcommand):
    done = machine.run("claudenext", *subcommand.split(), PYTHONPROFILEIMPORTTIME="1")
    for module in ("done_gate", "hook_core._tools.lint", "hook_core._doctor"):
        assert module not in done.stderr
