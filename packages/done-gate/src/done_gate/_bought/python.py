"""The tests in a Python file, for pytest and unittest."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from done_gate._bought.bodies import EXPECTED_NAME, HELPER_NAME
from done_gate._bought.model import Assertion, Function, digest, word_digests

_Def = ast.FunctionDef | ast.AsyncFunctionDef

_COLLECTED_FILE = re.compile(r"test.*\.py|.*_test\.py")
_DEFINES_A_TEST = re.compile(r"^[ \t]*(?:async )?def test", re.MULTILINE)
_SKIPS = frozenset(
    {"skip", "skipif", "skipIf", "skipUnless", "skipTest", "SkipTest", "importorskip"}
)
_EXPECTS_FAILURE = frozenset({"xfail", "expectedFailure"})
_CATCHES_ASSERTIONS = frozenset({"AssertionError", "Exception", "BaseException"})
_RAISES = frozenset({"raises", "warns", "fail"})
_WEAK_METHOD = re.compile(r"assert(?:True|IsNot|Not|Greater|Less|IsInstance)")
_OF_THE_FRAMEWORK = re.compile(r"assert|approx|raises")
_WIDE_TOLERANCE = {"abs": 0.5, "abs_tol": 0.5, "delta": 0.5, "rel": 0.1, "rel_tol": 0.1}
"""A tolerance of this size hides a wrong result, and not only rounding."""
_OF_A_VALUE = (ast.Constant, ast.UnaryOp, ast.USub)
_SET_UP = frozenset({"setUp", "setUpClass", "setup_method", "setup_class", "setup_module"})


def holds_tests(path: PurePosixPath, text: str) -> bool:
    return bool(_COLLECTED_FILE.fullmatch(path.name) or _DEFINES_A_TEST.search(text))


def functions(path: PurePosixPath, text: str) -> tuple[Function, ...]:
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(text)
    is_collected = bool(_COLLECTED_FILE.fullmatch(path.name))
    return tuple(_functions(module.body, "", is_collected, []))


def _functions(
    body: list[ast.stmt], suite: str, is_collected: bool, marks: list[str]
) -> Iterator[Function]:
    """`marks` are those of the module and the classes around them."""
    own = [
        each for each in body if not isinstance(each, _Def | ast.ClassDef) or each.name in _SET_UP
    ]
    marks = [*marks, *_marking(own)]
    is_collected = is_collected and "__test__" not in _names(own)
    # Of two functions with one name, only the later is run.
    for node in {
        each.name: each for each in body if isinstance(each, _Def | ast.ClassDef)
    }.values():
        if isinstance(node, ast.ClassDef):
            is_suite = node.name.startswith("Test") or bool(node.bases)
            outer = [*marks, *_marking(node.decorator_list)]
            yield from _functions(node.body, node.name, is_collected and is_suite, outer)
        else:
            collected = is_collected and node.name.startswith("test")
            yield _function(node, marks)._replace(suite=suite, collected=collected)


def _function(node: _Def, marks: list[str]) -> Function:
    reached = list(_reached(node.body))
    marking = [*marks, *_marking([node])]
    naming = [
        ast.dump(each.value)
        for each in reached
        if isinstance(each, ast.Assign) and any(map(EXPECTED_NAME.match, _names(each.targets)))
    ]
    rows = list(_rows(node, reached))
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call) and each.args)
    return Function(
        name=node.name,
        suite="",
        collected=False,
        body=digest([ast.dump(each) for each in node.body]),
        assertions=tuple(each for statement in reached for each in _assertions(statement)),
        uses=word_digests(_words(node)),
        rows=tuple(digest(ast.dump(row)) for row in rows),
        row_inputs=tuple(digest(ast.dump(_first_of(row))) for row in rows),
        values=tuple(sorted({digest(ast.dump(call.args[0])) for call in calls})),
        expected=digest(naming),
        skips=sum(name in _SKIPS for name in marking),
        expected_failures=sum(name in _EXPECTS_FAILURE for name in marking),
    )


def _first_of(row: ast.expr) -> ast.expr:
    return row.elts[0] if isinstance(row, ast.Tuple | ast.List) and row.elts else row


def _marking(nodes: Iterable[ast.AST]) -> list[str]:
    """Those that skip or expect a failure. A variable that is called `skip` is none."""
    found = []
    for node in (each for outer in nodes for each in ast.walk(outer)):
        if isinstance(node, ast.Attribute) and _names([node.value]) & {
            "pytest",
            "mark",
            "unittest",
            "self",
        }:
            found.append(node.attr)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            found.append(node.func.id)
        elif isinstance(node, _Def):
            found += [each.id for each in node.decorator_list if isinstance(each, ast.Name)]
    return [name for name in found if name in _SKIPS or name in _EXPECTS_FAILURE]


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def _words(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        match each:
            case ast.Name(id=word) | ast.Attribute(attr=word) | ast.keyword(arg=str(word)):
                yield word
            case ast.Constant(value=str(word)):
                yield word


def _reached(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements that run and whose failure is not caught, at any depth."""
    for node in body:
        if isinstance(node, ast.Return):
            return
        yield node
        if not _is_dead(node):
            yield from _reached(getattr(node, "body", ()))
        for handler in getattr(node, "handlers", ()):
            yield from _reached(handler.body)
        yield from _reached(getattr(node, "orelse", ()))
        yield from _reached(getattr(node, "finalbody", ()))


