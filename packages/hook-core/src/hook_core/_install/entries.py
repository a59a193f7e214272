"""Our hook entries as they stand in a settings file. Pure but for `Place`."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hook_core._runtime.request import Route
from hook_core._shim import claudenext_shim

Json = dict[str, Any]

_SHIM = "claudenext_shim"
# Not a script's path: Python exits 2 when that is missing, and exit 2 blocks every tool call.
# The shim's folder names the Python version, so an upgrade of Python needs the slower second try.
_BOOT = (
    "import sys;sys.path.append(sys.argv[1])\n"
    f"try:import {_SHIM} as s\n"
    "except Exception:\n"
    f" try:import site;site.main();import hook_core._shim.{_SHIM} as s\n"
    " except Exception:sys.exit()\n"
    "s.main()"
)


@dataclass(frozen=True, slots=True)
class Place:
    """A Python environment that has hook-core."""

    interpreter: str
    shim_dir: str

    @classmethod
    def current(cls) -> "Place":
        # `python` and `python3` in one virtual environment are the same place.
        plain = os.path.join(sys.prefix, "bin", "python")
        same = os.path.realpath(plain) == os.path.realpath(sys.executable)
        return cls(plain if same else sys.executable, os.path.dirname(claudenext_shim.__file__))

    def exists(self) -> bool:
        return os.path.exists(self.interpreter) and os.path.exists(f"{self.shim_dir}/{_SHIM}.py")


@dataclass(frozen=True, slots=True)
class Entry:
    place: Place
    route: Route
    timeout: int | None = None

    @classmethod
    def parse(cls, hook: Any) -> "Entry | None":
        """None for a hook that is not ours."""
        match hook:
            case {"command": str(python), "args": [_, "-c", str(boot), str(folder), *rest]} if (
                _SHIM in boot and rest and all(isinstance(argument, str) for argument in rest)
            ):
                timeout = hook.get("timeout")
                timeout = timeout if isinstance(timeout, int) else None
                return cls(Place(python, folder), Route.parse(rest), timeout)
        return None

    def argv(self) -> list[str]:
        place = self.place
        return [place.interpreter, "-IS", "-c", _BOOT, place.shim_dir, *self.route.arguments()]

    def to_json(self) -> Json:
        command, *arguments = self.argv()
        hook: Json = {"type": "command", "command": command, "args": arguments}
        if self.route.background:
            hook["asyncRewake"] = True
        if self.timeout:
            hook["timeout"] = self.timeout
        return hook


def registered_in(settings: Mapping[str, Any]) -> list[Entry]:
    hooks = (hook for _, group in _groups(settings) for hook in group["hooks"])
    return [entry for hook in hooks if (entry := Entry.parse(hook))]


def replace_entries(settings: Json, wanted: Sequence[Entry]) -> None:
    """Make `wanted` our only entries. One that is already right stays where it is."""
    missing = [(entry.route.event, entry.to_json()) for entry in wanted]
    emptied = []
    for event, group in list(_groups(settings)):
        for hook in [hook for hook in group["hooks"] if Entry.parse(hook)]:
            if (event, hook) in missing:
                missing.remove((event, hook))
                continue
            group["hooks"].remove(hook)
            if not group["hooks"]:
                settings["hooks"][event] = [g for g in settings["hooks"][event] if g is not group]
                emptied.append(event)
    for event, hook in missing:
        settings.setdefault("hooks", {}).setdefault(event, []).append({"hooks": [hook]})
    for event in set(emptied):
        if not settings["hooks"][event]:
            del settings["hooks"][event]
    if emptied and not settings["hooks"]:
        del settings["hooks"]


def _groups(settings: Mapping[str, Any]) -> Iterator[tuple[str, Json]]:
    events = settings.get("hooks")
    for event, groups in events.items() if isinstance(events, dict) else ():
        for group in groups if isinstance(groups, list) else ():
            if isinstance(group, dict) and isinstance(group.get("hooks"), list):
                yield event, group
