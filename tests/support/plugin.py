"""The plugin's hooks, run as Claude Code runs them, from a copy of the working tree."""

import json
import os
from pathlib import Path

from support.checkouts import copy_working_tree, uv_program, uv_variables
from support.machine import STAND_INS, write_json


def variables_for_a_build(machine):
    """A PATH with uv and none of our commands, and what uv needs."""
    folder = machine.home / "uv bin"
    if not folder.exists():
        folder.mkdir()
        (folder / "uv").symlink_to(uv_program())
    return uv_variables() | {"PATH": os.pathsep.join([str(folder), str(STAND_INS), os.defpath])}


class Plugin:
    """One version of the plugin, in the folder where Claude Code would keep it."""

    def __init__(self, machine, version="1"):
        self.machine = machine
        self.root = machine.config_dir / "plugins/cache/claudenext/claudenext" / version
        self.data = machine.config_dir / "plugins/data/claudenext-claudenext"
        self.data.mkdir(parents=True, exist_ok=True)
        copy_working_tree(self.root)
        if not machine.settings_file.exists():
            write_json(machine.settings_file, {"enabledPlugins": {"claudenext@claudenext": True}})
        self.variables = variables_for_a_build(machine) | {
            "CLAUDE_PLUGIN_ROOT": str(self.root),
            "CLAUDE_PLUGIN_DATA": str(self.data),
        }

    def argv(self, event):
        groups = json.loads((self.root / "hooks/hooks.json").read_text())["hooks"][event]
        [hook] = [hook for group in groups for hook in group["hooks"] if "asyncRewake" not in hook]
        return [hook["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(self.root)), *hook["args"]]

    def fire(self, event, **fields):
        """What the hook printed."""
        payload = json.dumps(self.machine.payload(event, **fields))
        done = self.machine.run(*self.argv(event), input=payload, **self.variables)
        assert (done.returncode, done.stderr, self.machine.errors()) == (0, "", "")
        return done.stdout

    def call(self, command):
        return self.fire("PreToolUse", tool_name="Bash", tool_input={"command": command})

    def environments(self) -> list[Path]:
        return list(self.data.glob("envs/*"))
