"""Noticing that the installed code is no longer the code that is running."""

import importlib.util
import os
import sysconfig
from collections.abc import Iterable
from pathlib import Path

_Stamps = dict[str, tuple[int, int, int] | None]


class CodeWatch:
    """The state of the folder that packages are installed in, and of our source files."""

    def __init__(self) -> None:
        self._references: set[str] = set()
        self._packages: set[str] = set()
        # Other threads read these, so they are replaced and never changed.
        self._entries = _stamps([sysconfig.get_path("purelib")])
        self._sources: _Stamps = {}

    def add(self, reference: str) -> None:
        """Watch the package that holds `reference`. Call this before importing it."""
        if reference in self._references:
            return
        module = reference.partition(":")[0]
        package = module.partition(".")[0]
        if package not in self._packages:
            self._sources = self._sources | _stamps(_source_files(package))
            self._packages.add(package)
        stem = "/" + module.replace(".", "/")
        names = (f"{stem}.py", f"{stem}/__init__.py")
        own = {file: stamp for file, stamp in self._sources.items() if file.endswith(names)}
        self._entries = self._entries | own
        self._references.add(reference)

    def replaced(self) -> bool:
        """Whether anything was installed, or a module that entries name has changed. Quick."""
        return _have_changed(self._entries)

    def edited(self) -> bool:
        """Whether any source file has changed. This would add a sixth to the cost of a call."""
        return self.replaced() or _have_changed(self._sources)


def _source_files(package: str) -> list[str]:
    spec = importlib.util.find_spec(package)
    folders = spec.submodule_search_locations if spec else None
    return [str(file) for folder in folders or () for file in Path(folder).rglob("*.py")]


def _have_changed(stamps: _Stamps) -> bool:
    return _stamps(stamps) != stamps


def _stamps(paths: Iterable[str]) -> _Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        about = os.stat(path)
    except OSError:
        return None
    return about.st_ino, about.st_mtime_ns, about.st_size
