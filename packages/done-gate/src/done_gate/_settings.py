"""A project's settings for the gate: the `gate` object in `.claude/claudenext.json`."""

import functools
import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal, NamedTuple

from done_gate._events import KINDS, Kind
from hook_core.config import project_file
from hook_core.files import FileError, read_json

Named = tuple[tuple[Kind, str], ...]

_REQUIRABLE = (*KINDS, "ci")


class Settings(NamedTuple):
    mode: Literal["block", "warn", "off"] = "block"
    probes: Named = ()
    require: tuple[str, ...] = ()
    exempt: tuple[str, ...] = ()
    root: str = ""
    """The folder that paths are shown from, and that `exempt` starts at."""
    problems: tuple[str, ...] = ()

    def relative(self, path: str) -> str:
        return path.removeprefix(self.root + "/") if self.root else path

    def exempts(self, path: str) -> bool:
        return any(_matches(self.relative(path), pattern) for pattern in self.exempt)


def _matches(path: str, pattern: str) -> bool:
    pattern = pattern.removeprefix("./").rstrip("/")
    anywhere = "/" not in pattern or pattern.startswith("**/")
    pattern = ("*/" if anywhere else "/") + pattern.removeprefix("**/").lstrip("/")
    return any(
        fnmatchcase(f"/{path}", form) or fnmatchcase(f"/{path}", f"{form}/*")
        for form in (pattern, pattern.replace("/**/", "/"))
    )


def load_settings(project: Path) -> Settings:
    """Never raises. A faulty value is reported in `problems`, and its default stands in."""
    try:
        path = project_file(project)
        about = os.stat(path)
    except (OSError, ValueError):
        return Settings(root=str(project))
    return _load(path, (about.st_mtime_ns, about.st_size, about.st_ino))


@functools.lru_cache(maxsize=64)
def _load(path: Path, _version: object) -> Settings:
    root = str(path.parent.parent)
    try:
        section = read_json(path).get("gate", {})
    except FileError as error:
        return Settings(root=root, problems=(str(error),))
    settings = parse_settings(section)
    return settings._replace(root=root, problems=tuple(f"{path}: {p}" for p in settings.problems))


def parse_settings(section: Any) -> Settings:
    if isinstance(section, str):
        section = {"mode": section}
    if not isinstance(section, dict):
        return Settings(problems=('"gate" must be an object',))
    values: dict[str, Any] = {}
    problems = []
    for key, value in section.items():
        if key not in _KEYS:
            problems.append(f'"gate" has no setting "{key}"; it has {", ".join(_KEYS)}')
        elif (parsed := _KEYS[key][0](value)) is None:
            problems.append(f'"gate.{key}" must be {_KEYS[key][1]}')
        else:
            values[key] = parsed
    return Settings(**values, problems=tuple(problems))


def _texts(value: Any) -> tuple[str, ...] | None:
    items = [value] if isinstance(value, str) else value
    fits = isinstance(items, list) and all(isinstance(item, str) and item.strip() for item in items)
    return tuple(item.strip() for item in items) if fits else None


def _mode(value: Any) -> object:
    return value if value in ("block", "warn", "off") else None


def _required(value: Any) -> object:
    kinds = _texts(value)
    return kinds if kinds is not None and set(kinds) <= set(_REQUIRABLE) else None


def _probes(value: Any) -> object:
    if not isinstance(value, dict) or any(k not in KINDS or not _texts(value[k]) for k in value):
        return None
    return tuple((kind, command) for kind in value for command in _texts(value[kind]) or ())


_KEYS = {
    "mode": (_mode, '"block", "warn" or "off"'),
    "probes": (_probes, f"an object that gives commands for any of {', '.join(KINDS)}"),
    "require": (_required, f"a list of any of {', '.join(_REQUIRABLE)}"),
    "exempt": (_texts, "a list of path patterns"),
}
