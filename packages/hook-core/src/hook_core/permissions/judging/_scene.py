"""Where a call takes place, and the paths that it names."""

import functools
import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

_TEMPORARY = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders")


class Disk(Protocol):
    """The little that judging asks of the file system."""

    def resolve(self, path: str) -> str:
        """`path` with its symlinks followed."""

    def exists(self, path: str) -> bool:
        """Whether there is a file, a folder or a link of that name."""

    def expand(self, pattern: str) -> Sequence[str] | None:
        """The paths that an absolute glob matches; None when there are too many to list."""

    def checkout(self, folder: str) -> tuple[str, str] | None:
        """The top of the git checkout that holds `folder`, and its branch if it is on one."""


@dataclass(frozen=True, slots=True)
class Target:
    """One path in all its forms. Allow needs every one to match; deny needs any."""

    forms: tuple[str, ...]

    @property
    def path(self) -> str:
        return self.forms[0]


@dataclass(frozen=True)
class Scene:
    """The folders that a call is judged among."""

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
    """Every settings file by its own name, whether or not it exists."""

    def locate(self, path: str, folder: str = "") -> Target:
        joined = posixpath.join(folder or self.cwd, path)
        tidy = "/" + posixpath.normpath(joined).lstrip("/")
        # `link/..` is one place to the kernel and another to a program that tidies it first.
        forms = [tidy, self.disk.resolve(tidy)]
        if ".." in path:
            forms.append(self.disk.resolve(joined))
        return Target(tuple(dict.fromkeys(forms)))

    def from_home(self, path: str) -> str:
        return self.home + path[1:] if path == "~" or path.startswith("~/") else path

    def forms(self, *folders: str) -> list[str]:
        """Each path as it is given, and with its symlinks followed."""
        return list({form: None for f in folders for form in (f, self.disk.resolve(f))})

    def is_inside(self, target: Target) -> bool:
        return all(under(form, self._working_dirs) for form in target.forms)

    def is_scratch(self, target: Target) -> bool:
        """Whether it lies in a temporary folder, and not in a home or a project that is there."""
        holds_the_project = under(self.project, target.forms)
        is_the_users = any(under(form, [self.home, self.project]) for form in target.forms)
        is_temporary = all(under(f, _TEMPORARY) and f not in _TEMPORARY for f in target.forms)
        return is_temporary and not (holds_the_project or is_the_users)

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
