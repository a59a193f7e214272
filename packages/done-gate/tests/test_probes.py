"""Finding checks in command lines, and telling whose outcome is whose."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from done_gate._probes.line import only_looks, read_line
from done_gate._probes.outcome import Result, probes_in

CHECKS = """
test | uv run --with x pytest -q -n 4
test | PYTHONPATH=src timeout 60 .venv/bin/python3.12 -m pytest tests/
test | poetry run coverage run -m pytest
test | python manage.py test
test | python -m unittest discover -s tests
test | cd web && npx vitest run --reporter verbose
test | pnpm vitest run
test | yarn jest --ci
test | bunx playwright test
test | bun run test
test | npm t
test | npm run test:unit
test | pnpm -r test
test | pnpm -C web test
test | npx turbo run test
test | npx nx run-many -t test
test | bundle exec rspec
test | php vendor/bin/phpunit
test:part | ./gradlew clean :app:testDebugUnitTest
test | ./mvnw -q clean verify
test | dotnet test App.sln
test | swift test
test | go test -race -count 1 -timeout 5m ./...
test | cargo +nightly test --workspace --features full
test | cargo nextest run
test | make -j8 -C build test
test | just check
test | mise run test:ci
test | mise exec -- go test ./...
test | docker compose run --rm app pytest
test | bash -c 'cd a && npm test'
test | ./scripts/run-tests.sh
test | ./scripts/test
test | bash test.sh
test | hatch test
test | done-gate probe --kind test -- ./odd
test:part | pytest tests/test_cart.py
test:part | pytest -k total
test:part | go test ./internal/cart/
test:part | go test -run=TestTotal ./...
test:part | cargo test -p cart
test:part | cargo test total
test:part | npm test -- cart
test:part | pnpm --filter web test
test:part | mvn test -Dtest=CartTest
test:part | mix test --failed
test:part | pytest --testmon
test:part | npx jest --changedSince=main
test:part | npx playwright test --shard 1/3
test:part | ctest --rerun-failed
test:part | go test -short ./...
test:part | npm run test:smoke
test:part | make test-fast
test:part | git ls-files 'tests/*a.py' | xargs pytest
test:part | ./scripts/test.sh tests/test_cart.py
test:part | bash -x scripts/test.sh -k total
test | ./scripts/test.sh --verbose all
test | npm test -ws
test | zig build test
build | ./gradlew compileTestJava
build | ./gradlew testClasses
build | cargo test -- --list
- | go test -n ./...
- | tox --notest
test:part | python tests/test_cart.py
lint | uvx ruff check --fix .
lint | tox -e lint
lint | npx eslint src
lint | npx @biomejs/biome check .
lint | cargo clippy --all-targets -- -D warnings
lint | npm run lint:fix
types | pnpm exec tsc --noEmit
types | ./node_modules/.bin/tsc -b
types | npm run check-types
types | bun typecheck
types | cargo check
build | go test -c ./e2e
build | cargo test --no-run
build | mvn package -DskipTests
build | make
build | npm run build
lint test | make lint test
lint types test | ruff check . && mypy . && pytest
test | rtk test cargo test
test | xcodebuild test-without-building -scheme Shop
test | node --test
test | bazel test //...
test | tox -e py312,lint
- | xcodebuild -version
test | npx jest --watchAll=false
test | mvn -V test
test | ctest -V
- | xcodebuild -list
- | xcodebuild clean
- | xcodebuild -resolvePackageDependencies
- | gcc -v; javac -version; rustc -vV; make -v; ninja -t clean
- | tsc -v; npx eslint -v; mypy -V; cargo clippy -V; go vet -help
- | pytest --markers; npx vitest list; npx jest --clearCache; dmypy status
- | tsc --watch
- | cargo fmt --check
- | ssh host pytest
- | echo pytest
- | grep -r "npm test" .
- | git commit -m "make the tests pass with pytest"
- | which pytest; command -v pytest; pytest --version
- | pytest --collect-only
- | pip install pytest
- | npm ci
- | npm install jest
- | npm run test:watch
- | ruff format .
- | make clean
- | cat test.sh
- | test -f x
- | go install example.test/tool@latest
"""


@pytest.mark.parametrize("row", CHECKS.strip().splitlines())
def test_checks_are_recognised(row):
    expected, line = row.split(" | ", 1)
    checks = [check for step in read_line(line, "/p") for check in step.checks]
    found = [c.kind + ":part" * (c.part and c.kind == "test") for c in checks]
    assert (" ".join(found) or "-") == expected
    assert not (checks and only_looks(line))


GO_OK = "ok  \tshop/cart\t0.01s"
GO_FAIL = "--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\tshop/cart\t0.01s\nFAIL"
PY_OK, PY_FAIL = "3 passed in 0.1s", "1 failed, 2 passed in 0.1s"
CARGO_OK = "test result: ok. 2 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out"
NO_COMPILE = "error: could not compile `a` (lib) due to 1 previous error"
RULE = "[INFO] " + "-" * 72
RUFF_FAIL = "Found 2 errors."


@pytest.mark.parametrize(
    ("line", "output", "status", "outcomes"),
    [
        ("pytest", PY_FAIL, 0, "fail"),
        ("cd a && pytest", PY_FAIL, 0, "fail"),
        ("make test", PY_FAIL, 0, "fail"),
        ("pytest --cov", f"{PY_OK}\nCoverage is too low", 1, "fail"),
        ("pytest | head -2", "collected 3 items\ntest_a.py ..", 0, "unknown"),
        ("pytest | grep FAILED", "", None, "unknown"),
        ("npm test 2>&1 | grep FAIL | grep -v mcp | head -5", "", 0, "unknown"),
        ("go test ./... 2>&1 | grep -v cart", "", None, "unknown"),
        ("go test ./... | grep -vE '^(ok|\\?)|no test files'", "", None, "pass"),
        ("pytest | grep -c passed", "1", 0, "unknown"),
        ("pytest > out.txt; echo done", "done", 0, "unknown"),
        ("pytest > out.txt; tail -1 out.txt", PY_FAIL, 0, "fail"),
        ("pytest > /dev/null; echo exit=$?", "exit=1", 0, "fail"),
        ("pytest >/dev/null && echo OK || echo BAD", "OK", 0, "pass"),
        ("set -o pipefail; pytest | tail -1", "", 0, "pass"),
        ("pytest &", "", 0, "unknown"),
        ("timeout 5 pytest", "test_a.py ..", 124, "unknown"),
        ("pytest", "bash: line 1: pytest: command not found", 127, "empty"),
        ("cd nope && pytest", "bash: line 1: cd: nope: No such file or directory", 1, "empty"),
        ("pytest && git push", f"{PY_OK}\nerror: failed to push", 1, "pass"),
        ("ruff check . && pytest", RUFF_FAIL, 1, "fail"),
        ("ruff check .; pytest", f"{RUFF_FAIL}\n{PY_OK}", 0, "fail pass"),
        ("mypy . && pytest", f"Success: no issues found\n{PY_FAIL}", 1, "pass fail"),
        ("pytest | tail; rm a.py; pytest | tail", f"{PY_FAIL}\n{PY_OK}", 0, "fail pass"),
        ("go build ./... && go test ./... | tail", GO_FAIL, 0, "pass fail"),
        ("go build ./... | head", "a.go:1:2: undefined: x", 0, "fail"),
        ("go vet ./... 2>&1 | head", "", 0, "pass"),
        ("go test ./... | grep -v '^ok'", "", None, "pass"),
        ("go test ./... | grep ok", GO_OK, 0, "unknown"),
        ("go test ./... | head -1", GO_OK, 0, "unknown"),
        ("go test ./... | tail -1", "?   \tshop/z\t[no test files]", 0, "pass"),
        ("go test -json ./... | python3 sum.py", "Passed: 9, Failed: 0", 0, "pass"),
        ("cargo test 2>&1 | grep 'test result'", CARGO_OK, 0, "pass"),
        ("cargo test -p a | tail -1", CARGO_OK.replace("2 passed", "0 passed"), 0, "pass"),
        ("cargo test | tail; cargo clippy | tail", f"{CARGO_OK}\n{NO_COMPILE}", 0, "pass fail"),
        ("cargo test | tail; cargo clippy | tail", NO_COMPILE, 0, "fail fail"),
        ("pytest -qq | tail", "...s.   [100%]", 0, "pass"),
        ("pytest | head -1", "test_a.py ..F.   [100%]", 0, "fail"),
        ("mvn test | tail", f"[INFO] No tests to run.\n{RULE}\n[INFO] BUILD SUCCESS", 0, "empty"),
        ("pnpm test | tail -3", " Tasks:    4 successful, 4 total", 0, "pass"),
        ("npx tsc --noEmit | grep cart.ts", "", None, "pass"),
        ("npm run build | tail -3", "dist/app.js 3 kB", 0, "pass"),
        ("npm run build | tail -3", "Error: cannot resolve x", 0, "unknown"),
        ("npm test | tail -3", "Done in 3s", 0, "unknown"),
        ("pnpm test | tail -9", "web test:       Tests  1 failed | 2 passed (3)", 0, "fail"),
        ("make lint test", f"All checks passed!\n{PY_FAIL}", 2, "pass fail"),
        ("git commit -m x", f"{PY_OK}\n[main 1a2b3c4] x", 0, "pass"),
        ("git commit -m x", "ruff.......Failed", 1, "fail"),
        ("npx tsc | tail", "(eval):1: no such file or directory: npx", 0, "empty"),
        ("npm run lint 2>&1 | tail", "(eval):1: permission denied: npm", 0, "empty"),
        ("go vet ./... 2>&1 | tail", "(eval):1: parse error near `)'", 0, "empty"),
        ("npx tsc 2>&1 | tail", "npm error could not determine executable to run", 0, "empty"),
        ("npx tsc 2>&1 | tail", "FATAL ERROR: JavaScript heap out of memory", 0, "unknown"),
        ("go build ./... 2>&1 | tail", "Killed", 0, "unknown"),
        ("npx eslint . 2>&1 | tail", "Error: Cannot find module 'x'", 0, "unknown"),
        ("./test.sh | tail", "Failed: Total 3, Failed 1, Errors 0, Passed 2", 0, "fail"),
        ("./test.sh | tail", "passed=2 failed=1", 0, "fail"),
        ("./test.sh | tail", "2 passed, 1 error", 0, "unknown"),
        ("./test.sh | tail", "passed=2 failed=0", 0, "pass"),
        ("rtk go test ./... | tail", "Go test: 9 passed, 1 failed in 2 packages", 0, "fail"),
        ("make lint test", "make: Nothing to be done for 'lint'.\nok", 0, "pass pass"),
        ("pytest && echo *.log", f"{PY_OK}\n(eval):1: no matches found: *.log", 1, "pass"),
        ("npx tsc && echo ====", "(eval):1: === not found", 1, "pass"),
        ("go vet ./...; rm *.tmp", "(eval):1: no matches found: *.tmp", 1, "pass"),
        ("rm *.tmp && go vet ./...", "(eval):1: no matches found: *.tmp", 1, "empty"),
        ("pytest && pytest *.py", f"{PY_OK}\n(eval):1: no matches found: *.py", 1, "pass empty"),
        ("pytest | tail -1; echo ${pipestatus[1]}", "1", 0, "fail"),
        ("pytest", f"sh: 1: helper: not found\n{PY_FAIL}", 1, "fail"),
        ("cd a && pytest; cd ../b && pytest", f"{PY_FAIL}\n{PY_OK}", 0, "fail pass"),
        ("cd a && pytest; cd ../b && pytest", f"{PY_OK}\n{PY_FAIL}", 1, "pass fail"),
        ("pytest a | tail -1; pytest b | tail -1", f"{PY_OK}\nKilled", 0, "unknown unknown"),
        ("pytest a > /dev/null; pytest b", PY_OK, 0, "unknown pass"),
        ("python -m unittest", "Ran 2 tests in 0.001s\n\nOK (skipped=2)", 0, "empty"),
        ("rspec", "2 examples, 0 failures, 2 pending", 0, "empty"),
        ("python -m unittest | tail -1", "OK (skipped=2)", 0, "pass"),
        ("turbo run lint test | tail", " Tasks:    0 successful, 0 total", 0, "empty empty"),
        ("turbo run build | tail", " Tasks:    2 successful, 3 total", 0, "fail"),
        ("./tool --version", "1.2", 0, ""),
        ("pytest > /dev/null; cat old.log", PY_OK, 0, "unknown"),
        ("python tests/test_a.py", "ModuleNotFoundError: No module named 'cart'", 1, "empty"),
        ("make test", f"ModuleNotFoundError: No module named 'cart'\n{PY_FAIL}", 2, "fail"),
        ("cat old.log", PY_OK, 0, ""),
        (f"echo '{PY_OK}'", PY_OK, 0, ""),
        ("gh run view 1 --log", PY_FAIL, 0, ""),
        ("pytest >/dev/null && echo OK || echo BAD", "BAD", 0, "fail"),
        ("pytest >/dev/null || echo 'tests failed'", "tests failed", 0, "fail"),
        ("pytest >/dev/null && git push || echo BAD", "BAD", 0, "unknown"),
        # A command that was mistyped is no failure of the code.
        ("cargo test -p b", "error: package ID specification `b` did not match any", 101, "empty"),
        ("cargo test --lib", "error: no library targets found in package `a`", 101, "empty"),
        ("cargo test --test b", "error: no test target named `b`", 101, "empty"),
        ("cargo test -F b", "error: the package 'a' does not contain this feature", 101, "empty"),
        ("cargo nextest run", "error: no such command: `nextest`", 101, "empty"),
        ("go test -race ./...", "go: -race requires cgo; enable cgo by setting", 2, "empty"),
        ("go test cart", "package cart is not in GOROOT (/go/src/cart)", 1, "empty"),
        ("go test ./...", "a.go:3:8: no required module provides package a.b/c", 1, "fail"),
        ("go test ./...", f"Error: unknown flag: --a\n{GO_FAIL}", 1, "fail"),
        ("node --test tests/", "Could not find '/p/tests'", 1, "empty"),
        ("npm test -w b", "npm error No workspaces found:", 1, "empty"),
        ("mypy", "mypy: error: Missing target module, package, files, or command.", 2, "empty"),
        ("ruff check b", "E902 No such file or directory\nFound 1 error.", 1, "empty"),
        # A pass that would look the same beside a failure.
        ("pytest | grep -o '[0-9]* passed.*'", "2 passed in 0.1s", 0, "unknown"),
        ("pytest | grep -oE '[0-9]+ (passed|failed).*'", PY_OK, 0, "pass"),
        ("npx mocha | grep passing", "  3 passing (2ms)", 0, "unknown"),
        ("npx mocha | grep -E 'passing|failing'", "  3 passing (2ms)", 0, "pass"),
        ("node --test | grep pass", "# pass 3", 0, "unknown"),
        ("./test.sh | grep passed", "3 passed", 0, "unknown"),
        ("npx playwright test | tail -2", "    a.js:3:1 \u203a b\n  3 passed (2s)", 0, "unknown"),
        ("npm test --workspaces | tail -2", "# pass 3\n# fail 0", 0, "unknown"),
        ("npm test --workspaces | tail -50", "# pass 3\n# fail 0", 0, "pass"),
        (f"pytest >/dev/null; echo '{PY_OK}'", PY_OK, 0, "unknown"),
        ("make test | tail; echo All tests passed", "All tests passed", 0, "unknown"),
        # A success that is not the tests' own.
        ("! ./test.sh", "", 0, "unknown"),
        ("! npx tsc", "", 0, "unknown"),
        ("! pytest", PY_OK, 1, "pass"),
        ("! { cd a; timeout 9 ./test.sh; }; echo $?", "0", 0, "unknown"),
        ("! (grep -q x a) && ./test.sh", "", 0, "pass"),
        ("tmux new -d 'npm test'", "", 0, "unknown"),
        ("git diff --name-only | xargs -r pytest", "", 0, "unknown"),
        ("docker compose exec -d app pytest", "", 0, "unknown"),
        ("docker compose run app sh -c 'pytest >/dev/null || true'", "", 0, "unknown"),
        ("docker compose run app sh -c 'cd a && pytest'", "", 0, "pass"),
        ("npm test --if-present", "", 0, "unknown"),
        ("npm test --if-present", "> a@1 test\n> ./odd", 0, "pass"),
        ("npm test", "> a@1 test\n> echo 'no tests yet'\nno tests yet", 0, "empty"),
        ("yarn test", "$ exit 0", 0, "empty"),
        ("npm test", "> a@1 test\n> jest >/dev/null || true", 0, "unknown"),
        ("make test", "make: [Makefile:2: test] Error 1 (ignored)", 0, "unknown"),
        ("make test", f"make: [Makefile:2: test] Error 1 (ignored)\n{PY_OK}", 0, "pass"),
        ("make test-db-up", "Container db  Started", 0, "unknown"),
        ("make test-api", "9 scenarios", 0, "pass"),
        ("make test", "", 0, "pass"),
        # A runner that we do not know: the program's own run, and then its tests.
        ("forge test", "Suite result: ok.", 0, "pass unknown"),
        ("npx ng test | tail", "TOTAL: 2 FAILED, 12 SUCCESS", 0, "unknown fail"),
        ("npx ava", "2 tests passed", 0, "pass unknown"),
        ("./import.sh", "2 failed", 0, "pass"),
        ("python -c 'print(a)'", "all tests passed", 0, "pass"),
    ],
)  # fmt: skip
def test_outcomes(line, output, status, outcomes):
    probes = probes_in(read_line(line, "/p"), Result(output, status))
    assert " ".join(probe.outcome for _, probe in probes) == outcomes


def test_output_that_lost_its_end_proves_no_pass():
    [(_, probe)] = probes_in(read_line("go test ./... | cat", "/p"), Result(GO_OK, 0, cut=True))
    assert probe.outcome == "unknown"


def test_a_probe_keeps_the_command_without_its_plumbing():
    line = "cd web && CI=1 npx jest -t 'a b' 2>&1 | tail -5"
    [(_, probe)] = probes_in(read_line(line, "/p"), Result())
    assert (probe.command, probe.folder) == ("CI=1 npx jest -t 'a b'", "/p/web")


def test_a_search_for_one_file_passes_only_that_part():
    [(_, probe)] = probes_in(read_line("npx tsc | grep cart.ts", "/p"), Result("", None))
    assert (probe.outcome, probe.scope) == ("pass", "part")


def test_a_project_can_name_its_own():
    [step] = read_line("bash ./tools/go-on --fast", "/p", (("types", "tools/go-on"),))
    assert [check.kind for check in step.checks] == ["types"]


@pytest.mark.parametrize(
    "line",
    [
        "find . -name cart.py -delete",
        "sort -r -o cart.py README.md",
        "uniq a cart.py",
        "awk -i inplace 1 cart.py",
        "yq -i .a=1 config.yml",
        "gsed -i s/a/b/ cart.py",
        "ls 2> cart.py",
        "git ls-files | xargs sed -i s/a/b/",
        "gh pr checkout 7",
        "git --git-dir .git checkout other",
        "sed $FLAGS s/a/b/ cart.py",
        "./ls",
        "touch tests/conftest.py",
        "f=cart.py.bak; cp /dev/null $f:r",
        "ls; echo 'cut short…",
    ],
)
def test_a_line_may_have_written_unless_it_is_understood_to_write_nothing(line):
    assert not only_looks(line)
    assert any(step.may_write for step in read_line(line, "/p"))


@pytest.mark.parametrize(
    "line",
    ["git status && git diff | head", "sort a | uniq -c", "sed -n 1,5p a", "find . -name a 2>&1"],
)
def test_a_line_that_only_looks(line):
    assert only_looks(line)
    assert not any(step.may_write for step in read_line(line, "/p"))


GLANCES = ["cat", "cd", "echo", "find", "grep", "ls", "git add", "git diff", "git log", "git show"]
ARGUMENTS = r"""-n -o -- --output '--output=a' --out --ext-diff -delete -exec -fprint --fix a 2 *.py
~/a =rm "a\|b" "$(touch x)" 'a;b' '' 2>&1 2>a >a & # ; && | | rm ( ) " {a,-delete}""".split()


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*GLANCES, *ARGUMENTS]), max_size=5), st.sampled_from(GLANCES))
def test_the_short_cut_for_plain_looks_agrees_with_a_parse(words, program):
    line = " ".join([program, *words])
    assert only_looks(line) == only_looks(f" {line}")  # It knows no line that opens with a blank.


def test_a_copy_into_a_folder_names_its_targets():
    [step] = read_line("cp -t src a.py b.py", "/p")
    copies = [("/p/a.py", "/p/src/a.py"), ("/p/b.py", "/p/src/b.py")]
    assert [effect.paths for effect in step.effects] == copies


def test_a_check_that_has_no_row_for_its_output_is_known_by_its_status():
    [(_, probe)] = probes_in(read_line("zig test main.zig", "/p"), Result("1/2 fail", 1))
    assert (probe.check, probe.outcome) == ("test", "fail")


WORDS = "pytest npm run go test git gh pr sed -i cp mv cat | && ; > -- -m ( ) $x '' a.py cd".split()


@given(st.lists(st.sampled_from(WORDS), max_size=8), st.sampled_from([0, 1, None]))
def test_a_line_that_only_looks_has_no_checks_and_no_writes(words, status):
    line = " ".join(words)
    steps = read_line(line, "/p")
    probes = probes_in(steps, Result(PY_OK, status))
    assert not (only_looks(line) and (probes or any(step.effects for step in steps)))
