"""Six sessions of the real client end in six ways, and every view tells the same of each."""

import contextlib
import json
import subprocess
import sys

import psutil
import pytest

import scripted_host
from hook_core.overview import Overview
from panel_app._model.panel import Panel
from scripted_host import api_error, bash, call
from support.machine import BIN, wait_for, write_json
from support.panel import free_port
from support.screens import Terminal

TESTS = bash(f"{sys.executable} -B -m unittest")
TEST_FILE = """\
import unittest
import cart
class Total(unittest.TestCase):
    def test_total(self):
        self.assertEqual(cart.TOTAL, 3)
"""
EXPECTED = {
    "Make the folder": ("waiting", "permission", None, "needs permission"),
    "Spend the credit": ("finished", "error", None, "stopped on an error"),
    "Sleep for long": ("ended", "error", None, "stopped on an error"),
    "Break the total": ("finished but unverified", "failure", "failing", "needs a fix"),
    "Pick a database": ("finished", "answer", "unchanged", "needs an answer"),
    "Fix the total": ("finished and verified", None, "verified", "finished and verified"),
}
"""Each session's prompt, with its state, need, receipt and label, in the order of the views."""


class Sessions:
    """Each has a repository of its own, and stays open until the test ends."""

    def __init__(self, machine, stack):
        self._machine, self._stack = machine, stack
        self._overview = Overview(machine.env)

    def start(self, prompt, script, until, in_terminal=False):
        """`script` is a function of the project's folder. Returns the summary that `until` met."""
        machine = self._machine
        project = self._project(prompt.split()[0].lower())
        argv, _ = scripted_host.prepare(
            project,
            script(project),
            home=machine.home,
            env={"CLAUDENEXT_HOME": str(machine.state_dir)},
            prompts=[prompt],
            args=[prompt] if in_terminal else [],
            interactive=in_terminal,
            linger=600,
            timeout=600,
        )
        if in_terminal:
            self.terminal().start(*argv)
        else:
            host = self._stack.enter_context(subprocess.Popen(argv, stdin=subprocess.DEVNULL))
            self._stack.callback(kill_tree, host.pid)

        def reached():
            return next((s for s in self._overview.read() if s.title == prompt and until(s)), None)

        return wait_for(reached, 120)

    def terminal(self):
        return self._stack.enter_context(contextlib.closing(Terminal(self._machine.variables)))

    def _project(self, name):
        machine = self._machine
        project = machine.home / name
        project.mkdir()
        (project / "pyproject.toml").write_text("[project]\nname = 'cart'\n")
        (project / "test_cart.py").write_text(TEST_FILE)
        (project / "cart.py").write_text("TOTAL = 2\n")
        for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
            machine.git(*step, cwd=project)
        rules = {"allow": [f"Bash({sys.executable}:*)", "Edit"]}
        write_json(project / ".claude/settings.json", {"permissions": rules})
        machine.trust(project)
        return project


def kill_tree(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def sets_total(value, ending):
    def script(project):
        path = str(project / "cart.py")
        edit = call("Edit", file_path=path, old_string="2", new_string=str(value))
        return [call("Read", file_path=path), edit, TESTS, ending]

    return script


def has_spoken(summary):
    return bool(summary.last_words)


@pytest.fixture
def sessions(machine, client):
    machine.config(port=free_port(), sound=False)
    machine.install()
    with contextlib.ExitStack() as stack:
        yield Sessions(machine, stack)


def test_six_sessions_end_in_six_ways(machine, sessions):
    offer = "All tests pass. Want me to also add a changelog entry?"
    sessions.start("Fix the total", sets_total(3, offer), has_spoken)
    sessions.start("Break the total", sets_total(4, "The test still fails."), has_spoken)
    sessions.start("Pick a database", lambda _: ["Should I use SQLite or Postgres?"], has_spoken)
    no_credit = api_error(400, "Your credit balance is too low to access the Anthropic API.")
    sessions.start("Spend the credit", lambda _: [no_credit], lambda s: s.needs)
    sleeping = sessions.start(
        "Sleep for long",
        lambda _: [bash(f"{sys.executable} -c 'import time; time.sleep(300)'")],
        lambda s: s.activity.startswith("Running"),
    )
    kill_tree(sleeping.client_pid)
    sessions.start(
        "Make the folder", lambda _: [bash("mkdir new")], lambda s: s.needs, in_terminal=True
    )

    status, report = (
        json.loads(machine.run("claudenext", command, "--json").stdout)["sessions"]
        for command in ("status", "report")
    )
    for view in (status, report):
        shown = [
            (each["title"], each["state"], each["needs"], (each["receipt"] or {}).get("state"))
            for each in view
        ]
        assert shown == [(title, *facts[:3]) for title, facts in EXPECTED.items()]
    waiting, broke, _, _, asking, verified = report
    assert waiting["need_detail"] == "Bash  mkdir new"
    assert "credit" in broke["need_detail"].lower()
    assert asking["need_detail"] == "Should I use SQLite or Postgres?"
    assert verified["offer"] == "Want me to also add a changelog entry?"
    assert verified["files"] == [{"path": "cart.py", "added": 1, "removed": 1}]

    for command in ("status", "report"):
        screen = machine.run("claudenext", command).stdout
        for title, (*_, label) in EXPECTED.items():
            assert f"  {title}  {label}  " in screen

    model = Panel(machine.env)
    model.refresh()
    rows = model.view().sessions
    assert [row.title for row in rows] == list(EXPECTED)
    assert [row.needs_you for row in rows] == [bool(each["needs"]) for each in status]
    assert [row.status.tone for row in rows] == ["accent", "bad", "bad", "bad", "accent", "good"]
    assert [row.receipt.text for row in (rows[3], rows[5])] == [
        each["receipt"]["line"] for each in (status[3], status[5])
    ]
    panel = sessions.terminal()
    panel.start(BIN / "panel-app", "--terminal", columns=120, rows=60)
    panel.wait_for("Fix the total")
    assert "5 need you" in panel.text()
    assert machine.errors() == ""
