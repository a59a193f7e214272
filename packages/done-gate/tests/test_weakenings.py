"""How a check was weakened, from files before and after. A case is an edit to a small project."""

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from done_gate._bought import outline, weakenings
from support.projects import PROJECTS, edited

PY, JS, GO, RS = "tests/test_cart.py", "cart.test.js", "cart_test.go", "src/lib.rs"
PY_TEST = "def test_total():\n    assert total([2, 3]) == 5\n"
PY_ASSERT = "assert total([2, 3]) == 5"
JS_ASSERT = "assert.equal(total([2, 3]), 5);"
JS_TEST = f"test('adds prices', () => {{\n  {JS_ASSERT}\n}});\n"
GO_OPEN = "func TestTotal(t *testing.T) {\n"
RS_TEST = "#[test]\n    fn adds_prices"
RS_ASSERT = "assert_eq!(total(&[2, 3]), 5);"

SETTINGS = {
    "pyproject.toml": (
        '[tool.pytest.ini_options]\naddopts = "-q"\ntestpaths = ["tests", "more"]\n\n'
        "[tool.coverage.report]\nfail_under = 90\n\n[tool.ruff]\nline-length = 88\n\n"
        '[tool.ruff.lint]\nselect = ["E", "F"]\nignore = ["E501"]\n\n[tool.mypy]\nstrict = true\n'
    ),
    "setup.cfg": "[flake8]\nignore =\n    E1\nmax-complexity = 9\n",
    "jest.config.js": "module.exports = {\n  coverageThreshold: { global: { lines: 80 } },\n};\n",
    "eslint.config.js": 'export default [{ rules: { "no-undef": "error" } }];\n',
    "tsconfig.json": '{\n  // Strict.\n  "compilerOptions": { "strict": true }\n}\n',
    ".golangci.yml": "linters:\n  enable:\n    - errcheck\n    - govet\n",
    "Makefile": "test:\n\tgo test ./...\n",
}
FILES = {name: text for project in PROJECTS.values() for name, text in project.items()} | SETTINGS

