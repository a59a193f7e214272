"""The top-level keys of the user's `config.json` and a project's `.claude/claudenext.json`.

A package's own keys belong in a section: see `hook_core.settings`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from hook_core.environment import Environment
from hook_core.files import edit_json
from hook_core.settings import FLAG, POSITIVE, Decoder, Layer, ValueType, project_file, user_file

__all__ = ["Config", "load_config", "project_file", "set_config"]

_LONGEST_TIMEOUT = 290
_SECTIONS_WITH_SHORTHAND = frozenset({"autoCheck", "explainer", "gate"})
"""These may be written as a bare value. Every other section is an object, and is known by that."""


def _port(value: Any) -> int | None:
    return value if type(value) is int and 0 < value < 65536 else None


def _names(value: Any) -> tuple[str, ...] | None:
    fits = isinstance(value, list) and all(isinstance(name, str) for name in value)
    return tuple(value) if fits else None


_PORT = ValueType("a number from 1 to 65535", _port)
_NAMES = ValueType("a list of strings", _names)


@dataclass(frozen=True, slots=True)
class Config:
    """The top-level settings. Only the user's file sets a key, unless it is marked otherwise."""

    port: Annotated[int, _PORT] = 4471
    sound: Annotated[bool, FLAG] = True
    auto_open_on_request: Annotated[bool, FLAG] = False
    focus_on_request: Annotated[bool, FLAG] = False
    hide_when_idle: Annotated[bool, FLAG] = False
    intercept: Annotated[tuple[str, ...], _NAMES, Layer.BOTH] = (
        "Bash",
        "Write",
        "Edit",
        "MultiEdit",
        "NotebookEdit",
        "WebFetch",
        "mcp__*",
        "AskUserQuestion",
        "ExitPlanMode",
    )
    ignore: Annotated[tuple[str, ...], _NAMES] = ()
    ignore_entrypoints: Annotated[tuple[str, ...], _NAMES] = ()
    timeout: Annotated[float, POSITIVE] = 280
    respect_permission_mode: Annotated[bool, FLAG] = True
    resident: Annotated[bool, FLAG] = True
    keep_days: Annotated[float, POSITIVE] = 30
    user: Mapping[str, Any] = field(default_factory=dict)
    """All of `config.json`."""
    project: Mapping[str, Any] = field(default_factory=dict)
    """All of the project's file."""
    problems: tuple[str, ...] = ()
    """Each file, key or value that was not used, and why. A default stands in for it."""
    keep_excerpts: Annotated[bool, FLAG] = True


def load_config(env: Environment, project: Path | None = None) -> Config:
    """The settings in force, for `project` when one is given. Never raises."""
    decoder = Decoder(Config, Layer.USER)
    user = _take_file(decoder, user_file(env), Layer.USER)
    # A slip in the file must not undo the wish that no words be kept.
    may_keep_excerpts = not decoder.unreadable and user.get("keepExcerpts", True) is True
    own = _take_file(decoder, project_file(project), Layer.PROJECT) if project else {}
    loaded = decoder.finish()
    timeout = min(loaded.values.timeout, _LONGEST_TIMEOUT)
    values = replace(loaded.values, timeout=timeout, keep_excerpts=may_keep_excerpts)
    return replace(values, user=user, project=own, problems=loaded.problems)


def _take_file(decoder: Decoder[Config], path: Path, layer: Layer) -> dict[str, Any]:
    """Give the decoder all in the file that is no package's section, and return the whole."""
    content = decoder.read_file(path)
    keys = {
        name: value
        for name, value in content.items()
        if decoder.knows(name) or not _is_section(name, value)
    }
    decoder.take(keys, layer, f"{path}: ")
    return content


def _is_section(name: str, value: object) -> bool:
    return isinstance(value, dict) or name in _SECTIONS_WITH_SHORTHAND


def set_config(env: Environment, key: str, value: object, project: Path | None = None) -> None:
    """Store one key, as it is spelled in the file, for the user or for `project`.

    Raises `FileError`.
    """
    path = project_file(project) if project else user_file(env)
    edit_json(path, lambda content: content.update({key: value}), private=project is None)