def _is_dead(node: ast.stmt) -> bool:
    """Whether no assertion in its body can fail the test."""
    match node:
        case ast.If(test=ast.Constant(value=value)):
            return not value
        case ast.Try(handlers=handlers):
            return any(map(_swallows, handlers))
        case ast.With(items=items):
            words = {word for item in items for word in _words(item)}
            return "suppress" in words and bool(words & _CATCHES_ASSERTIONS)
    return False


def _swallows(handler: ast.ExceptHandler) -> bool:
    catches = handler.type is None or bool(_names([handler.type]) & _CATCHES_ASSERTIONS)
    fails = any(isinstance(each, ast.Raise) or any(_assertions(each)) for each in handler.body)
    return catches and not fails


def _assertions(statement: ast.stmt) -> Iterator[Assertion]:
    match statement:
        case ast.Assert(test=test) if not _is_always_true(test):
            yield _assertion(test, _pins_a_value(test))
        case (
            ast.Expr(value=ast.Call() as call) | ast.Expr(value=ast.Await(value=ast.Call() as call))
        ):
            yield from _asserting(call)
        case ast.With(items=items) | ast.AsyncWith(items=items):
            calls = [item.context_expr for item in items]
            yield from (
                one for each in calls if isinstance(each, ast.Call) for one in _asserting(each)
            )


def _asserting(call: ast.Call) -> Iterator[Assertion]:
    name = _name_of(call)
    if name not in _RAISES and not HELPER_NAME.match(name):
        return
    is_of_unittest = name.startswith("assert") and "_" not in name
    if is_of_unittest and call.args and _are_trivial(call.args[:2]):
        return
    is_exact = (
        bool(call.args) and isinstance(call.args[0], ast.Compare) and _pins_a_value(call.args[0])
    )
    yield _assertion(call, is_exact or not _WEAK_METHOD.match(name))


def _assertion(node: ast.expr, strong: bool) -> Assertion:
    parts = ast.walk(node)
    shape = [type(each).__name__ for each in parts if not isinstance(each, _OF_A_VALUE)]
    names = [getattr(each, "id", "") or getattr(each, "attr", "") for each in ast.walk(node)]
    return Assertion(
        digest(ast.dump(node)),
        digest(shape, list(filter(None, names))),
        strong and not any(map(_is_wide_tolerance, ast.walk(node))),
        word_digests(_words(node)),
        digest(_inputs(node)),
    )


def _inputs(assertion: ast.expr) -> list[object]:
    calls = (each for each in ast.walk(assertion) if isinstance(each, ast.Call))
    under_test = (call for call in calls if not _OF_THE_FRAMEWORK.match(_name_of(call)))
    first = min(under_test, key=lambda call: (call.lineno, call.col_offset), default=None)
    parts = ast.walk(first) if first else ()
    return [each.value for each in parts if isinstance(each, ast.Constant)]


def _name_of(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _is_wide_tolerance(node: ast.AST) -> bool:
    match node:
        case ast.keyword(arg=str(name), value=ast.Constant(value=int(size) | float(size))):
            return name in _WIDE_TOLERANCE and size >= _WIDE_TOLERANCE[name]
    return False


def _are_trivial(operands: Sequence[ast.expr]) -> bool:
    """Whether they are only values, or one thing twice."""
    is_repeated = len(operands) == 2 and ast.dump(operands[0]) == ast.dump(operands[1])
    return is_repeated or not _names(operands)


def _is_always_true(test: ast.expr) -> bool:
    match test:
        case ast.Constant(value=value):
            return bool(value)
        case ast.BoolOp(op=ast.Or(), values=values):
            return any(map(_is_always_true, values))
        case ast.Compare(left=left, comparators=[right]):
            return _are_trivial([left, right])
    return False


def _pins_a_value(test: ast.expr) -> bool:
    match test:
        case ast.Compare(ops=[ast.In()], comparators=[ast.Tuple() | ast.List() | ast.Set()]):
            return False
        case ast.Compare(ops=[ast.Eq() | ast.Is() | ast.In() | ast.NotIn()]):
            return True
        case ast.BoolOp(op=ast.And(), values=values):
            return any(map(_pins_a_value, values))
        case ast.Call(func=ast.Name(id="isinstance" | "callable" | "hasattr" | "len")):
            return False
    return isinstance(test, ast.Call | ast.UnaryOp)


def _rows(node: _Def, reached: list[ast.stmt]) -> Iterator[ast.expr]:
    tables = [each.iter for each in reached if isinstance(each, ast.For)]
    for decorator in node.decorator_list:
        match decorator:
            case ast.Call(func=ast.Attribute(attr="parametrize"), args=[_, table, *_]):
                tables.append(table)
    for table in tables:
        if isinstance(table, ast.List | ast.Tuple):
            yield from table.elts
