"""Finding a program's row, and sorting a command's words by it."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core.programs._effects import Effect
from hook_core.programs._families import ROWS
from hook_core.programs._options import Grammar, Invocation, Option, Role, Spelling, is_option
from hook_core.programs._rows import Row, Wraps

_VERSION = regex(r"-?\d[\d.]*$")


@dataclass(frozen=True, eq=False)
class Node:
    """A row in its place: under one of its names, and below the rows that it belongs to."""

    name: str
    row: Row
    parent: "Node | None" = None

    @functools.cached_property
    def actions(self) -> Mapping[str, "Node"]:
        return _by_name(self.row.actions, self)

    @functools.cached_property
    def grammar(self) -> Grammar:
        row, parent = self.row, self.parent
        if parent is None:
            return Grammar(dict(_spellings(row)), row.bundles, row.abbreviates)
        inherited = {} if parent.row.keeps_options else parent.grammar.spellings
        return replace(parent.grammar, spellings={**inherited, **dict(_spellings(row))})

    @functools.cached_property
    def path(self) -> tuple["Node", ...]:
        """From the program down to this row."""
        return (*self.parent.path, self) if self.parent else (self,)

    @functools.cached_property
    def language(self) -> str:
        return next((node.row.language for node in reversed(self.path) if node.row.language), "")

    @functools.cached_property
    def own_operands(self) -> int | None:
        """How many operands its options may still follow. None when they may stand anywhere."""
        row = self.row
        if row.contains is not None:
            return row.contains
        if isinstance(row.wraps, Wraps):
            return None if row.wraps.form == "each" else row.wraps.skip
        return 0 if row.stops or row.wraps or row.interprets else None

    @functools.cached_property
    def may_run_others(self) -> bool:
        """Whether any arguments can make it, or an action below it, run another command."""
        row = self.row
        takes_script = any(node.row.script for node in self.path)
        if takes_script or row.also_runs or row.wraps or row.starts_tools:
            return True
        return any(action.may_run_others for action in self.actions.values())

    def descendants(self) -> Iterator["Node"]:
        """Itself, and every action below it."""
        yield self
        for action in dict.fromkeys(self.actions.values()):
            yield from action.descendants()


def _by_name(rows: Sequence[Row], parent: Node | None) -> dict[str, Node]:
    nodes = {}
    for row in rows:
        for spellings in row.names.split():
            name, *aliases = spellings.split("|")
            nodes.update(dict.fromkeys((name, *aliases), Node(name, row, parent)))
    return nodes


def _spellings(row: Row) -> Iterator[tuple[str, Spelling]]:
    for role in get_args(Role):
        listed: str = row.flags if role == "flag" else getattr(row, role)
        for option in listed.split():
            ways = option.split("|")
            yield from ((written, Spelling((ways[0],), role)) for written in ways)
    for written, names in row.compound:
        yield written, Spelling(tuple(names.split()), "flag")


PROGRAMS = _by_name(ROWS, None)
_UNKNOWN = Row("", Effect.UNKNOWN, by_name=True)


def find(name: str) -> Node | None:
    if node := PROGRAMS.get(name):
        return node
    node = PROGRAMS.get(_VERSION.sub("", name[:100]))
    return node if node and node.row.versioned else None


class Sorted(NamedTuple):
    """A command's words as sorted, with the row of its program or action."""

    node: Node
    invocation: Invocation


@functools.lru_cache(maxsize=256)
def sort_words(name: str, words: tuple[Word, ...], *, throughout: bool = False) -> Sorted:
    """Sort the `words` that follow the program `name`.

    `throughout` goes on finding options where the program itself would stop, as in the command
    that a wrapper runs.
    """
    node = find(name) or Node(name, _UNKNOWN)
    arguments = tuple(node.row.prepare(words)) if node.row.prepare else words
    options: list[Option] = []
    operands: list[Word] = []
    dashes: int | None = None
    rest = iter(arguments)
    for word in rest:
        if dashes is None and word.text == "--":
            dashes = len(operands)
        elif dashes is None and is_option(word.text):
            position = len(node.path) - 1 + len(operands)
            options += node.grammar.read(word, rest, position)
        elif not operands and word.text in node.actions:
            node, dashes = node.actions[word.text], None
            arguments = _after(word, arguments)
        else:
            operands.append(word)
            own = None if throughout else node.own_operands
            if own is not None and len(operands) > own:
                operands += rest
    program, *action = (each.name for each in node.path)
    invocation = Invocation(
        program, tuple(action), tuple(options), tuple(operands), arguments, dashes, node.grammar
    )
    return Sorted(node, invocation)


def _after(word: Word, words: tuple[Word, ...]) -> tuple[Word, ...]:
    index = next(index for index, each in enumerate(words) if each is word)
    return words[index + 1 :]
