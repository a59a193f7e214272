"""What a file is, going by its name."""

import functools
import re
from fnmatch import fnmatchcase
from typing import Literal

Role = Literal["source", "script", "data", "tooling", "inert"]
"""`data` may matter to a check, `tooling` only to something that no local check runs."""

_LANGUAGES = {
    extension: language
    for language, extensions in {
        "python": "py pyi pyx ipynb",
        "js": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
        "go": "go",
        "rust": "rs",
        "jvm": "java kt kts scala groovy clj",
        "dotnet": "cs fs vb razor",
        "c": "c h cc cpp cxx hpp hh m mm cu",
        "swift": "swift",
        "ruby": "rb rake erb",
        "php": "php",
        "elixir": "ex exs erl",
        "dart": "dart",
        "shell": "sh bash zsh fish bats ps1",
        "other": "lua pl pm r jl hs ml zig nim sol sql proto elm gleam cr d f90 tcl el",
    }.items()
    for extension in extensions.split()
}
_GLUE = ("", "shell", "other")
"""Files in these may serve code of any language."""

_PROSE_OR_PICTURE = re.compile(
    r"\.(?:md|mdx|markdown|rst|adoc|txt|org|tex|mmd|puml|png|jpe?g|gif|svg|ico|webp|pdf|out|diff"
    r"|patch|example|sample)$"
)
_LEFTOVER = re.compile(
    r"\.(?:log|output|bak|orig|tmp|swp|pyc|o|so|class|prof|tsbuildinfo|pid)$"
    r"|/(?:\.ds_store|\.coverage)$"
)
_HOUSEKEEPING = re.compile(
    r"/(?:licen[cs]e|notice|authors|codeowners|changelog|readme|copying)(?:\.md|\.txt)?$"
    r"|/\.(?:\w*ignore|gitattributes|gitkeep|editorconfig|mailmap)$"
)
_NOT_THE_PROJECTS = re.compile(
    r"/(?:\.git|issue_template|node_modules|__pycache__|\.venv|\.\w+_cache|\.tox|\.nox|htmlcov"
    r"|\.vscode|\.idea|\.claudenext|changelog\.d|newsfragments)(?:/|$)|/\.claude/(?!worktrees/)"
)
_TEXT_THAT_BUILDS = re.compile(r"/(?:cmakelists|(?:requirements|constraints)[\w.-]*)\.txt$")
_TEST_INPUT = re.compile(r"/(?:tests?|__tests__|testdata|fixtures?|golden|_*snapshots_*)/")
_TEMPLATE = re.compile(r"/(?:src|lib|app|templates?|prompts?|resources|data)/.*\.mdx?$")
_NOTES = re.compile(r"/docs?/|/(?:notes?|todo|changes|news|history|plan|claude|agents)\.\w+$")
_SETTINGS_OF_A_CHECK = re.compile(
    r"/\.(?:eslintrc|mocharc|babelrc|swcrc|nycrc|c8rc|coveragerc|flake8|pylintrc|ruff|mypy|golangci"
    r"|rubocop|rspec|clippy|env)(?:\.[\w.]+)?$"
)
_TOOLING = re.compile(
    r"/\.(?:github|gitlab|circleci|husky|devcontainer|changeset)/|/\.[^/]+$"
    r"|^(?:/(?!(?:src|lib|app|tests?)/)[^/]+)*/docs?/"
    r"|[.-]lock(?:b|\.json|\.yaml)?$|/go\.sum$|/(?:dockerfile|docker-compose|compose\.)[^/]*$"
)
_TEST_FOLDERS = ("test", "tests", "__tests__", "spec", "specs")
_TEST_FILE = re.compile(
    r"/(?:tests?|__tests__|specs?|e2e|Tests)/|[._](?:test|spec)\.\w+$|/test[_-][^/]+$"
    r"|/(?:tests?|conftest)\.\w+$|[a-z]Tests?\.\w+$"
)
"""As in `tests/a.py`, `a.spec.ts`, `a_test.go`, `test_a.py`, `tests.py` and `CartTest.java`."""
_ASIDE = re.compile(r"(?:examples?|demos?|benchmarks?|docs?|dist)/|.*\.stories\.\w+$")
_SCRATCH = re.compile(r"(?:/private)?/(?:tmp|var/tmp|var/folders|dev|proc)(?:/|$)")


