"""What all five commands have in common."""

import os
import pty
import re
import subprocess
from importlib.metadata import version

import pytest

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


@each
def test_colour_is_for_a_terminal_that_wants_it(machine, command):
    argv = (command, "install", "--dry-run")
    assert COLOUR.search(in_a_terminal(machine, *argv))
    assert not COLOUR.search(in_a_terminal(machine, *argv, NO_COLOR="1"))
    assert "\x1b" not in machine.run(*argv).stdout


def test_a_reader_that_leaves_early_gets_no_traceback(machine):
    done = machine.run("bash", "-c", "claudenext install --dry-run | true")
    assert done.stderr == ""
