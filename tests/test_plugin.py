"""ClaudeNext as a plugin: its files, the building of its environment, and the real client."""

import json
import os
import runpy
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import plugin_hooks
import scripted_host
from hook_core.ledger import sessions
from panel_app._wire.presence import running_panel
from scripted_host import bash
from support import git_server
from support.checkouts import ROOT, copy_working_tree, make_later_version
from support.machine import wait_for
from support.panel import free_port
from support.plugin import Plugin, variables_for_a_build

ID = "claudenext@claudenext"
PORT = 8123
DENIED = "sh -c 'git tag v1'"


@pytest.mark.parametrize(
    ("libc", "wanted"),
    [(("glibc", "2.35"), ">=3.11,<3.15"), (("glibc", "2.39"), ""), (("", ""), "")],
)
def test_an_older_linux_gets_a_python_that_needs_no_compiler(libc, wanted):
    build = runpy.run_path(str(ROOT / "hooks/build.py"))
    assert build["pythons_with_wheels"](libc) == wanted


def test_the_hooks_file_is_the_one_that_the_handlers_give():
    hint = "run `uv run tools/plugin_hooks.py`"
    assert plugin_hooks.HOOKS_FILE.read_text() == plugin_hooks.generated(), hint


def test_the_hooks_file_names_only_events_that_the_oldest_client_knows():
    events = json.loads(plugin_hooks.HOOKS_FILE.read_text())["hooks"]
    assert [event for event in events if not plugin_hooks.OLDEST.knows(event)] == []


def test_a_client_that_drops_the_arguments_runs_no_payload(machine):
    done = machine.run(ROOT / "hooks/run", input="touch ran", CLAUDE_PLUGIN_DATA=str(machine.home))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert not (machine.project / "ran").exists()


@pytest.fixture
def plugin(machine):
    machine.rules(deny=["Bash(git tag:*)"])
    return Plugin(machine)


def told_in_a_session(plugin):
    events = ("SessionStart", "UserPromptSubmit", "UserPromptSubmit", "PreToolUse", "Stop")
    return [json.loads(output) for event in events if (output := plugin.fire(event))]


def test_without_uv_the_person_is_told_once_and_nothing_is_blocked(plugin, machine):
    (machine.home / "uv bin/uv").unlink()
    if shutil.which("uv", path=f"{os.defpath}:/opt/homebrew/bin"):
        pytest.skip("needs a machine whose uv can be hidden")
    [told] = told_in_a_session(plugin)
    assert told.keys() == {"systemMessage"}
    assert "it needs uv" in told["systemMessage"]
    asked = plugin.fire("UserPromptExpansion", command_name="claudenext:status")
    assert "it needs uv" in json.loads(asked)["reason"]


@pytest.mark.install
def test_offline_the_person_is_told_once_and_can_try_again(plugin, machine):
    online = plugin.variables
    plugin.variables = online | {"UV_OFFLINE": "1", "UV_CACHE_DIR": str(machine.home / "empty")}
    [told] = told_in_a_session(plugin)
    assert told.keys() == {"systemMessage"}
    assert "run /claudenext:doctor" in told["systemMessage"]
    plugin.variables = online
    asked = plugin.fire("UserPromptExpansion", command_name="claudenext:doctor")
    report = json.loads(asked)["reason"]
    assert f"from the plugin {ID}" in report
    assert "hooks answer as they should" in report
    assert f"add ~/{(plugin.data / 'bin').relative_to(machine.home)}" in report
    assert '"deny"' in plugin.call(DENIED)


