"""The `monitor` section of the user's `config.json` and of a project's `claudenext.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hook_core.config import load_config, project_file
from hook_core.environment import Environment


@dataclass(frozen=True, slots=True)
class Settings:
    enabled: bool = True
    max_wakes: int = 5
    wake_on_good_news: bool = False
    grace_seconds: int = 60
    ci_required: bool = False
    """The project's gate wants green checks before any "done"."""
    problems: tuple[str, ...] = ()
    """Each value that was not used, and why. The default stands in for it."""


_KEYS = {
    "enabled": "enabled",
    "maxWakes": "max_wakes",
    "wakeOnGoodNews": "wake_on_good_news",
    "graceSeconds": "grace_seconds",
}


def load_settings(env: Environment, project: Path) -> Settings:
    """A project's value replaces the user's. Never raises."""
    config = load_config(env, project)
    values: dict[str, Any] = {}
    problems = list(config.problems)
    files = {env.state_dir / "config.json": config.user, project_file(project): config.project}
    for path, content in files.items():
        section = content.get("monitor", {})
        if not isinstance(section, dict):
            problems.append(f'{path}: "monitor" must be an object')
            continue
        for key, value in section.items():
            if fault := _fault(key, value):
                problems.append(f'{path}: "monitor.{key}" {fault}')
            else:
                values[_KEYS[key]] = value
    gate = config.project.get("gate")
    required = gate.get("require") if isinstance(gate, dict) else None
    values["ci_required"] = "ci" in (required if isinstance(required, list) else [required])
    return Settings(**values, problems=tuple(problems))


def _fault(key: str, value: object) -> str:
    if key not in _KEYS:
        return f"is not a setting; there are {', '.join(_KEYS)}"
    if isinstance(getattr(Settings(), _KEYS[key]), bool):
        return "" if isinstance(value, bool) else "must be true or false"
    return "" if type(value) is int and value >= 0 else "must be a whole number, 0 or more"
