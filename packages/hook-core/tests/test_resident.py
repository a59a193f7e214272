"""The shim and its resident: the same answers warm and cold, and no deny lost."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from hook_core._runtime.dispatch import prepare
from hook_core._runtime.request import parse_fields
from hook_core._shim.claudenext_shim import END_OF_FIELDS, TAKEN
from support.machine import Machine, wait_for

SLOW_PACKAGE = """
import os, time
from hook_core.hooks import Handler, Package, Reply

def run(event):
    gate = event.tool_input.get("gate")
    if gate:
        open(gate + ".entered", "w").close()
        while not os.path.exists(gate):
            time.sleep(0.01)
    return Reply(notice=f"VERSION in {os.getpid()}")

PACKAGE = Package([Handler("PreToolUse", run, waits=lambda event: "waits" in event.tool_input)])
"""


@pytest.fixture(autouse=True)
def _installed(machine):
    machine.install("hook-core")
    machine.rules(allow=["Bash(make:*)"], deny=["Bash(rm:*)"])


def warm(machine):
    """The resident, once it answers."""
    machine.decision("ls")
    wait_for(lambda: _is_answering(machine))
    [resident] = wait_for(lambda: len(found := machine.residents()) == 1 and found)
    return resident


def _is_answering(machine):
    """The hook's own process loads the dispatcher only when it has to do the work."""
    python, *rest = machine.hook_argv("PreToolUse")
    done = machine.run(python, "-Ximporttime", *rest, input=payload(machine, command="ls"))
    return "hook_core._runtime.dispatch" not in done.stderr


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def payload(machine, **tool_input):
    return json.dumps(machine.payload("PreToolUse", tool_name="Bash", tool_input=tool_input))


def test_warm_and_cold_give_the_same_bytes(machine):
    def outputs():
        lines = ("(make é)", "ls; rm x", "$C x", "npm i")
        argv = machine.hook_argv("PreToolUse")
        return [machine.run(*argv, input=payload(machine, command=line)).stdout for line in lines]

    machine.config(resident=False)
    cold = outputs()
    assert machine.residents() == []
    machine.config(resident=True)
    warm(machine)
    assert outputs() == cold
    assert [bool(output) for output in cold] == [True, True, True, False]


def test_a_warm_call_imports_next_to_nothing(machine):
    warm(machine)
    python, *rest = machine.hook_argv("PreToolUse")

    def imported(*arguments):
        done = machine.run(python, "-Ximporttime", *arguments, input=payload(machine, command="ls"))
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    bare = imported("-IS", "-c", "pass")
    assert wait_for(lambda: imported(*rest) - bare <= {"claudenext_shim", "_socket"})