def extension(path: str) -> str:
    _, dot, last = path.rpartition("/")[2].rpartition(".")
    return last.lower() if dot else ""


@functools.lru_cache(maxsize=4096)
def language(path: str) -> str:
    return _LANGUAGES.get(extension(path), "")


def own_language(path: str) -> str:
    """The file's language, if it needs checks in that language. Scripts, SQL and data do not."""
    spoken = language(path)
    return "" if spoken in _GLUE else spoken


@functools.lru_cache(maxsize=4096)
def role(path: str) -> Role:
    """Give the path from the project's root, since the folders above it say nothing of the file."""
    if not path:
        return "source"
    name = "/" + path.lower()
    if _NOT_THE_PROJECTS.search(name) or _LEFTOVER.search(name) or _HOUSEKEEPING.search(name):
        return "inert"
    if _PROSE_OR_PICTURE.search(name):
        return "data" if _may_be_read_by_code(name) else "inert"
    if spoken := language(path):
        return "script" if spoken == "shell" else "source"
    if _TOOLING.search(name) and not _SETTINGS_OF_A_CHECK.search(name):
        return "tooling"
    return "data"


def _may_be_read_by_code(name: str) -> bool:
    if _TEXT_THAT_BUILDS.search(name) or _TEST_INPUT.search(name):
        return True
    if _NOTES.search(name):
        return False
    return name.endswith(".txt") or bool(_TEMPLATE.search(name))


def is_prose(path: str) -> bool:
    return bool(_PROSE_OR_PICTURE.search(path.lower())) and not _TEXT_THAT_BUILDS.search(
        "/" + path.lower()
    )


def is_code(path: str) -> bool:
    return role(path) in ("source", "script")


@functools.lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return bool(_TEST_FILE.search("/" + path))


def without_test_folder(folder: str) -> str:
    """`api` for `api/tests`, since running a part's test folder is running the part."""
    parent, _, name = folder.rpartition("/")
    return parent if name in _TEST_FOLDERS else folder


def relative(path: str, folder: str) -> str:
    """A path outside the folder stays as it is."""
    return path.removeprefix(folder + "/") if folder else path


def is_aside(path: str) -> bool:
    """Whether it is code of the project's that tests and builds seldom reach."""
    return bool(_ASIDE.match(path)) and not is_test(path)


def with_slashes(path: str) -> str:
    """A transcript may come from Windows, whose `C:\\shop` is `/c/shop` to its shell."""
    if path[1:3] != ":\\":
        return path
    return f"/{path[0].lower()}{path[2:]}".replace("\\", "/")


def expanded(path: str, home: str, project: str) -> str:
    """With a start such as `~` or `$CLAUDE_PROJECT_DIR` filled in, where it is known."""
    start, slash, rest = path.partition("/")
    places = {"~": home, "$HOME": home, "$CLAUDE_PROJECT_DIR": project}
    known = places.get(start.replace("{", "").replace("}", ""))
    return f"{known}{slash}{rest}" if known else path


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def fits(path: str, pattern: str) -> bool:
    """Whether it fits a glob, in which only `**` goes through folders."""
    same_depth = "**" in pattern or path.count("/") == pattern.count("/")
    return same_depth and fnmatchcase(path, pattern)


def is_scratch(path: str, *projects: str) -> bool:
    """Whether it is a temporary file. A project may itself be in a temporary folder."""
    if any(project and is_within(path, project) for project in projects):
        return False
    return bool(_SCRATCH.match(path))
