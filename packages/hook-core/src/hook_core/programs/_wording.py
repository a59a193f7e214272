"""Every way to say a command, for matching it against a rule that was worded otherwise."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from hook_core._script.model import Command, Word
from hook_core._script.words import literal
from hook_core.programs._describe import variables_of
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Branches, Switch
from hook_core.programs._table import sort_words


class Habits(NamedTuple):
    """How a program treats its words, as far as a rule about it needs to know."""

    options_are_known: bool
    """Its row lists the options that take a value."""
    unordered: bool
    takes_paths: bool
    usual_name: str
    """`sed` for `gsed`, and `pip` for `pip3`."""
    is_chosen_by_name: bool
    """People forbid one of its names to get another used: `python3`, or `./gradlew`."""


def habits_of(name: str) -> Habits:
    node = sort_words(name, ()).node
    row = node.row
    return Habits(
        options_are_known=bool(node.grammar.spellings),
        unordered=row.unordered,
        takes_paths=row.unordered and bool(row.use),
        usual_name=node.name,
        is_chosen_by_name=row.interprets or row.in_project,
    )


def as_written(name: str, arguments: tuple[Word, ...]) -> Invocation:
    """The words sorted, with options found also where the program would pass them on."""
    return sort_words(name, arguments, throughout=True).invocation


def restatements(
    name: str, command: Command, variables: Mapping[str, str], branches: Branches
) -> Iterator[Invocation]:
    """What else the command amounts to: `git push origin main` for `git push origin HEAD:main`.

    `variables` are those that the line has set before it.
    """
    node, written = sort_words(name, command.words[1:], throughout=True)
    row, found = node.row, written
    if row.implies:
        found = found.with_flags(row.implies(found, {**variables, **dict(variables_of(command))}))
    if found is not written:
        yield found
    for texts in row.restates(found, branches) if row.restates else ():
        if list(texts) != found.texts:
            yield replace(found, operands=tuple(map(literal, texts)))


def switch_of(command: Command) -> Switch | None:
    """How it changes the branch that is checked out, if it does."""
    node, found = sort_words(command.name, command.words[1:])
    return node.row.switches(found) if node.row.switches else None
