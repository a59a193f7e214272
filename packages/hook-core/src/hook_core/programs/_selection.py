"""What a check is limited to: files, packages, and the tests that it picks or leaves out."""

import posixpath
import shlex
from collections.abc import Iterable, Iterator, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import literal
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Selection
from hook_core.programs._table import Node, sort_words

USUAL_FOLDER = regex(r"(?:tests?|specs?|src|__tests__)/?")
"""A folder that holds all of a project's tests, or all of its code."""
_TEST_IN_FILE = regex(r"(?P<path>.+?\.\w+)(?:::|:(?=\d))(?P<test>.+)")
"""`a.py::test_total` and `a_spec.rb:12`."""
_SELECTING_VARIABLE = regex(r"(?:\w+_)?(?:TESTS?|ARGS|PKGS?|PACKAGES?|RUN|FILTER|FILES?|K|T)=.+")
"""As in `make test PKG=./cart`."""
_SELECTING_OPTION = regex(
    r"(?i)-(?:run|skip)=.*|--[\w-]*(?:pattern|filter|grep|only|exclude|shard|changed|related).*"
)
"""It sounds as if it picks tests: `--test-name-pattern=a`, `--onlyFailures`."""
_HAS_EXTENSION = regex(r".+\.\w+")
_OPTION_VARIABLES = {
    "PYTEST_ADDOPTS": ("pytest",),
    "GOFLAGS": ("go", "test"),
    "SPEC_OPTS": ("rspec",),
    "MAVEN_ARGS": ("mvn",),
    "NODE_OPTIONS": ("node",),
}
"""Variables that hold more options for a runner, even behind a task."""


def selected_by(variable: str, value: str) -> Selection:
    """What a variable such as `PYTEST_ADDOPTS` limits a check to."""
    if variable not in _OPTION_VARIABLES:
        return Selection()
    try:
        texts = shlex.split(value[:4000])
    except ValueError:
        return Selection(names=(value,))
    program, *action = _OPTION_VARIABLES[variable]
    return merged(_by_options(*sort_words(program, tuple(map(literal, (*action, *texts))))))


def selection_of(node: Node, found: Invocation, *, runs_operands: bool) -> Selection:
    """Where the operands are another command or a script, only the options select."""
    parts = list(_by_options(node, found))
    row = node.row
    if row.selects:
        parts.append(row.selects(found))
    elif row.tasks and not runs_operands:
        parts += _by_task_arguments(node, found)
    elif (row.targets or row.interprets) and not runs_operands:
        parts += _by_operands(node, found)
    return merged(parts)


def merged(parts: Iterable[Selection]) -> Selection:
    columns = zip(*parts, strict=True)
    return Selection(*(tuple(dict.fromkeys(sum(column, ()))) for column in columns))


def _by_options(node: Node, found: Invocation) -> Iterator[Selection]:
    def given(field: str) -> list[str]:
        """The values of the options that the rows list in a field. A flag stands for itself."""
        names = [name for each in node.path for name in getattr(each.row, field).split()]
        return [
            option.value.text if option.value else option.name for option in found._named(names)
        ]

    yield Selection(excluded=tuple(given("excludes")), homes=tuple(map(_home, given("manifest"))))
    for package in given("packages"):
        if package.startswith("!"):
            yield Selection(excluded=(package[1:],))
        else:
            yield Selection(packages=tuple(package.split(",")))
    for text in given("filters"):
        yield from _by_expression(text)


def _home(manifest: str) -> str:
    """The option may name the manifest, or its folder."""
    is_file = _HAS_EXTENSION.fullmatch(posixpath.basename(manifest))
    return posixpath.dirname(manifest) if is_file else manifest


def _by_expression(text: str) -> Iterator[Selection]:
    """`cart and not slow` picks `cart` and leaves out `slow`."""
    if text.startswith("not (") and text.endswith(")") and " and " not in text:
        yield Selection(excluded=tuple(text[5:-1].split(" or ")))
        return
    for term in [text] if " or " in text else text.split(" and "):
        if term.startswith("not ") and " or " not in term:
            yield Selection(excluded=(term.removeprefix("not "),))
        else:
            yield Selection(names=(term,))


def _by_operands(node: Node, found: Invocation) -> Iterator[Selection]:
    own = found.operands[: found.dashes]
    yield from _by_words(own, patterns=node.row.patterns)
    # `cargo test -- --skip x`: what follows the dashes has options too.
    if passed_on := found.operands[len(own) :]:
        action = tuple(Word(name, name) for name in found.action)
        _, again = sort_words(found.program, (*action, *passed_on))
        yield from _by_options(node, again)
        yield from _by_words(again.operands, patterns=node.row.patterns)


def _by_task_arguments(node: Node, found: Invocation) -> Iterator[Selection]:
    """We cannot see the runner behind a task, so its arguments are read as a usual one's."""
    row = node.row
    if row.tasks and row.tasks.many:
        own = found.operands[: found.dashes]
        arguments = found.operands[len(own) :]
        yield Selection(names=tuple(w.text for w in own if _SELECTING_VARIABLE.fullmatch(w.text)))
    else:
        arguments = found.operands if row.targets else found.operands[1:]
    runner, given = sort_words("vitest" if node.language == "js" else "pytest", arguments)
    yield from _by_options(runner, given)
    yield from _by_words(given.operands, patterns=True)
    valued = {o.typed for o in (*found.options, *given.options) if o.role != "flag"}
    for text in (word.text for word in found.arguments):
        has_a_row = text.startswith("--") and text.partition("=")[0] in valued
        if _SELECTING_OPTION.fullmatch(text) and not has_a_row:
            yield Selection(names=(text,))


def _by_words(words: Sequence[Word], *, patterns: bool) -> Iterator[Selection]:
    for text in (word.text for word in words):
        if not text or text.isdigit():  # A number is the value of an option that has no row.
            continue
        looks_like_a_path = "/" in text or text == "." or USUAL_FOLDER.fullmatch(text)
        if match := _TEST_IN_FILE.fullmatch(text):
            yield Selection(paths=(match["path"],), names=(match["test"],))
        elif looks_like_a_path or not patterns:
            yield Selection(paths=(text.removeprefix("//").removesuffix("..."),))
        else:
            yield Selection(names=(text,))