def test_an_edited_settings_file_counts_on_the_next_call(machine):
    warm(machine)
    assert machine.decision("(make)") == "allow"
    before = machine.local_file.stat()
    machine.rules(allow=["Bash(rm:*)"], deny=["Bash(make:*)"])
    os.utime(machine.local_file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert machine.decision("make") == "deny"


def test_each_request_brings_its_own_folders_and_no_key_is_kept(machine, tmp_path):
    machine.variables["ANTHROPIC_API_KEY"] = "dummy"
    resident = warm(machine)
    other = Machine(tmp_path / "other")
    other.install("hook-core")
    other.variables["CLAUDENEXT_HOME"] = str(machine.state_dir)
    other.rules(deny=["Bash(make:*)"])
    assert (other.decision("(make)"), machine.decision("(make)")) == ("deny", "allow")
    assert other.residents() == []
    assert "dummy" not in str(resident.environ())


def test_a_killed_resident_is_replaced(machine):
    resident = warm(machine)
    resident.kill()
    wait_for(lambda: gone(resident))
    assert machine.decision("rm x") == "deny"
    assert warm(machine) != resident


def test_a_hung_resident_is_replaced_and_handles_nothing_twice(machine):
    resident = warm(machine)
    resident.send_signal(signal.SIGSTOP)
    assert machine.decision("rm x") == "deny"
    wait_for(lambda: len(machine.residents()) == 2)
    resident.send_signal(signal.SIGCONT)
    wait_for(lambda: gone(resident))
    assert [row["subject"] for row in machine.session().rows("call")].count("rm x") == 1


def test_a_resident_that_is_only_late_is_kept(machine, monkeypatch):
    warm(machine).kill()
    [path] = (machine.state_dir / "run").glob("*.sock")
    path.unlink()
    monkeypatch.chdir(path.parent)
    with socket.socket(socket.AF_UNIX) as server, ThreadPoolExecutor() as pool:
        server.bind(path.name)
        server.listen()
        server.settimeout(60)
        decision = pool.submit(machine.decision, "rm x")
        with server.accept()[0], server.accept()[0] as second_chance:
            second_chance.sendall(b"+")
            assert decision.result() == "deny"
    assert machine.residents() == []


@pytest.mark.parametrize("reply", [b"", b"+", b'+{"hookSpecificOutput"', b"junk"])
def test_a_resident_that_dies_half_way_loses_no_deny(machine, monkeypatch, reply):
    warm(machine).kill()
    [path] = (machine.state_dir / "run").glob("*.sock")
    path.unlink()
    monkeypatch.chdir(path.parent)
    with socket.socket(socket.AF_UNIX) as server, ThreadPoolExecutor() as pool:
        server.bind(path.name)
        server.listen()
        decision = pool.submit(machine.decision, "rm x")
        with server.accept()[0] as link:
            while link.recv(65536):
                pass
            link.sendall(reply)
        assert decision.result() == "deny"


@pytest.mark.parametrize("event", ["PreToolUse", "PostToolUse"])
def test_a_resident_that_dies_between_its_row_and_its_answer_doubles_no_row(machine, event):
    call = {"tool_name": "Bash", "tool_input": {"command": "rm x"}, "tool_use_id": "toolu_7"}
    machine.fire("SessionStart")
    warm(machine).kill()
    [path] = (machine.state_dir / "run").glob("*.sock")
    path.unlink()
    with contextlib.chdir(path.parent), socket.socket(socket.AF_UNIX) as server:
        server.bind(path.name)
        server.listen()
        with ThreadPoolExecutor() as pool:
            output = pool.submit(machine.fire, event, **call)
            with server.accept()[0] as link, link.makefile("rb") as stream:
                fields, _, given = stream.read().partition(END_OF_FIELDS)
                link.sendall(TAKEN)
                answer = prepare(*parse_fields(fields), given).run().stdout
            assert output.result() == (json.loads(answer) if answer else None)
    assert [row.get("id") for row in machine.session().rows()].count("toolu_7") == 1


@pytest.mark.parametrize("chosen", ["~/x", "$HOME/x", "${HOME}/x"])
def test_a_state_folder_that_no_shell_expanded_is_in_the_home(machine, chosen):
    machine.state_dir = machine.home / "x"
    machine.variables["CLAUDENEXT_HOME"] = chosen
    warm(machine)
    assert machine.session().rows("call")
    assert sorted(os.listdir(machine.project)) == [".claude", ".git"]


@pytest.mark.parametrize("how", ["socket removed", "switched off", "uninstalled"])
def test_it_exits(machine, how):
    resident = warm(machine)
    if how == "socket removed":
        shutil.rmtree(machine.state_dir)
    elif how == "switched off":
        machine.config(resident=False)
        assert machine.decision("rm x") == "deny"
    else:
        machine.run("hook-core", "uninstall")
    assert wait_for(lambda: gone(resident))


def test_it_exits_when_idle(machine):
    script = (
        "import os, pathlib, socket; from hook_core._runtime.resident import Resident;"
        "s = socket.socket(socket.AF_UNIX); s.bind('s'); s.listen();"
        "Resident(s, pathlib.Path('s'), os.stat('s').st_ino, idle=0.1).serve()"
    )
    assert machine.run(sys.executable, "-c", script).returncode == 0
    assert not (machine.project / "s").exists()


def test_twenty_first_calls_leave_one_resident(machine):
    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(machine.decision, ["rm x"] * 20)) == ["deny"] * 20
    assert wait_for(lambda: len(machine.residents()) == 1)
    assert len(machine.session().rows("call")) == 20


