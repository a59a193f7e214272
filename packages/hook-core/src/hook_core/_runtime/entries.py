"""Our hook entries as they stand in a settings file. Pure but for `Place`."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from hook_core._runtime.request import Route
from hook_core._shim import claudenext_shim

Json = dict[str, Any]

SHIM = "claudenext_shim"
_LAUNCHER = "claudenext-hook"
# Not a script's path: Python exits 2 when that is missing, and exit 2 blocks every tool call.
# The shim's folder names the Python version, so an upgrade of Python needs the slower second try.
_BOOT = (
    "import sys;sys.path.append(sys.argv[1])\n"
    f"try:import {SHIM} as s\n"
    "except Exception:\n"
    f" try:import site;site.main();import hook_core._shim.{SHIM} as s\n"
    " except Exception:sys.exit()\n"
    "s.main()"
)


@dataclass(frozen=True, slots=True)
class Place:
    """A Python environment that has hook-core."""

    interpreter: str
    shim_dir: str
    launcher: str = field(default="", compare=False)
    """The script that starts the interpreter only if it is given arguments. 0.2 had none."""

    @classmethod
    def current(cls) -> "Place":
        shim_dir = os.path.dirname(claudenext_shim.__file__)
        # `python` and `python3` in one virtual environment are the same place.
        plain = os.path.join(sys.prefix, "bin", "python")
        if os.path.realpath(plain) != os.path.realpath(sys.executable):
            return cls(sys.executable, shim_dir)
        launcher = os.path.join(sys.prefix, "bin", _LAUNCHER)
        return cls(plain, shim_dir, launcher if os.access(launcher, os.X_OK) else "")

    @classmethod
    def named(cls, command: str, shim_dir: str) -> "Place":
        """The place of an entry whose command is the interpreter or its launcher."""
        folder, name = os.path.split(command)
        if name == _LAUNCHER:
            return cls(os.path.join(folder, "python"), shim_dir, command)
        return cls(command, shim_dir)

    def exists(self) -> bool:
        return os.path.exists(self.interpreter) and os.path.exists(f"{self.shim_dir}/{SHIM}.py")


@dataclass(frozen=True, slots=True)
class Entry:
    """One hook of ours: where it runs, and what it runs there."""

    place: Place
    route: Route
    timeout: int | None = None

    @classmethod
    def parse(cls, hook: Any) -> "Entry | None":
        """None for a hook that is not ours."""
        match hook:
            case {"command": str(command), "args": [_, "-c", str(boot), str(folder), *words]}:
                is_route = words and all(isinstance(word, str) for word in words)
                if SHIM in boot and is_route:
                    timeout = hook.get("timeout")
                    seconds = timeout if isinstance(timeout, int) else None
                    return cls(Place.named(command, folder), Route.parse(words), seconds)
        return None

    def argv(self) -> list[str]:
        place = self.place
        return [place.interpreter, "-IS", "-c", _BOOT, place.shim_dir, *self.route.arguments()]

    def to_json(self) -> Json:
        interpreter, *arguments = self.argv()
        command = self.place.launcher or interpreter
        hook: Json = {"type": "command", "command": command, "args": arguments}
        if self.route.background:
            hook["asyncRewake"] = True
        if self.timeout:
            hook["timeout"] = self.timeout
        return hook


def registered_in(settings: Mapping[str, Any]) -> list[Entry]:
    hooks = (hook for _, group in hook_groups(settings) for hook in group["hooks"])
    return [entry for hook in hooks if (entry := Entry.parse(hook))]


def packages_in(entries: Iterable[Entry]) -> list[str]:
    return sorted({name for entry in entries for name in entry.route.names})


def hook_groups(settings: Mapping[str, Any]) -> Iterator[tuple[str, Json]]:
    """Each well-formed group of hooks, ours or not, with its event."""
    events = settings.get("hooks")
    if not isinstance(events, dict):
        return
    for event, groups in events.items():
        if not isinstance(groups, list):
            continue
        for group in groups:
            if isinstance(group, dict) and isinstance(group.get("hooks"), list):
                yield event, group
