"""The real client and a real ntfy server, in one network namespace that has only loopback."""

import contextlib
import sys

import pytest

import scripted_host
from scripted_host import bash
from support import ntfy
from support.machine import BIN, wait_for
from support.panel import free_port, until_taken
from support.programs import require_ntfy
from support.screens import Terminal


@pytest.fixture
def terminal(machine):
    """Makes terminals."""
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(Terminal(machine.variables)))
    assert machine.errors() == ""


def start_client(machine, claude, script, **options):
    argv, _ = scripted_host.prepare(
        machine.project,
        script,
        home=machine.home,
        env={"CLAUDENEXT_HOME": str(machine.state_dir)},
        interactive=True,
        timeout=300,
        **options,
    )
    claude.start(*argv)


def prompt(claude):
    claude.wait_for("\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}")
    claude.type("Go")
    claude.wait_for("Go")
    claude.keys("Enter")


@pytest.mark.usefixtures("client")
def test_a_prompt_waits_the_push_arrives_and_its_button_allows_it(machine, terminal, tmp_path):
    server = ntfy.Server(require_ntfy(), tmp_path / "ntfy", free_port())
    notify = {"urls": [server.url("cards")], "afterSeconds": 1, "phone": server.phone_settings()}
    machine.config(port=free_port(), sound=False, notify=notify)
    machine.install()
    pushes = tmp_path / "pushes.jsonl"
    pushes.touch()
    phone = [sys.executable, "-I", ntfy.__file__, str(server.port), str(pushes)]
    panel, claude = terminal(), terminal()
    script = [bash("touch by-phone"), "Which of the two do you want?"]
    start_client(machine, claude, script, sidecars=[server.argv, phone, panel.server])
    panel.wait_for_server()
    panel.start(BIN / "panel-app", "--terminal")
    panel.wait_for("Use your phone")
    until_taken(lambda: panel.keys("Enter", "C-y"), lambda: "Use your phone" not in panel.text())

    prompt(claude)
    wait_for(lambda: len(scripted_host.read_jsonl(pushes)) == 3, 90)

    assert (machine.project / "by-phone").exists()
    assert [push["title"] for push in scripted_host.read_jsonl(pushes)] == [
        "project: Run a command",
        "Allowed from your phone · project: Run a command",
        "project needs an answer",
    ]
    [folder] = (machine.state_dir / "sessions").iterdir()
    [decision] = machine.session(folder.name).rows("decision")
    assert (decision["decision"], decision["by"]) == ("allow", "phone")
    assert "from your phone" in machine.run("claudenext", "log").stdout


@pytest.mark.usefixtures("client")
def test_with_no_panel_the_client_writes_our_notification(machine, terminal, tmp_path):
    machine.install()
    claude, output = terminal(), tmp_path / "output"
    start_client(machine, claude, ["Which of the two do you want?"])
    claude.record(output)
    prompt(claude)
    wait_for(lambda: b"\x1b]9;Claude Code: project needs an answer" in output.read_bytes(), 60)
