"""`install --statusline`, and the command that it writes."""

import json

import pytest

from hook_core._install import status_line
from hook_core._runtime.entries import Place
from support.machine import write_json

THEIRS = """jq=none; printf '%s' "it's $(cat | wc -l | tr -d ' ')" # a comment"""


def shown(machine, shell="sh"):
    command = json.loads(machine.settings_file.read_text())["statusLine"]["command"]
    done = machine.run(shell, "-c", command, input='{"session_id": "mine"}\n', COLUMNS="80")
    assert done.returncode == 0
    return done.stdout


def another_session_needs_the_person(machine):
    machine.fire("SessionStart")
    machine.fire("StopFailure", error="rate_limit")


def test_alone_it_is_the_same_warm_and_cold_and_leaves_with_the_hooks(machine):
    assert "+ status line" in machine.run("claudenext", "install", "--statusline").stdout
    machine.config(resident=False)
    another_session_needs_the_person(machine)
    cold = shown(machine)
    assert "1 other needs you" in cold
    machine.config(resident=True)
    assert [shown(machine) for _ in range(3)] == [cold] * 3
    assert machine.residents()
    assert "- status line" in machine.run("claudenext", "uninstall").stdout
    assert not machine.settings_file.exists()


def test_the_users_own_runs_first_outlives_ours_and_is_put_back(machine):
    before = {"statusLine": {"type": "command", "command": THEIRS, "padding": 2}}
    write_json(machine.settings_file, before)
    machine.run("claudenext", "install", "--statusline")
    assert "unchanged" in machine.run("claudenext", "install", "--statusline").stdout
    another_session_needs_the_person(machine)
    for shell in ("sh", "bash"):
        theirs, ours = shown(machine, shell).splitlines()
        assert (theirs, "1 other needs you" in ours) == ("it's 1", True)
    machine.run("claudenext", "uninstall")
    assert json.loads(machine.settings_file.read_text()) == before

    status_line.add_ours(before, Place("/gone/python", "/gone/shim"))
    write_json(machine.settings_file, before)
    assert shown(machine) == "it's 1\n"


@pytest.mark.parametrize("ours_too", [False, True])
def test_a_projects_runs_the_one_that_it_overrides_and_leaves_no_copy(ours_too):
    here, user, local = Place.current(), {"statusLine": {"command": "my-line"}}, {}
    if ours_too:
        status_line.add_ours(user, here)
    status_line.add_ours(local, here, [{}, user])
    assert local["statusLine"]["command"].startswith("inherited=my-line ;")
    status_line.remove_ours(local)
    assert local == {}
