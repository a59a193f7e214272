"""The gate's settings: the `gate` object of the user's config, and over it the project's."""

import dataclasses
import functools
import os
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal

from done_gate._events import KINDS, Kind
from done_gate._paths import relative
from hook_core.config import project_file
from hook_core.environment import Environment
from hook_core.settings import TEXTS, Section, ValueType, one_of, user_file

Named = tuple[tuple[Kind, str], ...]
"""Commands, each with the kind of check that the user says it is."""

_REQUIRABLE = (*KINDS, "ci")


def _read_required(value: Any) -> object:
    kinds = TEXTS.read(value)
    fits = isinstance(kinds, tuple) and set(kinds) <= set(_REQUIRABLE)
    return kinds if fits else None


def _read_probes(value: Any) -> object:
    if not isinstance(value, dict):
        return None
    named = []
    for kind, given in value.items():
        commands = TEXTS.read(given)
        if kind not in KINDS or not commands or not isinstance(commands, tuple):
            return None
        named += [(kind, command) for command in commands]
    return tuple(named)


_REQUIRED = ValueType(f"a list of any of {', '.join(_REQUIRABLE)}", _read_required)
_PROBES = ValueType(f"an object that gives commands for any of {', '.join(KINDS)}", _read_probes)
_MODE = one_of("block", "warn", "off")
_RECEIPT = one_of("changes", "problems", "off")


@dataclasses.dataclass(frozen=True, slots=True)
class Settings:
    mode: Annotated[Literal["block", "warn", "off"], _MODE] = "block"
    receipt: Annotated[Literal["changes", "problems", "off"], _RECEIPT] = "changes"
    probes: Annotated[Named, _PROBES] = ()
    require: Annotated[tuple[str, ...], _REQUIRED] = ()
    exempt: Annotated[tuple[str, ...], TEXTS] = ()
    root: str = ""
    """The folder that paths are shown from, and that `exempt` starts at."""
    problems: tuple[str, ...] = ()

    def relative(self, path: str) -> str:
        return relative(path, self.root)

    def exempts(self, path: str) -> bool:
        return any(_matches(self.relative(path), pattern) for pattern in self.exempt)

    def command_for(self, kind: str) -> str:
        """The first command that is named for a kind of check."""
        return next((command for named, command in self.probes if named == kind), "")


_SECTION = Section("gate", Settings, shorthand="mode")


def _matches(path: str, pattern: str) -> bool:
    pattern = pattern.removeprefix("./").rstrip("/")
    at_any_depth = "/" not in pattern or pattern.startswith("**/")
    start = "*/" if at_any_depth else "/"
    pattern = start + pattern.removeprefix("**/").lstrip("/")
    return any(
        fnmatchcase(f"/{path}", form) or fnmatchcase(f"/{path}", f"{form}/*")
        for form in (pattern, pattern.replace("/**/", "/"))
    )


def load_settings(project: Path, env: Environment | None = None) -> Settings:
    """Never raises. A faulty value is reported in `problems`, and its default stands in."""
    user = user_file(env or Environment.current())
    own = project_file(project)
    version = _version(own)
    root = own.parent.parent if version else project
    return _load(user, own if version else None, str(root), (_version(user), version))


def _version(path: Path) -> tuple[int, ...]:
    """What changes when the file does. Empty when there is no file."""
    try:
        about = os.stat(path)
    except (OSError, ValueError):
        return ()
    return about.st_mtime_ns, about.st_size, about.st_ino


@functools.lru_cache(maxsize=64)
def _load(user: Path, project: Path | None, root: str, _versions: object) -> Settings:
    loaded = _SECTION.load_files(user, project)
    return dataclasses.replace(loaded.values, root=root, problems=loaded.problems)
