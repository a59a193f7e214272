"""The checks that a project's own files declare."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from done_gate._changes.survey import files_under
from done_gate._events import Kind
from done_gate._paths import is_aside, is_test
from hook_core.files import read_json

_DEEPEST = 2
_MOST_LOOKED_AT = 20_000
# For each kind, the usual names of its task. The first that a project has is taken.
_TASK_NAMES: dict[Kind, tuple[str, ...]] = {
    "test": ("test", "tests", "test:unit", "test-unit", "unit", "check"),
    "lint": ("lint", "lint:check", "vet", "clippy"),
    "types": ("typecheck", "type-check", "check-types", "check:types", "types", "tsc", "mypy"),
    "build": ("build", "compile"),
}
_RULE = re.compile(r"^@?([\w-]+)([^:=\n]*):(?!=)", re.MULTILINE)
"""As in `test lint: build`, and not `test := 1`."""
_NO_TESTS_YET = "no test specified"
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_PYTHON_LOCKS = {"uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run "}
_PYTHON_SETTINGS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini")
# A tool's name, which its own settings file has too, and how it is run.
_PYTHON_TOOLS: tuple[tuple[Kind, str, str], ...] = (
    ("lint", "ruff", "ruff check"),
    ("lint", "flake8", "flake8"),
    ("types", "mypy", "mypy ."),
    ("types", "pyright", "pyright"),
)

_Declared = Iterator[tuple[Kind, str]]


class Found(NamedTuple):
    kind: Kind
    command: str
    source: str
    """Where it was found, in words."""


def declared_checks(root: Path) -> Iterator[Found]:
    """The root's first, and then its parts'. Raises `FileError` for a manifest that is broken."""
    for folder in _folders(root):
        for manifests, read in _READERS:
            if manifest := next((name for name in manifests if (folder / name).is_file()), None):
                source = str((folder / manifest).relative_to(root))
                yield from (Found(*each, source) for each in read(folder / manifest, root))


def _folders(root: Path) -> list[Path]:
    folders = {root}
    for number, path in enumerate(files_under(str(root), stop_at=(".git",))):
        if path.count("/") > _DEEPEST or number > _MOST_LOOKED_AT:
            break
        if not is_test(path) and not is_aside(path):
            folders.add((root / path).parent)
    return sorted(folders, key=lambda folder: (len(folder.parts), folder))


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else ""
    except OSError:
        return ""


def _tasks(names: set[str]) -> _Declared:
    for kind, usual in _TASK_NAMES.items():
        if name := next((each for each in usual if each in names), None):
            yield kind, name


def _by_lock(locks: dict[str, str], folder: Path, root: Path, default: str) -> str:
    """A workspace has its lock file at the root."""
    held = (tool for at in (folder, root) for name, tool in locks.items() if (at / name).exists())
    return next(held, default)


def _make(manifest: Path, _root: Path) -> _Declared:
    rules = _RULE.findall(_text(manifest))
    targets = {name for first, others in rules for name in (first, *others.split())}
    return ((kind, f"make {name}") for kind, name in _tasks(targets))


def _just(manifest: Path, _root: Path) -> _Declared:
    recipes = {name for name, _parameters in _RULE.findall(_text(manifest))}
    return ((kind, f"just {name}") for kind, name in _tasks(recipes))


def _declared_manager(manifest: Path) -> str:
    """As in `"packageManager": "pnpm@9.1.0"`."""
    name = str(read_json(manifest).get("packageManager")).partition("@")[0]
    return name if name in _NODE_LOCKS.values() else "npm"


def _node(manifest: Path, root: Path) -> _Declared:
    scripts = read_json(manifest).get("scripts")
    scripts = scripts if isinstance(scripts, dict) else {}
    tool = _by_lock(_NODE_LOCKS, manifest.parent, root, _declared_manager(manifest))
    # In a Node project, `check` is seldom the tests.
    names = {name for name, line in scripts.items() if _NO_TESTS_YET not in str(line)} - {"check"}
    tasks = dict(_tasks(names))
    for kind, name in tasks.items():
        is_built_in = name == "test" and tool != "bun"  # `bun test` is bun's own runner.
        yield kind, f"{tool} test" if is_built_in else f"{tool} run {name}"
    if "types" not in tasks and manifest.with_name("tsconfig.json").exists():
        yield "types", "npx tsc --noEmit"


def _python(manifest: Path, root: Path) -> _Declared:
    folder = manifest.parent
    launcher = _by_lock(_PYTHON_LOCKS, folder, root, "")
    files = [folder / name for name in _PYTHON_SETTINGS] + list(folder.glob("requirements*.txt"))
    names = [path.name for path in folder.iterdir()]
    said = " ".join([*map(_text, files), *(name for name in names if not name.endswith("_cache"))])
    tests = [*folder.glob("test*.py"), *folder.glob("test*/**/test*.py")]
    if "pytest" in said or "conftest.py" in names:
        yield "test", f"{launcher}pytest"
    elif "manage.py" in names:
        yield "test", f"{launcher}python manage.py test"
    elif tests:
        uses_unittest = "import unittest" in _text(tests[0])
        yield "test", launcher + ("python -m unittest" if uses_unittest else "pytest")
    for kind, tool, command in _PYTHON_TOOLS:
        if tool in said:
            yield kind, launcher + command


def _go(manifest: Path, _root: Path) -> _Declared:
    has_linter = any(manifest.parent.glob(".golangci.*"))
    yield "test", "go test ./..."
    yield "lint", "golangci-lint run" if has_linter else "go vet ./..."
    yield "build", "go build ./..."


def _rust(manifest: Path, root: Path) -> _Declared:
    is_member = manifest.parent != root and "[workspace]" in _text(root / manifest.name)
    if is_member:
        return
    scope = " --workspace" if "[workspace]" in _text(manifest) else ""
    yield "test", f"cargo test{scope}"
    yield "lint", f"cargo clippy{scope}"
    yield "build", f"cargo build{scope}"


# A task runner comes first, since it knows the options that the project wants.
_READERS: tuple[tuple[tuple[str, ...], Callable[[Path, Path], _Declared]], ...] = (
    (("GNUmakefile", "Makefile", "makefile"), _make),
    (("justfile", "Justfile"), _just),
    (("package.json",), _node),
    ((*_PYTHON_SETTINGS, "pytest.ini", "requirements.txt"), _python),
    (("go.mod",), _go),
    (("Cargo.toml",), _rust),
)