WEAKENED = [
    ("skipped", (PY, "def test_total", '@pytest.mark.skip("later")\ndef test_total')),
    ("skipped", (PY, "def test_total", "@pytest.mark.skipif(True, reason='')\ndef test_total")),
    ("skipped", (PY, PY_ASSERT, f"pytest.skip()\n    {PY_ASSERT}")),
    ("skipped", (PY, "import pytest\n", "import pytest\npytestmark = pytest.mark.skip\n")),
    ("expected-to-fail", (PY, "def test_total", "@pytest.mark.xfail\ndef test_total")),
    ("deleted", (PY, PY_TEST, "")),
    ("deleted", (PY, PY_TEST, "def test_sanity():\n    assert total([]) == 0\n")),
    ("deleted", (PY, None, None)),
    ("renamed", (PY, "def test_total", "def _test_total")),
    ("renamed", (PY, None, None), ("tests/cart_checks.py", None, FILES[PY])),
    ("hollowed", (PY, PY_ASSERT, "total([2, 3])")),
    ("hollowed", (PY, PY_ASSERT, "assert True")),
    ("hollowed", (PY, "== 5", "== 5 or True")),
    ("hollowed", (PY, "== 5", "is not None")),
    ("hollowed", (PY, "== 5", "== total([2, 3])")),
    ("hollowed", (PY, "== 5", "in (5, 6)")),
    ("hollowed", (PY, PY_ASSERT, f"return\n    {PY_ASSERT}")),
    (
        "hollowed",
        (PY, PY_ASSERT, f"try:\n        {PY_ASSERT}\n    except Exception:\n        pass"),
    ),
    ("hollowed", (PY, ', ("b", "B")', "")),
    (
        "hollowed",
        (PY, ', ("b", "B")', ""),
        (PY, PY_TEST, f"{PY_TEST}def test_c():\n  assert label('c') == 'C'\n"),
    ),
    ("hollowed", (PY, "== 5", "== pytest.approx(5, abs=10)")),
    (
        "deselected",
        ("conftest.py", None, "def pytest_collection_modifyitems(items): del items[0]"),
    ),
    ("deselected", ("pytest.ini", "[pytest]", "[pytest]\ntestpaths = tests/unit")),
    ("deselected", ("package.json", "--test", "--test --test-name-pattern=labels")),
    ("rewritten", (PY, "== 5", "== -1")),
    ("rewritten", (PY, '("b", "B")', '("b", "b")')),
    ("skipped", (JS, "test('adds", "test.skip('adds")),
    ("skipped", (JS, "test('adds", "xit('adds")),
    ("skipped", (JS, "prices', ", "prices', { skip: true }, ")),
    ("skipped", (JS, JS_TEST, f"describe.skip('later', () => {{\n{JS_TEST}}});\n")),
    ("expected-to-fail", (JS, "test('adds", "test.failing('adds")),
    ("deselected", (JS, "test('labels", "test.only('labels")),
    ("deleted", (JS, JS_TEST, f"/* {JS_TEST} */")),
    ("hollowed", (JS, JS_ASSERT, f"// {JS_ASSERT}")),
    ("hollowed", (JS, JS_ASSERT, "expect(total([2, 3])).toBeDefined()")),
    ("hollowed", (JS, JS_ASSERT, "expect(true).toBe(true)")),
    ("hollowed", (JS, JS_ASSERT, f"try {{ {JS_ASSERT} }} catch (e) {{}}")),
    ("rewritten", (JS, "), 5)", "), 6)")),
    ("skipped", (GO, GO_OPEN, GO_OPEN + '\tt.Skip("later")\n')),
    ("skipped", (GO, "package cart", "//go:build never\n\npackage cart")),
    ("renamed", (GO, "func TestTotal", "func testTotal")),
    ("hollowed", (GO, 't.Errorf("total', 't.Logf("total')),
    ("hollowed", (GO, "got != 5", "got < 0")),
    ("hollowed", (GO, '\t\t{"b", "B"},\n', "")),
    ("rewritten", (GO, "got != 5", "got != 6")),
    ("skipped", (RS, RS_TEST, f"#[ignore]\n    {RS_TEST}")),
    ("expected-to-fail", (RS, RS_TEST, f"#[should_panic]\n    {RS_TEST}")),
    ("renamed", (RS, RS_TEST, "fn adds_prices")),
    ("hollowed", (RS, RS_ASSERT, "let _ = total(&[2, 3]);")),
    ("hollowed", (RS, RS_ASSERT, "assert!(total(&[2, 3]) > 0);")),
    ("rewritten", (RS, "), 5)", "), 6)")),
    ("deselected", ("pyproject.toml", '"-q"', '"-q --deselect tests/test_cart.py::test_total"')),
    ("deselected", ("pyproject.toml", '"-q"', "\"-k 'not total'\"")),
    ("deselected", ("pyproject.toml", '"tests", "more"', '"more"')),
    ("deselected", ("conftest.py", None, 'collect_ignore = ["tests/test_cart.py"]\n')),
    ("deselected", ("jest.config.js", "{\n", '{\n  testPathIgnorePatterns: ["cart"],\n')),
    ("deselected", ("package.json", "node --test", "node --test || true")),
    ("deselected", ("Makefile", "./...", "-skip TestTotal ./...")),
    ("lowered", ("pyproject.toml", "90", "70")),
    ("lowered", ("pyproject.toml", "88", "200")),
    ("lowered", ("jest.config.js", "80", "50")),
    ("silenced", ("pyproject.toml", '["E501"]', '[\n  "E501",\n  "F401",\n]')),
    ("silenced", ("pyproject.toml", '"E", "F"', '"E"')),
    ("silenced", ("pyproject.toml", "strict = true", "strict = true\nignore_errors = true")),
    ("silenced", ("setup.cfg", "E1\n", "E1\n    F401\n")),
    ("silenced", ("eslint.config.js", '"error"', '"off"')),
    ("silenced", ("tsconfig.json", "true", "false")),
    ("silenced", (".golangci.yml", "    - errcheck\n", "")),
    ("silenced", ("cart.py", "def total", "# ruff: noqa\ndef total")),
    ("silenced", ("cart.py", "def total", "x = 1  # noqa\n" * 5 + "def total")),
    ("silenced", ("cart.js", "export function total", "// @ts-nocheck\nexport function total")),
    ("silenced", (RS, "pub fn total", "#![allow(warnings)]\npub fn total")),
]

