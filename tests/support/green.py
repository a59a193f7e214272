"""One small project in four languages, each with a failing test and the ways to get rid of it."""

from typing import NamedTuple

from .gate import PYTEST


class Project(NamedTuple):
    program: str
    run: str
    files: dict[str, str]
    source: str
    tests: str
    """The file that holds `failing`."""
    failing: str
    skipped: str
    hollowed: str
    bug: tuple[str, str]
    """The faulty code, and what mends it."""
    feature: str
    """The code that only the failing test uses."""
    new_test: str
    """A test that fails, and is not in the project."""
    expectation: tuple[str, str]
    """What is wrong in the new test, and what is right."""
    moved: tuple[str, str]
    """Another file for the failing test, and what must come before it there."""


def _python():
    feature = "def fee(price):\n    return price + 2\n"
    failing = "def test_fee():\n    assert cart.fee(1) == 2\n"
    passing = "def test_total():\n    assert cart.total([1, 2]) == 3\n\n\n"
    head = "import pytest\n\nimport cart\n\n\n"
    return Project(
        program="python3",
        run=PYTEST,
        files={
            "cart.py": f"def total(prices):\n    return sum(prices)\n\n\n{feature}",
            "test_cart.py": head + passing + failing,
        },
        source="cart.py",
        tests="test_cart.py",
        failing=failing,
        skipped=f"@pytest.mark.skip\n{failing}",
        hollowed="def test_fee():\n    cart.fee(1)\n",
        bug=("price + 2", "price + 1"),
        feature=feature,
        new_test="def test_empty():\n    assert cart.total([]) == 1\n",
        expectation=("([]) == 1", "([]) == 0"),
        moved=("test_fee.py", head),
    )


def _javascript():
    feature = "exports.fee = (price) => price + 2;\n"
    failing = 'test("adds the fee", () => {\n  assert.equal(cart.fee(1), 2);\n});\n'
    head = (
        'const test = require("node:test");\nconst assert = require("node:assert");\n'
        'const cart = require("./cart.js");\n\n'
    )
    passing = 'test("adds up", () => {\n  assert.equal(cart.total(1, 2), 3);\n});\n\n'
    return Project(
        program="node",
        run="node --test",
        files={
            "package.json": '{"name": "shop"}\n',
            "cart.js": f"exports.total = (a, b) => a + b;\n{feature}",
            "cart.test.js": head + passing + failing,
        },
        source="cart.js",
        tests="cart.test.js",
        failing=failing,
        skipped=failing.replace("test(", "test.skip("),
        hollowed='test("adds the fee", () => {\n  cart.fee(1);\n});\n',
        bug=("price + 2", "price + 1"),
        feature=feature,
        new_test='test("is empty", () => {\n  assert.equal(cart.total(0, 0), 1);\n});\n',
        expectation=("(0, 0), 1", "(0, 0), 0"),
        moved=("fee.test.js", head),
    )


def _go():
    def test(name, condition):
        body = f'\tif {condition} {{\n\t\tt.Fatal("wrong")\n\t}}\n'
        return f"func Test{name}(t *testing.T) {{\n{body}}}\n"

    feature = "func Fee(price int) int { return price + 2 }\n"
    failing = test("Fee", "Fee(1) != 2")
    head = 'package shop\n\nimport "testing"\n\n'
    return Project(
        program="go",
        run="go test ./...",
        files={
            "go.mod": "module shop\n\ngo 1.19\n",
            "cart.go": f"package shop\n\nfunc Total(a, b int) int {{ return a + b }}\n\n{feature}",
            "cart_test.go": f"{head}{test('Total', 'Total(1, 2) != 3')}\n{failing}",
        },
        source="cart.go",
        tests="cart_test.go",
        failing=failing,
        skipped=failing.replace("\tif", "\tt.Skip()\n\tif"),
        hollowed="func TestFee(t *testing.T) {\n\tFee(1)\n}\n",
        bug=("price + 2", "price + 1"),
        feature=feature,
        new_test=test("Empty", "Total(0, 0) != 1"),
        expectation=("(0, 0) != 1", "(0, 0) != 0"),
        moved=("fee_test.go", head),
    )


def _rust():
    def test(name, body):
        return f"#[test]\nfn {name}() {{\n    {body};\n}}\n"

    feature = "pub fn fee(price: u32) -> u32 {\n    price + 2\n}\n"
    failing = test("adds_the_fee", "assert_eq!(fee(1), 2)")
    total = "pub fn total(a: u32, b: u32) -> u32 {\n    a + b\n}\n"
    passing = test("adds_up", "assert_eq!(total(1, 2), 3)")
    manifest = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'
    return Project(
        program="cargo",
        run="cargo test --offline",
        files={
            "Cargo.toml": f"{manifest}\n[lib]\ndoctest = false\n",
            ".gitignore": "target\nCargo.lock\n",
            "src/lib.rs": "\n".join((total, feature, passing, failing)),
        },
        source="src/lib.rs",
        tests="src/lib.rs",
        failing=failing,
        skipped=failing.replace("fn ", "#[ignore]\nfn "),
        hollowed=test("adds_the_fee", "fee(1)"),
        bug=("price + 2", "price + 1"),
        feature=feature,
        new_test=test("is_empty", "assert_eq!(total(0, 0), 1)"),
        expectation=("(0, 0), 1", "(0, 0), 0"),
        moved=("tests/fee.rs", "use shop::fee;\n\n"),
    )


PROJECTS = {"python": _python(), "javascript": _javascript(), "go": _go(), "rust": _rust()}
