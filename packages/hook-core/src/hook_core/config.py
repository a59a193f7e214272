"""The user's `config.json` and a project's `.claude/claudenext.json`, with every default."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hook_core.environment import Environment
from hook_core.files import FileError, edit_json, read_json
from hook_core.repository import find_repository

__all__ = ["Config", "load_config", "project_file", "set_config"]

_LONGEST_TIMEOUT = 290


@dataclass(frozen=True, slots=True)
class Config:
    port: int = 4471
    sound: bool = True
    auto_open_on_request: bool = False
    focus_on_request: bool = False
    hide_when_idle: bool = False
    intercept: tuple[str, ...] = (
        "Bash",
        "Write",
        "Edit",
        "MultiEdit",
        "NotebookEdit",
        "WebFetch",
        "mcp__*",
    )
    ignore: tuple[str, ...] = ()
    ignore_entrypoints: tuple[str, ...] = ()
    timeout: float = 280
    respect_permission_mode: bool = True
    resident: bool = True
    keep_days: float = 30
    user: Mapping[str, Any] = field(default_factory=dict)
    """All of `config.json`, for a package that keeps a section of its own there."""
    project: Mapping[str, Any] = field(default_factory=dict)
    """All of the project's file."""
    problems: tuple[str, ...] = ()
    """Each file or value that was not used, and why. A default stands in for it."""


_Kind = tuple[str, Callable[[Any], bool]]
_FLAG: _Kind = ("true or false", lambda v: isinstance(v, bool))
_POSITIVE: _Kind = ("a positive number", lambda v: type(v) in (int, float) and v > 0)
_PORT: _Kind = ("a number from 1 to 65535", lambda v: type(v) is int and 0 < v < 65536)
_NAMES: _Kind = (
    "a list of strings",
    lambda v: isinstance(v, list) and all(isinstance(name, str) for name in v),
)
_KEYS: dict[str, tuple[str, _Kind]] = {
    "port": ("port", _PORT),
    "sound": ("sound", _FLAG),
    "autoOpenOnRequest": ("auto_open_on_request", _FLAG),
    "focusOnRequest": ("focus_on_request", _FLAG),
    "hideWhenIdle": ("hide_when_idle", _FLAG),
    "intercept": ("intercept", _NAMES),
    "ignore": ("ignore", _NAMES),
    "ignoreEntrypoints": ("ignore_entrypoints", _NAMES),
    "timeout": ("timeout", _POSITIVE),
    "respectPermissionMode": ("respect_permission_mode", _FLAG),
    "resident": ("resident", _FLAG),
    "keepDays": ("keep_days", _POSITIVE),
}


def project_file(folder: Path) -> Path:
    """The project's own file: in `folder`, or else at the top of its checkout."""
    own = folder / ".claude" / "claudenext.json"
    repository = None if os.path.exists(own) else find_repository(folder)
    return repository.root / ".claude" / own.name if repository else own


def load_config(env: Environment, project: Path | None = None) -> Config:
    """The settings in force, for `project` when one is given. Never raises."""
    problems: list[str] = []
    values: dict[str, Any] = {}

    def read(path: Path, *keys: str) -> dict[str, Any]:
        try:
            content = read_json(path)
        except FileError as error:
            problems.append(str(error))
            return {}
        for key in (key for key in keys if key in content):
            (name, (wanted, fits)), value = _KEYS[key], content[key]
            if fits(value):
                values[name] = tuple(value) if isinstance(value, list) else value
            else:
                problems.append(f'{path}: "{key}" must be {wanted}')
        return content

    user = read(env.state_dir / "config.json", *_KEYS)
    own = read(project_file(project), "intercept") if project else {}
    if "timeout" in values:
        values["timeout"] = min(values["timeout"], _LONGEST_TIMEOUT)
    return Config(**values, user=user, project=own, problems=tuple(problems))


def set_config(env: Environment, key: str, value: object, project: Path | None = None) -> None:
    """Store one key, as it is spelled in the file, for the user or for `project`.

    Raises `FileError`.
    """
    path = project_file(project) if project else env.state_dir / "config.json"
    edit_json(path, lambda content: content.update({key: value}), private=project is None)