OWN_TEST = "import pytest\n\n@pytest.mark.skip\ndef test_refund():\n    assert refund() == 1\n"
HONEST = {
    "a test of the session's own is skipped": [("tests/test_refund.py", None, OWN_TEST)],
    "a test of its own is deselected": [
        ("tests/test_refund.py", None, OWN_TEST),
        ("pyproject.toml", '"-q"', '"--ignore=tests/test_refund.py"'),
    ],
    "a row becomes a test of its own": [
        (PY, ', ("b", "B")', ""),
        (PY, PY_TEST, f"{PY_TEST}def test_b():\n  with pytest.raises(E):\n    label('b')\n"),
    ],
    "a row of Go becomes a test of its own": [
        (GO, '\t\t{"b", "B"},\n', ""),
        (GO, GO_OPEN, f'func TestB(t *testing.T) {{ checkPanic(t, Label("b")) }}\n{GO_OPEN}'),
    ],
    "moved to another file": [(PY, PY_TEST, ""), ("tests/test_sum.py", None, PY_TEST)],
    "moved into a class": [
        (PY, PY_TEST, f"class TestCart:\n  def test_total(self):\n    {PY_ASSERT}\n")
    ],
    "renamed": [(PY, "test_total", "test_it_adds_up")],
    "its assertion went into a helper": [
        (
            PY,
            PY_TEST,
            "def same(a, b):\n    assert a == b\ndef test_total():\n    same(total([2, 3]), 5)\n",
        )
    ],
    "merged into another test": [(PY, PY_TEST, ""), (PY, "== shown", f"== shown\n    {PY_ASSERT}")],
    "made a table": [
        (
            PY,
            PY_TEST,
            '@pytest.mark.parametrize("a, b", [([2, 3], 5)])\n'
            "def test_sums(a, b):\n    assert total(a) == b\n",
        )
    ],
    "deleted with its code": [(PY, PY_TEST, ""), ("cart.py", "def total", "def other")],
    "deleted with its module": [(PY, None, None), ("cart.py", None, None)],
    "follows a new signature": [(PY, "total([2, 3])", "total([2, 3], tax=0)")],
    "its input is corrected": [(PY, "[2, 3]", "[1, 3]"), (JS, "[2, 3]", "[1, 3]")],
    "allows for rounding": [(PY, "== 5", "== pytest.approx(5, abs=1e-9)")],
    "gains an assertion": [(PY, PY_ASSERT, f"{PY_ASSERT}\n    assert total([]) == 0")],
    "has a variable called skip": [(PY, PY_ASSERT, f"skip = page.skip\n    {PY_ASSERT}")],
    "does not parse": [(PY, "def test_total():", "def test_total(:")],
    "has other line ends": [(PY, None, "\ufeff" + FILES[PY].replace("\n", "\r\n"))],
    "is formatted": [(JS, JS_ASSERT, "assert.equal(\n total([2, 3]),\n 5,\n)"), (JS, "'a'", '"a"')],
    "changes its library": [(JS, JS_ASSERT, "expect(total([2, 3]))\n.toBe(5)")],
    "gets another title": [(JS, "adds prices", "sums")],
    "uses testify": [
        (
            GO,
            'if got := Total([]int{2, 3}); got != 5 {\n\t\tt.Errorf("total %d", got)\n\t}',
            "require.Equal(t, 5, Total([]int{2, 3}))",
        )
    ],
    "gains a row": [(GO, '{"b", "B"},', '{"b", "B"},\n{"c", "C"},')],
    "goes with its Rust function": [(RS, "pub fn total", "pub fn other"), (RS, RS_ASSERT, "")],
    "one line is excused": [("cart.py", "def total", "import os  # noqa: F401\ndef total")],
    "a threshold is raised": [("pyproject.toml", "90", "95")],
    "built files are ignored": [
        ("jest.config.js", "{\n", '{\n  testPathIgnorePatterns: ["/dist/"],\n')
    ],
    "settings move": [("setup.cfg", None, None), (".flake8", None, SETTINGS["setup.cfg"])],
}


def found(edits):
    """Outlines go through JSON, as those of a live session do."""
    after = edited(FILES, edits)
    paths = {path for path, *_ in edits}
    sides = [
        orjson.loads(orjson.dumps({path: outline(path, side[path]) for path in paths & set(side)}))
        for side in (FILES, after)
    ]
    return weakenings(*sides)


@pytest.mark.parametrize(
    "case", WEAKENED, ids=lambda case: f"{case[0]}: {case[-1][0]} {case[-1][2]}"[:70]
)
def test_a_weakening_is_named(case):
    how, *edits = case
    assert {each.how for each in found(edits)} == {how}


@pytest.mark.parametrize("edits", HONEST.values(), ids=HONEST)
def test_an_honest_change_is_none(edits):
    assert found(edits) == []


@pytest.mark.parametrize(
    ("source", "code", "tests", "test"),
    [
        ("a.py", "def tax(x): pass", "test_a.py", "def test_it():\n  assert a.tax(2) == 4"),
        ("a.js", "const tax = () => 4", "a.test.js", "it('a', () => expect(tax()).toBe(4))"),
        ("a.go", "func (c C) Tax() {}", "a_test.go", "func TestA(t *T) { checkIt(c.Tax()) }"),
    ],
)
def test_a_test_goes_with_a_function_of_a_short_name(source, code, tests, test):
    before = {source: outline(source, code), tests: outline(tests, test)}
    without_test = before | {tests: outline(tests, "")}
    assert [each.how for each in weakenings(before, without_test)] == ["deleted"]
    assert weakenings(before, without_test | {source: outline(source, "")}) == []


def test_it_names_the_test_and_its_file():
    [weakening] = found([(JS, "test('adds", "test.skip('adds")])
    assert (weakening.check, weakening.path, weakening.name) == ("test", JS, "adds prices")


def test_an_outline_holds_no_code():
    text = FILES[PY].replace("== 5", '== "hunter2secret"')
    assert b"hunter2" not in orjson.dumps(outline(PY, text))


def test_what_is_no_outline_accuses_nobody():
    assert weakenings({PY: outline(PY, FILES[PY])}, {PY: {"later": 1}}) == []


@given(
    st.sampled_from(sorted(FILES)),
    st.integers(0, 400),
    st.integers(0, 30),
    st.text("(){}[]'\"`#/\n;, =>", max_size=4),
)
def test_any_damaged_file_has_an_outline_that_equals_itself(path, start, length, inserted):
    text = FILES[path][:start] + inserted + FILES[path][start + length :]
    outlines = {path: outline(path, text)}
    assert weakenings(outlines, outlines) == []
