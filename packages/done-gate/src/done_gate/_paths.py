"""What a file is, going by its name."""

import functools
import re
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
_INERT = re.compile(
    r"\.(?:md|mdx|markdown|rst|adoc|txt|org|tex|mmd|puml|png|jpe?g|gif|svg|ico|webp|pdf|log|out"
    r"|output|bak|orig|tmp|swp|pyc|o|so|class|diff|patch|prof|example|sample|tsbuildinfo|pid)$"
    r"|/(?:licen[cs]e|notice|authors|codeowners|changelog|readme|copying|\.ds_store|\.coverage"
    r"|\.\w*ignore|\.gitattributes|\.gitkeep|\.editorconfig|\.mailmap)$"
    r"|/(?:\.git|issue_template|node_modules|__pycache__|\.venv|\.\w+_cache|\.tox|\.nox|htmlcov"
    r"|\.vscode|\.idea|\.claudenext|changelog\.d|newsfragments)(?:/|$)|/\.claude/(?!worktrees/)"
)
_TEXT_THAT_BUILDS = re.compile(r"/(?:cmakelists|(?:requirements|constraints)[\w.-]*)\.txt$")
_TOOLING = re.compile(
    r"/\.(?:github|gitlab|circleci|husky|devcontainer|changeset)/|/\.[^/]+$|/docs?/|[.-]lock(?:b"
    r"|\.json|\.yaml)?$|/go\.sum$"
    r"|/(?:dockerfile|docker-compose|compose\.)[^/]*$"
)
_TEST = re.compile(r"/(?:tests?|__tests__|specs?|e2e)/|[._](?:test|spec)\.\w+$|/test_[^/]+$")
_ASIDE = re.compile(r"(?:examples?|demos?|benchmarks?|docs?|dist)/|.*\.stories\.\w+$")
_SCRATCH = re.compile(r"(?:/private)?/(?:tmp|var/tmp|var/folders|dev|proc)(?:/|$)")


def extension(path: str) -> str:
    _, dot, last = path.rpartition("/")[2].rpartition(".")
    return last.lower() if dot else ""


@functools.lru_cache(maxsize=4096)
def language(path: str) -> str:
    return _LANGUAGES.get(extension(path), "")


@functools.lru_cache(maxsize=4096)
def role(path: str) -> Role:
    if not path:
        return "source"
    name = "/" + path.lower()
    if _INERT.search(name) and not _TEXT_THAT_BUILDS.search(name):
        return "inert"
    if spoken := language(path):
        return "script" if spoken == "shell" else "source"
    return "tooling" if _TOOLING.search(name) else "data"


@functools.lru_cache(maxsize=4096)
def is_test(path: str) -> bool:
    return bool(_TEST.search("/" + path))


def is_aside(relative: str) -> bool:
    """Whether it is code of the project's that tests and builds seldom reach."""
    return bool(_ASIDE.match(relative)) and not is_test(relative)


def with_slashes(path: str) -> str:
    """A transcript may come from Windows."""
    return "/" + path.replace("\\", "/") if path[1:3] == ":\\" else path


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def is_scratch(path: str, *projects: str) -> bool:
    """Whether it is a temporary file. A project may itself be in a temporary folder."""
    return bool(_SCRATCH.match(path)) and not any(p and is_within(path, p) for p in projects)
