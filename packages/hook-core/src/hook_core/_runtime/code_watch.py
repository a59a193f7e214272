"""Noticing that the installed code is no longer the code that is running."""

import importlib.util
import os
import sysconfig
from pathlib import Path


class CodeWatch:
    """The state of our source files, and of the folder that packages are installed in."""

    def __init__(self) -> None:
        self._packages: set[str] = set()
        libraries = sysconfig.get_path("purelib")
        self._stamps = {libraries: _stamp(libraries)}

    def add(self, reference: str) -> None:
        """Watch the package that holds `reference`. Call this before importing it."""
        package = reference.partition(":")[0].partition(".")[0]
        if package not in self._packages:
            spec = importlib.util.find_spec(package)
            folders = (spec and spec.submodule_search_locations) or []
            files = [str(file) for folder in folders for file in Path(folder).rglob("*.py")]
            self._stamps = self._stamps | {file: _stamp(file) for file in files}
            self._packages.add(package)

    def changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        about = os.stat(path)
    except OSError:
        return None
    return about.st_ino, about.st_mtime_ns, about.st_size
