"""ClaudeNext as a Claude Code plugin: finding it, and what its environment runs."""

import contextlib
import sys
from dataclasses import dataclass
from pathlib import Path

from hook_core._install.installer import settings_path
from hook_core._runtime.entries import Entry, Place, hook_groups
from hook_core._runtime.request import Route
from hook_core.environment import Environment
from hook_core.files import FileError, read_json

_HOOKS_FILE = "plugin-hooks.json"
"""hooks/build.py copies the plugin's hooks into each environment that it builds."""


@dataclass(frozen=True, slots=True)
class Plugin:
    """The plugin, enabled in the settings."""

    id: str
    """Such as `claudenext@claudenext`, where the second name is the marketplace's."""
    data_dir: Path

    @property
    def commands_dir(self) -> Path:
        return self.data_dir / "bin"

    def entries(self) -> list[Entry]:
        """The hooks that its environment runs. There are none until that is built."""
        environment = self.data_dir / "env"
        shim_dir = next(environment.glob("lib/python3*/site-packages/hook_core/_shim"), None)
        if not shim_dir:
            return []
        place = Place(str(environment / "bin/python"), str(shim_dir))
        groups = hook_groups(read_json(environment / _HOOKS_FILE))
        routes = (Route.parse(hook["args"]) for _, group in groups for hook in group["hooks"])
        return [Entry(place, route) for route in routes if route.packages]


def runs_from_plugin() -> bool:
    """Whether this process's environment is one that the plugin built."""
    return Path(sys.prefix, _HOOKS_FILE).exists()


def find_plugin(env: Environment) -> Plugin | None:
    weakest_first = (
        settings_path(env, project=False),
        env.project_dir / ".claude/settings.json",
        settings_path(env, project=True),
    )
    switches: dict[str, object] = {}
    for path in weakest_first:
        with contextlib.suppress(FileError):
            if isinstance(listed := read_json(path).get("enabledPlugins"), dict):
                switches |= listed
    for plugin_id, enabled in switches.items():
        name, _, marketplace = plugin_id.partition("@")
        if name == "claudenext" and enabled is True and "/" not in marketplace:
            return Plugin(plugin_id, env.config_dir / "plugins/data" / f"{name}-{marketplace}")
    return None
