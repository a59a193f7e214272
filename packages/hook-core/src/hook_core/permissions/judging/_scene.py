"""Where a call takes place, and the paths that it names."""

import functools
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol


class Disk(Protocol):
    def resolve(self, path: str) -> str:
        """`path` with its symlinks followed."""

    def expand(self, pattern: str) -> Sequence[str] | None:
        """The paths that an absolute glob matches; None when there are too many to list."""


@dataclass(frozen=True, slots=True)
class Target:
    """One path in all its forms. Allow needs every one to match; deny needs any."""

    forms: tuple[str, ...]

    @property
    def path(self) -> str:
        return self.forms[0]


@dataclass(frozen=True)
class Scene:
    cwd: str
    project: str
    home: str
    config_dir: str
    state_dir: str
    managed_dir: str
    extra_dirs: tuple[str, ...]
    cdpath: bool
    """`cd name` may look in other folders."""
    disk: Disk
    settings_files: tuple[str, ...] = ()

    def locate(self, path: str, folder: str = "") -> Target:
        joined = posixpath.join(folder or self.cwd, path)
        tidy = "/" + posixpath.normpath(joined).lstrip("/")
        # `link/..` is one place to the kernel and another to a program that tidies it first.
        forms = (tidy, self.disk.resolve(tidy), self.disk.resolve(joined if ".." in path else tidy))
        return Target(tuple(dict.fromkeys(forms)))

    def from_home(self, path: str) -> str:
        return self.home + path[1:] if path == "~" or path.startswith("~/") else path

    def forms(self, *folders: str) -> list[str]:
        return list({form: None for f in folders for form in (f, self.disk.resolve(f))})

    def is_inside(self, target: Target) -> bool:
        return all(under(form, self._working_dirs) for form in target.forms)

    def shown(self, target: Target) -> str:
        for base, mark in ((self.cwd, ""), (self.home, "~/")):
            if target.path.startswith(base + "/"):
                return mark + target.path[len(base) + 1 :]
        return target.path

    @functools.cached_property
    def _working_dirs(self) -> list[str]:
        extra = (self.locate(self.from_home(f), self.project).path for f in self.extra_dirs)
        return self.forms(self.project, *extra)


def under(path: str, folders: Iterable[str]) -> bool:
    return any(f"{path}/".startswith(folder.rstrip("/") + "/") for folder in folders)
