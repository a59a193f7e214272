"""The runners that we know, one row each. A new one needs a row here and a sample in the tests.

Patterns are matched line by line against output without colour codes. The line that is quoted is
the first to match a branch that starts with `^`, so a branch for a line that says little starts
with a newline instead.
"""

from typing import NamedTuple

from done_gate._events import Kind


class Runner(NamedTuple):
    commands: str
    """The words that start it. Several spellings are separated by commas."""
    check: Kind
    language: str = ""
    passed: str = ""
    failed: str = ""
    empty: str = ""
    total: str = ""
    """Its group is a number of passing tests. Several matches are added up."""
    marks: tuple[str, ...] = ()
    """Its summary holds one of these. Given them, it is known by its output behind any script."""
    filters: str = ""
    """Options that select some of the tests."""
    valued: str = ""
    """Other options that take a value, which is then not a target."""
    targets: bool = True
    """Whether an argument narrows the run."""
    also: tuple[Kind, ...] = ()
    silent: bool = False
    """It may print nothing when all is well."""
    running_total: bool = False
    """It prints a result for each package, so only the end of its output proves a pass."""
    counts_modules: bool = False
    """It counts each module's tests apart, so only its whole output gives the total."""
    hushes: str = ""
    """Options with which it prints nothing of its own when all is well."""


_N = r"[1-9]\d*"
_COMPILES: tuple[Kind, ...] = ("build", "types")
_GO_ERROR = r"^(?:vet: )?\S+\.go:\d+:\d+: (?!.*\(\w+\)$)|^go: .*(?:cannot|error|missing|needed)"
_RUST_ERROR = r"^error(?:\[E\d+\])?: (?!test failed|test run failed|doctest failed|no tests)"
_CARGO_VALUED = (
    "--features -F --target --manifest-path -j --jobs --profile --color --target-dir "
    "--test-threads --exclude --message-format"
)
_CARGO_FILTERS = "-p --package --test --lib --bin --doc --example -E --skip"

