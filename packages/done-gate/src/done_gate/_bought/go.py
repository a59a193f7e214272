"""The tests in a Go file."""

import re

from done_gate._bought.bodies import HELPER_NAME, Asserted, compared, function_of
from done_gate._bought.model import Function
from done_gate._bought.tokens import Item, argument, flat, groups_in, parse, statements

_COLLECTED = re.compile(r"(?:Test|Fuzz|Example)(?![a-z])")
_BUILD_CONSTRAINT = re.compile(r"^//go:build\b", re.MULTILINE)
_FAILS = re.compile(r"\b(?:t|tb|b|f) \. (?:Error|Fatal|Fail)(?:f|Now)? \(")
_SKIPS = re.compile(r"\. Skip(?:f|Now)? \(")
_WEAK_TESTIFY = re.compile(r"Not|NoError|Greater|Less|Positive|IsType")


def functions(text: str) -> tuple[Function, ...]:
    constraints = len(_BUILD_CONSTRAINT.findall(text))
    found = []
    for statement in statements(parse(text, "go")):
        bodies = groups_in(statement, "{")
        if statement[0] != "func" or not bodies:
            continue
        name = next((item for item in statement[1:] if isinstance(item, str)), "")
        body = bodies[-1].items
        function = function_of(name, body, _asserted)
        skips = constraints + len(_SKIPS.findall(" ".join(flat(body))))
        found.append(function._replace(collected=bool(_COLLECTED.match(name)), skips=skips))
    return tuple(found)


def _asserted(statement: list[Item]) -> Asserted | None:
    match statement:
        case ["if", *_] if _fails_at_once(statement):
            condition = flat(statement[1 : statement.index(groups_in(statement, "{")[-1])])
            return Asserted(condition, strong=_pins_a_value(condition))
        case ["assert" | "require", ".", str(method), *_] if calls := groups_in(statement, "("):
            first, second = argument(calls[0], 1), argument(calls[0], 2)
            return compared(first, second, method, strong=not _WEAK_TESTIFY.match(method))
        case [str(name), *_] if HELPER_NAME.match(name) and groups_in(statement[1:2], "("):
            return Asserted(flat(statement), strong=True)
    return None


def _fails_at_once(statement: list[Item]) -> bool:
    """Whether its own block reports a failure, and not an `if` within that."""
    blocks = groups_in(statement, "{")[-1:]
    lines = (flat(each) for block in blocks for each in statements(block.items))
    return any(_FAILS.match(" ".join(line)) for line in lines)


def _pins_a_value(condition: list[str]) -> bool:
    """`got != want` does, and so does `err == nil`. `err != nil` and `got < 0` do not."""
    text = " ".join(condition)
    return "!" in condition or text.count("!=") > text.count("!= nil") or "err == nil" in text