def test_a_state_folder_that_cannot_be_written_loses_no_deny(machine):
    (machine.home / "file").touch()
    machine.variables["CLAUDENEXT_HOME"] = str(machine.home / "file/state")
    assert machine.decision("rm x") == "deny"


def test_a_full_disk_loses_no_deny(machine):
    no_room = ["sh", "-c", 'ulimit -f 0 && exec "$@"', "sh", *machine.hook_argv("PreToolUse")]
    for _ in range(3):
        done = machine.run(*no_room, input=payload(machine, command="rm x"))
        assert (done.returncode, '"deny"' in done.stdout) == (0, True)
    assert machine.session().rows() == []


def test_a_held_ledger_lock_loses_neither_the_deny_nor_the_row(machine):
    with machine.session().lock("ledger"):
        assert machine.decision("rm x") == "deny"
    assert len(machine.session().rows("call")) == 1


def test_a_deleted_install_blocks_nothing(machine):
    _, flags, option, boot, folder, *rest = machine.hook_argv("PreToolUse")
    machine.run(sys.executable, "-m", "venv", "--without-pip", emptied := machine.home / "emptied")
    argv = [emptied / "bin/python", flags, option, boot, folder + "-gone", *rest]
    done = machine.run(*argv, input="{}")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_deny_outlives_a_change_of_python_version(machine):
    python, flags, option, boot, folder, *rest = machine.hook_argv("PreToolUse")
    payload = machine.payload("PreToolUse", tool_name="Bash", tool_input={"command": "rm x"})
    argv = [python, flags, option, boot, folder + "-of-the-old-python", *rest]
    for _ in ("cold", "warm"):
        assert '"deny"' in machine.run(*argv, input=json.dumps(payload)).stdout


class TestWithAnotherPackage:
    @pytest.fixture
    def ask(self, machine):
        """Calls a package of ours from an environment of its own; returns its version and pid."""
        venv = machine.home / "venv"
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
        [site] = venv.glob("lib/*/site-packages")
        (site / "outer.pth").write_text("\n".join(sys.path[1:]))
        (site / "extra").mkdir()
        (site / "extra/inner.py").touch()
        self.source = site / "extra/__init__.py"
        self.source.write_text(SLOW_PACKAGE.replace("VERSION", "one"))
        argv = [venv / "bin/python", *machine.hook_argv("PreToolUse")[1:], "extra=extra:PACKAGE"]

        def ask(**given):
            done = machine.run(*argv, input=payload(machine, command="ls", **given))
            version, _, pid = json.loads(done.stdout)["systemMessage"].split()
            return version, int(pid)

        wait_for(lambda: ask()[1] in [resident.pid for resident in machine.residents()])
        return ask

    def test_changed_code_counts_on_the_next_call(self, machine, ask):
        old = psutil.Process(ask()[1])
        self.source.write_text(SLOW_PACKAGE.replace("VERSION", "second"))
        os.utime(self.source, (0, time.time() + 5))
        assert ask()[0] == "second"
        assert wait_for(lambda: gone(old))

    def test_an_edit_to_any_other_file_of_the_package_retires_it(self, machine, ask):
        old = psutil.Process(ask()[1])
        self.source.with_name("inner.py").write_text("changed = True")
        assert wait_for(lambda: gone(old))

    def test_a_slow_request_does_not_delay_others(self, machine, ask):
        gate = machine.home / "gate"
        with ThreadPoolExecutor() as pool:
            slow = pool.submit(ask, gate=str(gate))
            try:
                wait_for(gate.with_suffix(".entered").exists)
                quick = ask()
                assert not slow.done()
            finally:
                gate.touch()
            assert slow.result() == quick

    def test_work_that_waits_runs_in_the_hooks_own_process(self, ask):
        assert ask(waits=True)[1] != ask()[1]
