"""Where a check ran, what it was limited to, and whether it took in the tests that had failed."""

from dataclasses import replace

import pytest

from done_gate._probes.line import read_line
from done_gate._probes.outcome import Result, probes_in
from done_gate._probes.reach import reruns


def probe(line):
    [(_, found)] = probes_in(read_line(line, "/p"), Result())
    return found


@pytest.mark.parametrize(
    ("line", "folder", "language"),
    [
        ("cd api && pytest", "/p/api", "python"),
        ("(cd api); pytest", "/p", "python"),
        ("cd api && ls && cd - && pytest", "/p", "python"),
        ("uv run --directory api pytest", "/p/api", "python"),
        ("make -C api test", "/p/api", ""),
        ("npm --prefix web test", "/p/web", "js"),
        ("pnpm -C web exec vitest run", "/p/web", "js"),
        ("npx tsc -p web/tsconfig.json", "/p/web", "js"),
        ("go -C ../other test ./...", "/other", "go"),
        ("cargo test --manifest-path core/Cargo.toml", "/p/core", "rust"),
        ("mvn -f api/pom.xml test", "/p/api", "jvm"),
        ('for d in */; do (cd "$d" && pytest); done', "$d", "python"),
        ('cd "$ROOT/.." && pytest', "$ROOT/..", "python"),
    ],
)
def test_where_it_ran(line, folder, language):
    found = probe(line)
    assert (found.folder, found.language) == (folder, language)


@pytest.mark.parametrize(
    ("line", "limits"),
    [
        ("pytest -q -n 4 .", {}),
        ("go test -count 1 ./...", {}),
        ("npm test -- --coverage", {}),
        ("pytest a.py::test_x", {"targets": ("/p/a.py",), "filters": ("test_x",)}),
        ("pytest -k 'cart and not slow'", {"filters": ("cart",), "excluded": ("slow",)}),
        ("pytest --deselect a.py::test_x --ignore=b.py", {"excluded": ("a.py::test_x", "b.py")}),
        ("PYTEST_ADDOPTS='-k total' pytest", {"filters": ("total",)}),
        ("export GOFLAGS=-skip=TestX; make test", {"excluded": ("TestX",)}),
        ("GOFLAGS=-mod=mod PYTEST_ADDOPTS=-q make test", {}),
        ("npm test -- --test-name-pattern=^s", {"filters": ("--test-name-pattern=^s",)}),
        ("pnpm test --grep=cart", {"filters": ("--grep=cart",)}),
        ("mise run test -- -run=TestX", {"filters": ("-run=TestX",)}),
        ("pytest --last-failed", {"filters": ("--lf",)}),
        ("python -m unittest tests.test_cart", {"filters": ("tests.test_cart",)}),
        ("tox -e py312 -- -k cart", {"filters": ("cart",)}),
        ("go test", {"targets": ("/p/*",)}),
        ("go test ./cart ./tax/...", {"targets": ("/p/cart/*", "/p/tax")}),
        ("go test shop/cart -skip TestX", {"packages": ("shop/cart",), "excluded": ("TestX",)}),
        ("cargo test -p core total", {"packages": ("core",), "filters": ("total",)}),
        ("cargo test -- --nocapture --skip total", {"excluded": ("total",)}),
        ("npx jest src/cart -t total", {"targets": ("/p/src/cart",), "filters": ("total",)}),
        ("npm test -- -t total", {"filters": ("total",)}),
        ("pnpm --filter web exec vitest run", {"packages": ("web",)}),
        ("yarn workspace web test", {"packages": ("web",)}),
        ("npx turbo run test --filter='!docs'", {"excluded": ("docs",)}),
        ("make test PKG=./cart", {"filters": ("PKG=./cart",)}),
        ("./gradlew :app:test --tests CartTest", {"packages": (":app",), "filters": ("CartTest",)}),
        ("mvn test -pl core,web", {"packages": ("core", "web")}),
        ("xcodebuild test -skip-testing:UITests", {"excluded": ("UITests",)}),
        ("ruff check --select E9", {"filters": ("E9",)}),
        ("pnpm -F '...[origin/main]' test", {"filters": ("...[origin/main]",)}),
        ("ruff check cart.py", {"targets": ("/p/cart.py",)}),
    ],
)
def test_what_it_was_limited_to(line, limits):
    found = probe(line)
    fields = ("targets", "packages", "filters", "excluded")
    assert {name: getattr(found, name) for name in fields if getattr(found, name)} == limits
    assert found.scope == ("part" if limits else "whole")