# fmt: off
RUNNERS = (
    Runner(
        "pytest, py.test", "test", "python",
        passed=rf"^[= ]*(?:\d+ \w+, )*{_N} passed(?:, \d+ [\w ]+)* in \d[\d.]*s"
        r"|^s*\.[.sx]* +\[100%\]$",
        failed=rf"^[= ]*(?:\d+ \w+, )*{_N} (?:failed|errors?)(?:, \d+ [\w ]+)* in \d[\d.]*s"
        r"|^(?:FAILED|ERROR) \S+\.py(?:::| - |$)|^ImportError while loading conftest"
        r"|\n(?:=+ (?:FAILURES|ERRORS) =|(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$)",
        empty=r"^[= ]*(?:no tests ran|(?:\d+ (?:skipped|deselected|warnings?),? )+)\s?in \d",
        total=r"(\d+) passed(?:, \d+ [\w ]+)* in \d",
        marks=(" passed", " failed", " error", "no tests ran", " deselected"),
        filters="-k -m --lf --last-failed --deselect",
        valued="-n -p -c -o -W -r --tb --cov --cov-report --maxfail --timeout --rootdir --ignore "
        "--durations --junitxml --color --dist --basetemp --cov-fail-under --import-mode "
        "--log-level --log-cli-level --reruns --cov-config --capture --numprocesses --ds",
    ),
    Runner(
        "unittest, manage.py test", "test", "python",
        passed=rf"^Ran {_N} tests? in .*\s+OK\b"
        r"|^(?<!Ran 0 tests in 0.000s\n\n)OK(?: \(\w[\w =,]+\))?\s*\Z",
        failed=r"^FAILED \((?:failures|errors|unexpected)",
        empty=r"^Ran 0 tests|^NO TESTS RAN",
        total=r"^Ran (\d+) tests? in",
        marks=("Ran ", "FAILED ("), filters="-k --tag",
        valued="-s -p -t --settings --parallel --verbosity",
    ),
    Runner(
        "tox", "test", "python",
        passed=r"^ +congratulations :\)", failed=r"^ +evaluation failed :\(|^ +\S+: FAIL code",
        marks=("congratulations :)", "evaluation failed"), targets=False,
    ),
    Runner(
        "nox", "test", "python",
        passed=r"^nox > (?:Session \S+ was successful|\* \S+: success)",
        failed=r"^nox > (?:Session \S+ failed|\* \S+: failed)",
        marks=("nox > ",), targets=False,
    ),
    Runner(
        "ruff check, ruff", "lint", "python",
        passed=r"^All checks passed!|^Found \d+ errors? \(\d+ fixed, 0 remaining\)",
        failed=rf"^Found {_N} errors?(?:\.$| \(\d+ fixed, {_N} remaining)",
        marks=("All checks passed!", "Found "),
    ),
    Runner("hatch fmt --check", "lint", "python", r"^All checks passed!", rf"^Found {_N} error"),
    Runner("uv build, poetry build, hatch build, pdm build, pyproject-build", "build", "python",
           r"^Successfully built |^ *- Built ", r"^ERROR Backend|Failed to build", targets=False),
    Runner("flake8, pylint", "lint", "python", failed=r"^\S+:\d+:\d+: [EFW]\d+", silent=True),
    Runner(
        "mypy, dmypy", "types", "python",
        passed=r"^Success: no issues found",
        failed=rf"^Found {_N} errors? in \d+ files? \(|^\S+\.pyi?:\d+(?::\d+)?: error: ",
        marks=("Success: no issues", " source file"),
    ),
    Runner(
        "pyright, basedpyright", "types", "python",
        passed=r"^0 errors, \d+ warnings?, \d+ ", failed=rf"^{_N} errors?, \d+ warnings?, \d+ ",
        marks=(" information", " notes"),
    ),
    Runner("ty check", "types", "python", r"^All checks passed!", r"^error\["),
    Runner(
        "py_compile, compileall", "build", "python", failed=r"^\w*Error: ", silent=True,
    ),
    Runner(
        "jest, react-scripts test", "test", "js",
        passed=rf"^Tests: +(?:\d+ \w+, )*{_N} passed",
        failed=rf"^(?:Tests|Test Suites): +{_N} failed",
        empty=r"^No tests found|^Tests: +(?:\d+ skipped, )?\d+ total",
        total=r"^Tests: .*?(\d+) passed",
        marks=("Tests: ", "No tests found"),
        filters="-t --testNamePattern --testPathPattern --testPathPatterns -o --onlyChanged",
        valued="-c --config --maxWorkers -w --reporters --testTimeout",
    ),
    Runner(
        "vitest run, vitest", "test", "js",
        passed=rf"^ *(?:Tests|Test Files) +{_N} passed",
        failed=rf"^ *(?:Tests|Test Files) +{_N} failed|^ +Errors +{_N} error|^ FAIL  \S+.* > ",
        empty=r"^No test files found|^ *Tests +(?:no tests|\d+ skipped \()",
        total=r"^ *Tests +(\d+) passed",
        marks=("Tests  ", "Test Files ", "No test files found"),
        filters="-t --testNamePattern --project --changed",
        valued="-c --config --reporter --root --pool --environment --testTimeout",
    ),
    Runner(
        "mocha", "test", "js",
        passed=rf"^ +{_N} passing \(", failed=rf"^ +{_N} failing$",
        empty=r"^ +0 passing \(|^Error: No test files found", total=r"^ +(\d+) passing \(",
        marks=(" passing (", " failing"), filters="-g --grep -f --fgrep",
        valued="-r --require -R --reporter -t --timeout --config",
    ),
    Runner(
        "node --test, tsx --test", "test", "js",
        passed=rf"^[#\u2139] pass {_N}|^[#\u2139] fail 0(?<!pass 0\n. fail 0)",
        failed=rf"^[#\u2139] (?:fail|cancelled) {_N}|^✖ failing tests:",
        empty=r"^[#\u2139] pass 0", total=r"^[#\u2139] pass (\d+)",
        marks=("# fail ", "\u2139 fail "), filters="--test-name-pattern --test-only",
        valued="--import --test-reporter --require --loader",
    ),
    Runner(
        "bun test", "test", "js",
        passed=rf"^ *{_N} pass$", failed=rf"^ *{_N} (?:fail|errors?)$|^\(fail\) ",
        empty=r"^ *0 pass$|^No tests found|did not match any test files|matched 0 tests",
        total=r"^ *(\d+) pass$", marks=(" fail\n",), filters="-t --test-name-pattern",
        valued="--timeout --preload",
    ),
    Runner(
        "playwright test", "test", "js",
        passed=rf"^ +{_N} passed \(\d", failed=rf"^ +{_N} (?:failed|interrupted)$",
        empty=r"^Error: No tests found", total=r"^ +(\d+) passed \(\d",
        marks=(" passed (", " failed\n"), filters="-g --grep --last-failed",
        valued="-c --config --reporter --workers -j --project --timeout --retries",
    ),
    Runner(
        "deno test", "test", "js", rf"^ok \| {_N} passed", r"^FAILED \| ",
        total=r"^ok \| (\d+) passed", marks=(" passed | ",), filters="--filter", also=_COMPILES,
    ),
    Runner("cypress run", "test", "js", r"All specs passed!", r"\d+ of \d+ failed \(",
           filters="--spec", targets=False),
    Runner(
        "tsc, vue-tsc, tsgo, svelte-check, astro check, deno check", "types", "js",
        failed=rf"\berror TS\d+:|svelte-check found {_N} error", marks=("error TS",),
        also=("build",), silent=True,
    ),
    Runner(
        "eslint, next lint, oxlint, stylelint, deno lint", "lint", "js",
        passed=r"^✖ \d+ problems? \(0 errors|No ESLint warnings or errors",
        failed=rf"^✖ \d+ problems? \({_N} errors?|^ +\d+:\d+ +[Ee]rror\b|^Oops! Something went"
        rf"|^ESLint found too many warnings|^Found \d+ warnings? and {_N} error",
        marks=("✖ ", "ESLint"), silent=True,
    ),
    Runner(
        "biome check, biome lint, biome ci, ultracite", "lint", "js",
        passed=r"^Checked [1-9]\d* files? in ",
        failed=rf"^Found {_N} errors?\.$|Some errors were emitted",
        empty=r"^Checked 0 files", marks=("Checked ",),
    ),
    Runner(
        "next build, vite build, astro build, nuxt build, webpack, tsup, esbuild, rollup, ng build",
        "build", "js",
        passed=r"^✓ built in \d|Compiled successfully|compiled successfully|Build success",
        failed=r"^Failed to compile|^error during build|Build failed|Build error occurred",
        marks=("built in ", "ompiled successfully", "Failed to compile", "error during build"),
        also=("types",), silent=True,
    ),
    Runner(
        "go test, gotestsum", "test", "go",
        passed=r"^ok\s+\S+\s+(?:\(cached\)|[\d.]+s)(?!.*no tests to run)|^ *--- PASS: "
        rf"|^(?<!no tests to run\n)PASS$|^DONE {_N} tests",
        failed=r"^FAIL(?:$|\t| +\S+ +(?:\[|[\d.]+s))|^ *--- FAIL: |^panic: test timed out"
        r'|"Action":"fail"|^DONE \d+ tests.*\d+ (?:failure|error)',
        empty=r"\[no tests to run\]|\[no test files\]|^no packages to test",
        marks=("ok  ", "FAIL", "--- PASS"), filters="-run -skip -bench -fuzz",
        valued="-tags -timeout -count -p -parallel -coverprofile -covermode -coverpkg -o -cpu "
        "-ldflags -benchtime -C --format -f",
        also=_COMPILES, running_total=True,
    ),
    Runner("go build, go install", "build", "go", failed=_GO_ERROR, also=("types",), silent=True),
    Runner("go vet, staticcheck", "lint", "go", failed=_GO_ERROR, also=_COMPILES, silent=True),
    Runner(
        "golangci-lint run", "lint", "go",
        passed=r"^0 issues\.", failed=rf"^{_N} issues?:|^\S+\.go:\d+(?::\d+)?: .*\(\w+\)$"
        r"|^\* \w+: \d+$",
        marks=(" issues", ".go:"), also=_COMPILES, silent=True,
    ),
    Runner(
        "cargo test, cargo t, cargo llvm-cov", "test", "rust",
        passed=rf"^test result: ok\. {_N} passed",
        failed=r"^test result: FAILED|^test \S+ \.\.\. FAILED|^error: (?:test|doctest) failed"
        r"|^error: could not compile|^error\[E\d+\]|^error: \d+ targets? failed",
        empty=r"^test result: ok\. 0 passed", total=r"^test result: ok\. (\d+) passed",
        marks=("test result: ",), filters=_CARGO_FILTERS, valued=_CARGO_VALUED, also=_COMPILES,
        running_total=True,
    ),
    Runner(
        "cargo nextest run, cargo nextest r", "test", "rust",
        passed=rf"^ *Summary \[.*\] .*: {_N} passed",
        failed=rf"^ *Summary \[.*\] .* {_N} (?:failed|timed out)|^error: test run failed"
        r"|^error: could not compile",
        empty=r"^ *Summary \[.*\] 0 tests run", total=r"^ *Summary \[.*\] .*: (\d+) passed",
        marks=("Summary [",), filters=_CARGO_FILTERS, valued=_CARGO_VALUED, also=_COMPILES,
    ),
    Runner("cargo check, cargo c", "types", "rust", r"^ +Finished ", _RUST_ERROR,
           also=("build",), silent=True),
    Runner("cargo build, cargo b, cargo install --path", "build", "rust",
           r"^ +Finished .*target\(s\)", _RUST_ERROR,
           marks=("target(s) in", "could not compile"), also=("types",), silent=True),
    Runner("cargo clippy", "lint", "rust", r"^ +Finished ", _RUST_ERROR,
           also=_COMPILES, silent=True),
    Runner(
        "mvn test, mvn verify, mvn install, mvn package, mvn surefire:test, mvn integration-test, "
        "mvn failsafe:integration-test", "test", "jvm",
        passed=rf"^(?:\[\w+\] )?Tests run: {_N}, Failures: 0, Errors: 0, Skipped: \d+$"
        r"|^(?<!No tests to run\.\n\[INFO\] -{72}\n)\[INFO\] BUILD SUCCESS",
        empty=r"^\[INFO\] No tests to run",
        failed=rf"^\[\w+\] BUILD FAILURE|Tests run: \d+, Failures: (?:{_N}|0, Errors: {_N})"
        r"|^\[ERROR\] (?:Failed to execute goal|\[Help 1\])",
        total=r"Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \d+$",
        marks=("Tests run: ",), filters="-Dtest -pl", targets=False, also=_COMPILES,
        counts_modules=True, hushes="-q --quiet",
    ),
    Runner("mvn checkstyle:check, mvn pmd:check, mvn spotbugs:check", "lint", "jvm",
           r"BUILD SUCCESS", r"BUILD FAILURE|^\[ERROR\] Failed to", targets=False, silent=True),
    Runner("mvn compile, mvn test-compile", "build", "jvm", r"BUILD SUCCESS",
           r"BUILD FAILURE|^\[ERROR\] ", also=("types",), silent=True),
    Runner(
        "gradle test, gradle check, gradle build", "test", "jvm",
        passed=r"^BUILD SUCCESSFUL", failed=r"^BUILD FAILED|^\d+ tests? completed, \d+ failed",
        marks=("BUILD SUCCESSFUL", "BUILD FAILED"), filters="--tests", targets=False,
        also=(*_COMPILES, "lint"), hushes="-q --quiet",
    ),
    Runner("gradle assemble", "build", "jvm", r"^BUILD SUCCESSFUL", r"^BUILD FAILED",
           also=("types",)),
    Runner("gradle lint", "lint", "jvm", r"^BUILD SUCCESSFUL", r"^BUILD FAILED"),
    Runner(
        "dotnet test", "test", "dotnet",
        passed=r"^Passed! +- Failed: +0|^Test summary: total: \d+, failed: 0|^Test Run Successful",
        failed=rf"^Failed! +- |^Test summary: .*failed: {_N}|^Test Run Failed|: error [A-Z]+\d+",
        empty=r"^No test (?:matches|is available)", total=r"(?:Passed|succeeded): +(\d+),",
        marks=("Passed!", "Failed!", "Test summary"), filters="--filter", targets=False,
        also=_COMPILES, counts_modules=True,
    ),
    Runner("dotnet build", "build", "dotnet", r"^Build succeeded",
           r"^Build (?:FAILED|failed)|: error [A-Z]+\d+", also=("types",)),
    Runner(
        "swift test, xcodebuild test", "test", "swift",
        passed=rf"Executed {_N} tests?, with (?:\d+ tests? skipped and )?0 failures"
        rf"|Test run with {_N} tests? .*passed|\*\* TEST SUCCEEDED",
        failed=rf"Executed \d+ tests?, with (?:\d+ tests? skipped and )?{_N} failures?"
        r"|Test run with .* failed|\*\* TEST FAILED|\.swift:\d+:\d+: error: ",
        empty=r"Executed 0 tests|No matching test cases were run",
        marks=("Executed ", "Test run with "), filters="--filter -only-testing", targets=False,
        also=_COMPILES,
    ),
    Runner("swift build, xcodebuild", "build", "swift", r"Build complete!|\*\* BUILD SUCCEEDED",
           r"\berror: |\*\* BUILD FAILED", also=("types",), silent=True),
    Runner(
        "rspec", "test", "ruby",
        passed=rf"^{_N} examples?, 0 failures",
        failed=rf"^\d+ examples?, (?:{_N} failures?|.*errors? occurred)",
        empty=r"^0 examples, 0 failures", total=r"^(\d+) examples?, 0 failures",
        marks=(" example",), filters="-e --example -t --tag --only-failures",
        valued="-f --format -r --require -I --seed",
    ),
    Runner(
        "rails test", "test", "ruby",
        passed=rf"^{_N} runs, \d+ assertions, 0 failures, 0 errors",
        failed=rf"^\d+ runs, \d+ assertions, (?:{_N} failures|0 failures, {_N} errors)",
        empty=r"^0 runs, ", marks=(" assertions, ",), filters="-n",
    ),
    Runner(
        "rubocop", "lint", "ruby",
        passed=r"no offenses detected|\b(\d+) offenses? detected, \1 offenses? corrected",
        failed=r"\b([1-9]\d*) offenses? detected(?!, \1 offenses? corrected)",
        marks=(" inspected, ",),
    ),
    Runner("standardrb", "lint", "ruby", failed=r"^standard: Use Ruby Standard", silent=True),
    Runner(
        "phpunit, pest, artisan test", "test", "php",
        passed=rf"^OK \({_N} tests?, |^OK, but |^ +Tests: +{_N} passed",
        failed=rf"^(?:FAILURES|ERRORS)!|^ +Tests: +{_N} failed", empty=r"^No tests executed!",
        total=r"^OK \((\d+) tests?", marks=("OK (", "FAILURES!", "ERRORS!"),
        filters="--filter --group --testsuite", valued="-c --configuration",
    ),
    Runner("phpstan, psalm", "types", "php", r"No errors", rf"Found {_N} error|{_N} errors found"),
    Runner(
        "ctest", "test", "c",
        passed=r"^100% tests passed", failed=rf"^\d+% tests passed, {_N} tests? failed"
        r"|^The following tests FAILED|^Errors while running CTest",
        empty=r"^No tests were found", total=r"^100% tests passed.* out of (\d+)",
        marks=("% tests passed",), filters="-R -L -E -I", targets=False,
    ),
    Runner("cmake --build, ninja, gcc, g++, cc, clang, clang++, javac, rustc, zig build", "build",
           failed=r"\berror(?:\[\w+\])?: |\*\*\* |build stopped", also=("types",), silent=True),
    Runner(
        "mix test", "test", "elixir", rf"\b{_N} tests?, 0 failures", rf"\d+ tests?, {_N} failures?",
        filters="--only", also=_COMPILES,
    ),
    Runner("flutter test, dart test", "test", "dart", r"All tests passed!", r"Some tests failed",
           filters="--name", also=_COMPILES),
    Runner("flutter analyze, dart analyze", "lint", "dart", r"No issues found", r"^ *error [•-]",
           also=_COMPILES),
    Runner("bats", "test", "shell", rf"^ok \d+ |^{_N} tests?, 0 failures",
           rf"^not ok \d+|^\d+ tests?, {_N} failures?", running_total=True),
    Runner("shellcheck, bash -n, sh -n, zsh -n", "lint", "shell",
           failed=r"^In \S+ line \d+:|syntax error|\[SC\d+\]", also=("build",), silent=True),
    Runner("node --check, node -c, php -l, ruby -c", "build", failed=r"(?i)syntax ?error",
           silent=True),
    Runner("actionlint, yamllint, hadolint, swiftlint, goreleaser check, terraform validate",
           "lint", "other", failed=r"(?i)\berror\b", silent=True),
    Runner(
        "lint-staged", "lint",
        passed=r"^\[COMPLETED\] Applying modifications from tasks",
        failed=r"^\[FAILED\] |^✖ \S.*:$", marks=(" tasks for staged files",), also=("types",),
    ),
    Runner(
        "lefthook run", "lint", passed=r"^✓ \d+ passed · ", failed=r"^ +✗ \S+ +· ",
        marks=("lefthook v",), also=("types",),
    ),
    Runner(
        "pre-commit run, prek run", "lint",
        passed=r"\.{3}Passed$", failed=r"\.{3}Failed$|^husky - \S+ (?:script failed|hook exited)",
        marks=("...Passed", "...Failed", "husky - "), also=("types",),
    ),
)
# fmt: on
