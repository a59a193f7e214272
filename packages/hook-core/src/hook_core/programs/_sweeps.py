"""The files that a command reaches beyond `Description.files`: in a folder, or as a formatter."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from hook_core._patterns import regex
from hook_core._script.model import Command, Word
from hook_core._script.words import joined
from hook_core.programs._describe import Description, describe
from hook_core.programs._effects import Effect, File, Use

_FOUND = "{}"
_NAME_TESTS = ("-name", "-iname")
_NEGATIONS = ("!", "-not")
_LEAVES_NOTHING_OUT = frozenset({*_NAME_TESTS, *"-type -o -or -depth -print -delete".split()})
_MOST_NAMES = 20
_ONLY_SHOWS = ("--check", "--diff", "--dry-run", "--verify-no-changes", "--lint", "--test")
_NAMES_ANOTHER_FILE = regex(
    r"-c|--?[\w-]*(?:config|ignore|exclude|skip|settings|manifest|output|stdin)[\w-]*"
)
"""An option of a formatter whose value it leaves alone: `--config`, `--extend-exclude`."""
_REBUILT = regex(
    r"node_modules|build|dist|target|out|coverage|htmlcov|__pycache__|.+\.(?:egg-info|pyc|o)"
    r"|\.(?:venv|next|tox|turbo|cache|\w+_cache|DS_Store)"
)


class Sweep(NamedTuple):
    """A folder in which a command changes every file of some name, at any depth."""

    folder: Word
    name: str = "*"
    """A glob."""


class _Search(NamedTuple):
    """What a `find` looks for."""

    names: list[str]
    takes_all: bool
    """No test leaves out a file that has one of the names."""


def is_rebuilt(name: str) -> bool:
    """Whether a relative path is, or lies in, what a build or a tool makes again."""
    parts = name.removeprefix("./").rstrip("/*").split("/")
    return ".." not in parts and any(map(_REBUILT.fullmatch, (parts[0], parts[-1])))


def further_files(command: Command) -> Iterator[File]:
    """Those that a formatter rewrites, and those that `find` deletes or hands to a command."""
    found = describe(command)
    if Effect.FORMATS in found.effects:
        yield from _formatted(found)
    elif found.program == "find":
        names = _search(command).names
        for use, root in itertools.product(_uses_of_the_found(command), _roots(found)):
            yield File(root, use)
            yield from (File(joined(root, name), use) for name in names)


def sweeps(command: Command) -> Iterator[Sweep]:
    found = describe(command)
    if found.program == "find":
        yield from _swept_by_find(command)
    elif found.action != ("clean",):  # `git clean` spares whatever git tracks.
        yield from (Sweep(file.word) for file in found.files if file.use in ("delete", "move"))


def _formatted(found: Description) -> Iterator[File]:
    needed = found._node.row.in_place.split()
    only_shows = found.has(*_ONLY_SHOWS) or (needed and not found.has(*needed))
    if found.tasks or only_shows:
        return
    pairs = itertools.pairwise(found.arguments)
    values = [word for option, word in pairs if _NAMES_ANOTHER_FILE.fullmatch(option.text)]
    yield from (File(word, "write") for word in found.operands if word not in values)


def _swept_by_find(command: Command) -> Iterator[Sweep]:
    search = _search(command)
    if search.takes_all and _uses_of_the_found(command) - {"read", "list"}:
        names = [name for name in search.names or ["*"] if not is_rebuilt(name)]
        yield from itertools.starmap(Sweep, itertools.product(_roots(describe(command)), names))


def _roots(found: Description) -> list[Word]:
    return [file.word for file in found.files if file.use == "list"]


def _uses_of_the_found(command: Command) -> set[Use]:
    uses: set[Use] = {"delete"} if "-delete" in command.argv else set()
    for inner in command.inner:
        files = [*describe(inner).files, *further_files(inner)]
        uses |= {file.use for file in files if file.word.text == _FOUND}
    return uses


def _search(command: Command) -> _Search:
    tests = list(itertools.takewhile(lambda text: not text.startswith("-exec"), command.argv))
    negates = any(text in _NEGATIONS for text in tests)
    if "-prune" in tests or (negates and "(" in tests):
        return _Search([], takes_all=False)  # Its names may be those that it spares.
    names = [
        name
        for before, test, name in zip(tests, tests[1:], tests[2:], strict=False)
        if test in _NAME_TESTS and before not in _NEGATIONS
    ]
    narrows = any(text.startswith("-") and text not in _LEAVES_NOTHING_OUT for text in tests)
    types = {value for test, value in itertools.pairwise(tests) if test == "-type"}
    takes_files = types <= ({"f", "d"} if names else {"f"})
    return _Search(names[:_MOST_NAMES], takes_all=takes_files and not (negates or narrows))
