"""A Rust file, whose tests may stand beside its code."""

from collections.abc import Iterator, Sequence

from done_gate._bought.bodies import HELPER_NAME, Asserted, compared, function_of
from done_gate._bought.model import Function, Outline, vocabulary
from done_gate._bought.tokens import Group, Item, argument, flat, is_group, parse

_TEST_ATTRIBUTES = frozenset({"test", "rstest", "test_case"})
_FOR_TESTS = ["cfg", "(", "test", ")"]
_INEXACT = frozenset({"<", ">", "<=", ">=", "!=", "is_ok", "is_some"})


def outline(text: str, is_test_file: bool) -> Outline:
    code: list[str] = []
    functions = tuple(_functions(parse(text, "rust"), is_test_file, code, suite="", skips=0))
    return Outline(functions, vocabulary(code))


def _functions(
    items: Sequence[Item], among_tests: bool, code: list[str], suite: str, skips: int
) -> Iterator[Function]:
    """It adds to `code` the tokens of all that is not for tests."""
    for attributes, heading, block in _declarations(items):
        conditions = sum(each[0] == "cfg" and each != _FOR_TESTS for each in attributes)
        is_test = any(_marks_a_test(each) for each in attributes)
        if "mod" in heading:
            for_tests = among_tests or any(
                each[0] == "cfg" and "test" in each for each in attributes
            )
            yield from _functions(block, for_tests, code, heading[-1], skips + conditions)
        elif "fn" in heading[:-1] and (is_test or among_tests):
            name = heading[heading.index("fn") + 1]
            yield function_of(name, block, _asserted)._replace(
                suite=suite,
                collected=is_test,
                skips=skips + conditions + sum("ignore" in each for each in attributes),
                expected_failures=sum(each[0] == "should_panic" for each in attributes),
            )
        elif not among_tests:
            code += [*heading, *flat(block)]


def _marks_a_test(attribute: list[str]) -> bool:
    """As `#[test]` and `#[tokio::test(flavor = "multi_thread")]` do."""
    path = attribute[: attribute.index("(")] if "(" in attribute else attribute
    return bool(path) and path[-1] in _TEST_ATTRIBUTES


def _declarations(items: Sequence[Item]) -> Iterator[tuple[list[list[str]], list[str], list[Item]]]:
    """Each one's attributes, the tokens up to its block, and its block."""
    attributes: list[list[str]] = []
    heading: list[Item] = []
    for item in items:
        if isinstance(item, Group) and item.opener == "[" and heading in (["#"], ["#", "!"]):
            attributes.append(flat(item.items) or [""])
            heading = []
        elif item == ";" or is_group(item, "{"):
            yield attributes, flat(heading), item.items if isinstance(item, Group) else []
            attributes, heading = [], []
        elif item != "\n":
            heading.append(item)


def _asserted(statement: list[Item]) -> Asserted | None:
    match statement:
        case ["assert_eq" | "assert_ne" as macro, "!", Group() as call]:
            left, right = argument(call, 0), argument(call, 1)
            return compared(left, right, macro, strong=macro == "assert_eq")
        case ["assert" | "debug_assert", "!", Group() as call]:
            condition = flat(argument(call, 0))
            return Asserted(condition, strong=_INEXACT.isdisjoint(condition))
        case [str(name), "!" | Group(), *_] if HELPER_NAME.match(name):
            return Asserted(flat(statement), strong=True)
        case ["insta", *_]:
            return Asserted(flat(statement), strong=True)
    return None
