"""The body of a test in a language with braces."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from done_gate._bought.model import Assertion, Function, digest, word_digests
from done_gate._bought.tokens import (
    Group,
    Item,
    arguments,
    flat,
    groups_in,
    is_value,
    shape,
    statements,
)

EXPECTED_NAME = re.compile(r"(?i)^(?:want|expected)")
HELPER_NAME = re.compile(r"(?i)^_?(?:assert|check|verify|expect|ensure|must)\w")

_LOOPS = frozenset({"for", "each", "forEach"})
_NEVER = (["if", "false"], ["if", "(", "false"], ["if", "(", "0"])
_RETURNS = (["return"], ["return", "Ok", "(", "(", ")", ")"])


class Asserted(NamedTuple):
    """What a statement asserts."""

    tokens: list[str]
    strong: bool


Recogniser = Callable[[list[Item]], Asserted | None]


def function_of(name: str, body: Sequence[Item], asserts: Recogniser) -> Function:
    tokens = flat(body)
    reached = list(_reached(body, asserts))
    asserted = [each for statement in reached if (each := asserts(statement))]
    naming = [each for each in map(flat, reached) if any(map(EXPECTED_NAME.match, each[:3]))]
    rows = list(_rows(body)) if _LOOPS.intersection(tokens) else []
    passed_first = (token for before, token in itertools.pairwise(tokens) if before == "(")
    return Function(
        name=name,
        suite="",
        collected=False,
        body=digest(tokens),
        assertions=tuple(_assertion(each) for each in asserted if not _is_always_true(each.tokens)),
        uses=word_digests(tokens),
        rows=tuple(map(digest, rows)),
        row_inputs=tuple(digest(next(filter(is_value, row), "")) for row in rows),
        values=tuple(sorted(set(map(digest, filter(is_value, passed_first))))),
        expected=digest([each for each in naming if "=" in each or ":=" in each]),
    )


def _assertion(asserted: Asserted) -> Assertion:
    tokens = asserted.tokens
    inputs = digest(list(filter(is_value, _first_call(tokens))))
    return Assertion(
        digest(tokens), digest(shape(tokens)), asserted.strong, word_digests(tokens), inputs
    )


def _first_call(tokens: list[str]) -> Iterator[str]:
    """The tokens within the first round brackets."""
    depth = 0
    for token in tokens:
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
            if not depth:
                return
        elif depth:
            yield token


def _is_always_true(tokens: list[str]) -> bool:
    """It is about no variable, compares a thing with itself, or has `|| true` or `&& false`."""
    text = " ".join(tokens)
    return not shape(tokens) or "|| true" in text or "&& false" in text or "false &&" in text


def compared(left: Sequence[Item], right: Sequence[Item], how: str, strong: bool) -> Asserted:
    """A comparison. That of a thing with itself, or of two values, asserts nothing."""
    actual, wanted = flat(left), flat(right)
    if actual == wanted or not shape(actual + wanted):
        return Asserted([], strong=False)
    return Asserted([*actual, how, *wanted], strong)


def _reached(items: Sequence[Item], asserts: Recogniser) -> Iterator[list[Item]]:
    """The statements that run and whose failure is not caught, at any depth."""
    for statement in statements(items):
        tokens = flat(statement)
        if tokens in _RETURNS:
            return
        if any(tokens[: len(never)] == never for never in _NEVER) or _swallows(statement):
            continue
        yield statement
        if not asserts(statement):
            for group in statement:
                if isinstance(group, Group):
                    yield from _reached(group.items, asserts)


def _swallows(statement: list[Item]) -> bool:
    if statement[0] != "try" or "catch" not in statement:
        return False
    handler = flat(statement[statement.index("catch") :])
    return not {"throw", "expect", "assert", "fail", "done"}.intersection(handler)


def _rows(items: Sequence[Item]) -> Iterator[list[str]]:
    """The members of lists whose members are all in brackets, as a table's rows are."""
    for group in (*groups_in(items, "["), *groups_in(items, "{"), *groups_in(items, "(")):
        members = arguments(group)
        if group.opener != "(" and members and all(map(_is_row, members)):
            yield from map(flat, members)
        else:
            yield from _rows(group.items)


def _is_row(member: list[Item]) -> bool:
    """In a map, a row has a key before it."""
    return isinstance(member[-1], Group) and (len(member) == 1 or member[1:-1] == [":"])