@pytest.mark.install
def test_building_updating_and_standing_back(plugin, machine):
    # Several sessions at once, in which the plugin was installed while they ran.
    with ThreadPoolExecutor() as pool:
        outputs = list(pool.map(plugin.fire, ["UserPromptSubmit"] * 3))
    assert "".join(outputs).count("ClaudeNext is on") == 1
    [first] = plugin.environments()
    assert not list(first.glob("lib/*/site-packages/PySide6"))
    assert '"deny"' in plugin.call(DENIED)
    assert "Outcome: deny" in machine.run(plugin.data / "bin/claudenext", "check", DENIED).stdout

    broken = Plugin(machine, "2")
    (broken.root / "uv.lock").write_text("[")
    [told] = told_in_a_session(broken)
    assert "could not update" in told["systemMessage"]
    assert '"deny"' in broken.call(DENIED)

    later = Plugin(machine, "3")
    make_later_version(later.root)
    (plugin.root / ".orphaned_at").touch()
    later.fire("SessionStart")
    plugin.fire("SessionStart")
    [second] = plugin.environments()
    assert second != first
    assert "The later version." in plugin.call("ls")

    machine.install()
    before = machine.session().rows()
    for event in ("UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop"):
        assert later.fire(event, tool_name="Bash", tool_input={"command": DENIED}) == ""
    assert machine.session().rows() == before
    assert "the plugin leaves" in machine.run("claudenext", "doctor").stdout

    machine.config(port=free_port(), sound=False)
    assert f"{later.data}/env/bin/panel-app --terminal" in slash_panel(later).replace("\n", "")
    later.variables["QT_QPA_PLATFORM"] = "offscreen"
    try:
        assert "Fetching Qt" in slash_panel(later)
        assert "already running on your desktop" in slash_panel(later)
    finally:
        if panel := running_panel(machine.env):
            os.kill(panel.pid, signal.SIGKILL)


def slash_panel(plugin):
    return json.loads(plugin.fire("UserPromptExpansion", command_name="claudenext:panel"))["reason"]


class Marketplace:
    """The working tree in a git repository, which the client reaches on loopback."""

    def __init__(self, machine):
        self.machine, self.folder = machine, machine.home / "served/claudenext.git"
        copy_working_tree(self.folder)
        machine.git("init", "-q", "-b", "main", cwd=self.folder)
        self.commit()

    def commit(self):
        self.machine.git("add", ".", cwd=self.folder)
        self.machine.git("commit", "-qm", "A version", cwd=self.folder)

    def claude(self, *arguments):
        server = [sys.executable, git_server.__file__, str(self.folder.parent), str(PORT)]
        argv, logs = scripted_host.prepare(
            self.machine.project,
            [],
            home=self.machine.home,
            args=arguments,
            mode=None,
            interactive=True,
            sidecars=[server],
            wait_ports=[PORT],
        )
        done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        assert json.loads((logs / "exit.json").read_text()) == [0, False], done.stdout + done.stderr
        return done.stdout


@pytest.mark.install
def test_the_real_client_installs_updates_and_uninstalls_it(machine, client):
    market = Marketplace(machine)
    for manifest in ("marketplace.json", "plugin.json"):
        path = market.folder / ".claude-plugin" / manifest
        assert "Validation passed" in market.claude("plugin", "validate", str(path))
    market.claude("plugin", "marketplace", "add", f"http://127.0.0.1:{PORT}/claudenext.git")
    market.claude("plugin", "install", ID)
    machine.rules(allow=["Bash"], deny=["Bash(git tag:*)"])
    # The client has no network, so the environment comes from uv's cache, which `uv sync` filled.
    variables = variables_for_a_build(machine)

    first = client([bash(DENIED), "Done."], env=variables, prompts=["Go.", "/claudenext:status"])
    assert [(call.decision, call.by_hook) for call in first.calls] == [("deny", True)]
    assert len([request for request in first.requests if request["tools"]]) == 2
    assert "~/project" in json.dumps(first.events[-3:])
    [session] = sessions(machine.env)
    assert [row["state"] for row in session.rows("turn")] == ["start", "end"]

    make_later_version(market.folder)
    market.commit()
    market.claude("plugin", "marketplace", "update", "claudenext")
    market.claude("plugin", "update", ID)
    second = client([bash("true"), "Done."], env=variables)
    assert "The later version." in json.dumps(second.hooks)
    assert len(list(machine.config_dir.glob("plugins/data/*/envs/*"))) == 1

    assert machine.residents()
    market.claude("plugin", "uninstall", ID)
    wait_for(lambda: not machine.processes())
    assert machine.errors() == ""
