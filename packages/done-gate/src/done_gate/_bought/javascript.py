"""The tests in a JavaScript or TypeScript file: Jest, Vitest, Mocha, `node:test` and their like."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from done_gate._bought.bodies import HELPER_NAME, Asserted, compared, function_of
from done_gate._bought.model import Function
from done_gate._bought.tokens import (
    Group,
    Item,
    argument,
    arguments,
    flat,
    groups_in,
    is_string,
    parse,
    statements,
)

_DECLARES = re.compile(r"(?P<prefix>[xf]?)(?:(?P<test>it|test|specify)|describe|suite|context)")
_SKIPPING = frozenset({"skip", "skipIf", "runIf", "todo", "fixme"})
_FAILING = frozenset({"failing", "fails", "fail"})
_SKIPS_ITSELF = re.compile(r"\b(?:t|this|ctx|context|test) \. (?:skip|todo|fixme) \(")
_WEAK_MATCHER = re.compile(
    r"not|toBeDefined|toBeTruthy|toBe(?:Greater|Less)|toBeInstanceOf|toBeTypeOf|doesNot|any(?:thing)?$"
    r"|exist|above|below"
)
_EQUALITY = frozenset({"==", "==="})


class _Marks(NamedTuple):
    """What a test has from the suites around it, and then of its own."""

    suite: str = ""
    skips: int = 0
    expected_failures: int = 0
    focused: bool = False


def functions(text: str, is_collected: bool) -> tuple[Function, ...]:
    found = _functions(parse(text, "js"), _Marks())
    return tuple(each._replace(collected=each.collected and is_collected) for each in found)


def _functions(items: Sequence[Item], marks: _Marks) -> Iterator[Function]:
    for statement in statements(items):
        statement = [item for item in statement if item not in ("await", "async", "export")]
        first, calls = next(iter(statement), ""), groups_in(statement, "(")
        declares = _DECLARES.fullmatch(first) if isinstance(first, str) else None
        given = arguments(calls[-1]) if calls else []
        if declares and given and is_string(given[0][0]):
            yield from _declared(statement, declares, given, marks)
            continue
        groups = [item for item in statement if isinstance(item, Group)]
        nested = [each for group in groups for each in _functions(group.items, marks)]
        yield from nested
        match statement:
            case ["function" | "const", str(name), *_, Group("{", body)] if not nested:
                yield function_of(name, body, _asserted)


def _declared(
    statement: list[Item], declares: re.Match[str], given: list[list[Item]], marks: _Marks
) -> Iterator[Function]:
    title = str(given[0][0])[1:-1]
    modifiers = {item for item in statement if isinstance(item, str)}
    for passed in given[1:]:
        modifiers |= _options(passed)
    marks = marks._replace(
        skips=marks.skips + len(modifiers & _SKIPPING) + (declares["prefix"] == "x"),
        expected_failures=marks.expected_failures + len(modifiers & _FAILING),
        focused=marks.focused or "only" in modifiers or declares["prefix"] == "f",
    )
    body = _callback(given)
    if not declares["test"]:
        yield from _functions(body, marks._replace(suite=f"{marks.suite} {title}"))
        return
    function = function_of(title, body, _asserted)
    table = function_of(title, statement[:-1], _asserted)
    own_skips = len(_SKIPS_ITSELF.findall(" ".join(flat(body)))) + (len(given) == 1)
    yield function._replace(
        **marks._replace(skips=marks.skips + own_skips)._asdict(),
        collected=True,
        rows=table.rows + function.rows,
        row_inputs=table.row_inputs + function.row_inputs,
    )


def _options(passed: list[Item]) -> set[str]:
    """The keys that are turned on in `{ skip: true }`."""
    pairs = [flat(each) for group in groups_in(passed[:1], "{") for each in arguments(group)]
    return {pair[0] for pair in pairs if pair and pair[-1] != "false"}


def _callback(given: list[list[Item]]) -> list[Item]:
    for passed in given[1:]:
        if "=>" in passed or "function" in passed:
            last = passed[-1]
            if isinstance(last, Group) and last.opener == "{":
                return last.items
            return passed[passed.index("=>") + 1 :] if "=>" in passed else []
    return []


def _asserted(statement: list[Item]) -> Asserted | None:
    statement = [item for item in statement if item not in ("await", "return")]
    names = [item for item in statement if isinstance(item, str) and item != "."]
    calls = groups_in(statement, "(")
    if not names or not calls or "=" in names:
        return None
    strong = not any(map(_WEAK_MATCHER.match, names))
    if names[0] == "expect":
        wanted = calls[-1].items if len(calls) > 1 else []
        is_vague = any(map(_WEAK_MATCHER.match, flat(wanted)[:3]))
        return compared(calls[0].items, wanted, " ".join(names), strong and not is_vague)
    if "assert" in names[:2] or (names[0] == "t" and names[-1] in ("is", "equal", "deepEqual")):
        first, second = argument(calls[0], 0), argument(calls[0], 1)
        if names[-1] in ("assert", "ok"):
            return Asserted(flat(first), strong=not _EQUALITY.isdisjoint(flat(first)))
        return compared(first, second, names[-1], strong)
    if HELPER_NAME.match(names[0]) or "should" in names:
        return Asserted(flat(statement), strong)
    return None