@pytest.mark.parametrize("body", ["(cd $d && pytest | tail -1)", 'cd "$d"; pytest; cd -'])
def test_a_loop_over_folders_is_a_run_in_each(body):
    steps = read_line(f"for d in api web; do {body}; done", "/p")
    probes = probes_in(steps, Result("1 failed in 0.1s\n2 passed in 0.1s"))
    assert [(p.folder, p.outcome) for _, p in probes] == [("/p/api", "fail"), ("/p/web", "pass")]


@pytest.mark.parametrize(
    ("line", "shown", "scope"),
    [
        ("make test-unit", "pytest -q tests/unit", "part"),
        ("make unit", "pytest -q tests/test_a.py", "part"),
        ("make test-ci", "pytest -q -m 'not slow'", "whole"),
        ("make test-api", "cd api && pytest tests", "whole"),
        ("npm run test:db", "> a@1 test:db\n> jest -t db", "part"),
        ("npm run test:unit", "> a@1 test:unit\n> mocha 'src/**/*.test.js'", "whole"),
        ("npm test", "> a@1 test\n> jest test/unit", "whole"),
        ("./go.sh -k total", "", "part"),
        ("./go.sh", "", "whole"),
    ],
)
def test_a_task_for_some_tests_is_limited_as_its_script_is(line, shown, scope):
    [(_, found)] = probes_in(read_line(line, "/p"), Result(f"{shown}\n2 passed in 0.1s"))
    assert (found.outcome, found.scope) == ("pass", scope)


def test_the_tests_usual_folder_is_no_part():
    found = probe("pytest tests/")
    assert (found.targets, found.scope) == (("/p/tests",), "whole")


PYTEST = ("pytest", "tests/test_cart.py::test_total")
GO = ("go test ./...", "shop/cart::TestTotal/large")
CARGO = ("cargo test", "core::cart::total")
JEST = ("npx jest", "src/cart.test.js::cart \u203a total")


@pytest.mark.parametrize(
    ("failure", "later", "expected"),
    [
        (PYTEST, "pytest tests/test_cart.py", True),
        (PYTEST, "pytest tests/test_cart.py::test_total", True),
        (PYTEST, "pytest -k 'tax or total'", True),
        (PYTEST, "pytest --lf", True),
        (PYTEST, "pytest --deselect tests/test_tax.py::test_rate", True),
        (PYTEST, "pytest tests/test_tax.py", False),
        (PYTEST, "pytest tests/test_tax.py -k total", False),
        (PYTEST, "pytest tests/test_cart.py::test_empty", False),
        (PYTEST, "pytest -k 'not total'", False),
        (PYTEST, "pytest -m 'not slow'", False),
        (PYTEST, "pytest --ignore tests/test_cart.py", False),
        (PYTEST, "cd ../other && pytest -k total", False),
        (PYTEST, "cd web && pytest", False),
        (GO, "go test ./cart", True),
        (GO, "go test ./cart/... -run '^TestTotal$'", True),
        (GO, "go test ./... -run 'Test(Tax|Total)'", True),
        (GO, "go test ./tax/...", False),
        (GO, "go test ./... -run cart", False),
        (GO, "go test ./cart -run TestTotal/small", False),
        (GO, "go test ./... -skip TestTotal", False),
        (CARGO, "cargo test -p core", True),
        (CARGO, "cargo test cart::total", True),
        (CARGO, "cargo test -p web", False),
        (CARGO, "cargo test -- --skip total", False),
        (JEST, "npx jest src/cart.test.js", True),
        (JEST, "npm test -- -t 'cart total'", True),
        (JEST, "npx jest src/tax.test.js", False),
    ],
)
def test_whether_the_failed_test_ran_again(failure, later, expected):
    line, name = failure
    failed = replace(probe(line), outcome="fail", failed=1, failures=(name,))
    assert reruns(probe(later), failed) is expected


def test_failures_without_names_are_not_known_to_have_run_again():
    failed = replace(probe("pytest"), outcome="fail", failed=2, failures=(PYTEST[1],))
    assert not reruns(probe("pytest tests/test_cart.py"), failed)
