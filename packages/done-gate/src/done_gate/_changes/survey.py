"""Looking at the disk for a project's parts, and for whether they have tests."""

import contextlib
import itertools
import os
import re
from collections import deque
from collections.abc import Collection, Iterator

from done_gate._changes.packaging import packaging_of
from done_gate._paths import is_test, language, own_language
from hook_core.records.gate import PartRow

MANIFESTS = (
    *("pyproject.toml", "setup.py", "setup.cfg", "package.json", "deno.json", "go.mod"),
    *("Cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "Gemfile"),
    *("composer.json", "mix.exs", "pubspec.yaml", "Package.swift"),
)
BUILT_OR_FETCHED = frozenset(
    ("node_modules", "venv", "site-packages", "__pycache__", "target", "dist", "build", "vendor")
)
_MOST_LOOKED_AT = 3000
_MOST_RUST_FILES = 100
_TEST_TASKS = (
    ("package.json", re.compile(r'"test(?::[^"]*)?"\s*:\s*"(?!echo )'), "js"),
    *((name, re.compile(r"(?m)^(?:test|check)\b.*:"), "any") for name in ("Makefile", "justfile")),
)
"""A file, what declares a task for tests in it, and their language."""
_RUST_TEST = re.compile(r"#\[(?:cfg\(test\)|(?:\w+::)?test\b)")


def part_around(folder: str, checkout: str) -> str:
    """The nearest folder with a manifest, or else the checkout."""
    while len(folder) > len(checkout):
        if any(os.path.isfile(f"{folder}/{name}") for name in MANIFESTS):
            return folder
        folder = os.path.dirname(folder)
    return checkout


def survey(folder: str, checkout: str) -> PartRow:
    paths = list(itertools.islice(files_under(folder, (*MANIFESTS, ".git")), _MOST_LOOKED_AT))
    tested = {own_language(path) or "any" for path in paths if language(path) and is_test(path)}
    for name, declares, spoken in _TEST_TASKS:
        if name in paths and declares.search(_text(f"{folder}/{name}")):
            tested.add(spoken)
    rust = [path for path in paths if language(path) == "rust"]
    if any(_RUST_TEST.search(_text(f"{folder}/{path}")) for path in rust[:_MOST_RUST_FILES]):
        tested.add("rust")
    if len(paths) == _MOST_LOOKED_AT or len(rust) > _MOST_RUST_FILES:
        tested.add("any")  # They may be in what we did not look at.
    declared = packaging_of(lambda name: _text(f"{folder}/{name}"))._asdict()
    return PartRow(folder=folder, checkout=checkout, tested=tuple(sorted(tested)), **declared)


def files_under(root: str, stop_at: Collection[str]) -> Iterator[str]:
    """Paths from `root`, the shallowest first. A folder that holds one of `stop_at` is left out."""
    pending = deque([""])
    while pending:
        folder = pending.popleft()
        entries = _entries(f"{root}/{folder}")
        if folder and any(entry.name in stop_at for entry in entries):
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield folder + entry.name
            elif not entry.name.startswith(".") and entry.name not in BUILT_OR_FETCHED:
                pending.append(f"{folder}{entry.name}/")


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        return [entry for entry in entries if entry.name.isprintable()]
    return []


def _text(path: str) -> str:
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            return file.read(1 << 20)
    return ""
