"""The output of the checks of Go, Rust, the JVM, .NET, Swift and C."""

from done_gate._probes.runners.model import COMPILES, N, Runner

_GO_ERRORS = (
    r"^(?:vet: )?\S+\.go:\d+:\d+: (?!.*\(\w+\)$)",
    r"^go: .*(?:cannot|error|missing|needed)",
)
_RUST_ERRORS = (r"^error(?:\[E\d+\])?: (?!test failed|test run failed|doctest failed|no tests)",)
_CARGO_FINISHED = (r"^ +Finished ",)
_GRADLE_PASSED = (r"^BUILD SUCCESSFUL",)
_GRADLE_FAILED = (r"^BUILD FAILED",)
_MAVEN_TALLY = r"^(?:\[\w+\] )?Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: \d+$"
_SBT_TALLY = r"^(?:\[\w+\] )?(?:Passed|Failed|Error): Total \d+, "
_SWIFT_SKIPS = r"(?:\d+ tests? skipped and )?"

_GO = (
    Runner(
        "go test, gotestsum",
        "test",
        "go",
        passed=(
            r"^ok\s+\S+\s+(?:\(cached\)|[\d.]+s)(?!.*no tests to run)",
            r"^ *--- PASS: ",
            r"^(?<!no tests to run\n)PASS$",
            rf"^DONE {N} tests",
        ),
        failed=(
            r"^ *--- FAIL: ",
            r"^panic: test timed out",
            r"^FAIL(?:\t| +\S+ +(?:\[|[\d.]+s))",
            r"^DONE \d+ tests.*\d+ (?:failure|error)",
            r"^FAIL$",
            r'"Action":"fail"',
        ),
        empty=(r"\[no tests to run\]", r"\[no test files\]", r"^no packages to test"),
        marks=("ok  ", "FAIL", "--- PASS"),
        also=COMPILES,
        running_total=True,
        each_passed=r"^ *--- PASS: ",
        each_skipped=r"^ *--- SKIP: ",
        # A test that failed only in its subtests is named by those.
        failures=(r"^ *--- FAIL: (\S+) .*$(?!(?:\n .*+){0,200}?\n ++--- FAIL: \1/)",),
        place_after=r"^FAIL[\t ]+(\S+)[\t ]",
    ),
    Runner("go build, go install", "build", "go", failed=_GO_ERRORS, also=("types",), silent=True),
    Runner("go vet, staticcheck", "lint", "go", failed=_GO_ERRORS, also=COMPILES, silent=True),
    Runner(
        "golangci-lint run",
        "lint",
        "go",
        passed=(r"^0 issues\.",),
        failed=(r"^\S+\.go:\d+(?::\d+)?: .*\(\w+\)$", rf"^{N} issues?:", r"^\* \w+: \d+$"),
        marks=(" issues", ".go:"),
        also=COMPILES,
        silent=True,
    ),
)

_RUST = (
    Runner(
        "cargo test, cargo llvm-cov",
        "test",
        "rust",
        passed=(rf"^test result: ok\. {N} passed",),
        failed=(
            r"^test \S+ \.\.\. FAILED",
            r"^error\[E\d+\]",
            r"^test result: FAILED",
            r"^error: (?:test failed|doctest failed|could not compile|\d+ targets? failed)",
        ),
        empty=(r"^test result: ok\. 0 passed",),
        marks=("test result: ",),
        also=COMPILES,
        running_total=True,
        tally=(r"^test result: ",),
        failures=(r"^test (.+) \.\.\. FAILED$", r"^---- (.+) stdout ----$"),
        place_after=r"^error: test failed, to rerun pass `-p (\S+)",
    ),
    Runner(
        "cargo nextest",
        "test",
        "rust",
        passed=(rf"^ *Summary \[.*\] .*: {N} passed",),
        failed=(
            rf"^ *Summary \[.*\] .* {N} (?:failed|timed out)",
            r"^error: (?:test run failed|could not compile)",
        ),
        empty=(r"^ *Summary \[.*\] 0 tests run",),
        marks=("Summary [",),
        also=COMPILES,
        tally=(r"^ *Summary \[",),
        failures=(r"^ +FAIL \[.*\] (?:\( *\d+/\d+\) )?\S+ (\S+)$",),
    ),
    Runner(
        "cargo check", "types", "rust", _CARGO_FINISHED, _RUST_ERRORS, also=("build",), silent=True
    ),
    Runner(
        "cargo build, cargo install",
        "build",
        "rust",
        passed=(r"^ +Finished .*target\(s\)",),
        failed=_RUST_ERRORS,
        marks=("target(s) in", "could not compile"),
        also=("types",),
        silent=True,
    ),
    Runner(
        "cargo clippy", "lint", "rust", _CARGO_FINISHED, _RUST_ERRORS, also=COMPILES, silent=True
    ),
)

_JVM = (
    Runner(
        "mvn",
        "test",
        "jvm",
        passed=(
            rf"^(?:\[\w+\] )?Tests run: {N}, Failures: 0, Errors: 0, Skipped: \d+$",
            r"^(?<!No tests to run\.\n\[INFO\] -{72}\n)\[INFO\] BUILD SUCCESS",
        ),
        failed=(
            rf"Tests run: \d+, Failures: (?:{N}|0, Errors: {N})",
            r"^\[\w+\] BUILD FAILURE",
            r"^\[ERROR\] (?:Failed to execute goal|\[Help 1\])",
        ),
        empty=(r"^\[INFO\] No tests to run",),
        marks=("Tests run: ",),
        also=COMPILES,
        hushes=("--quiet",),
        counts_modules=True,
        tally=(_MAVEN_TALLY,),
        number_last=True,
        total=_MAVEN_TALLY,
        failures=(r"^\[ERROR\]   (\w[\w$]*\.\w+)[: ]",),
    ),
    Runner(
        "mvn",
        "lint",
        "jvm",
        passed=("BUILD SUCCESS",),
        failed=("BUILD FAILURE", r"^\[ERROR\] Failed to"),
        silent=True,
    ),
    Runner(
        "mvn",
        "build",
        "jvm",
        passed=("BUILD SUCCESS",),
        failed=(r"^\[ERROR\] ", "BUILD FAILURE"),
        also=("types",),
        silent=True,
    ),
    Runner(
        "gradle",
        "test",
        "jvm",
        passed=_GRADLE_PASSED,
        failed=(r"^\d+ tests? completed, \d+ failed", *_GRADLE_FAILED),
        marks=("BUILD SUCCESSFUL", "BUILD FAILED"),
        also=(*COMPILES, "lint"),
        hushes=("--quiet",),
        tally=(r"^\d+ tests? completed, ",),
        total=r"^(\d+) tests? completed, ",
        failures=(r"^(\S+ > .+) FAILED$",),
    ),
    Runner("gradle", "build", "jvm", _GRADLE_PASSED, _GRADLE_FAILED, also=("types",)),
    Runner("gradle", "lint", "jvm", _GRADLE_PASSED, _GRADLE_FAILED),
    Runner(
        "sbt",
        "test",
        "jvm",
        passed=(rf"^(?:\[info\] )?Passed: Total {N}", r"^(?:\[info\] )?All tests passed\.$"),
        failed=(
            r"^(?:\[error\] )?(?:Failed|Error): Total \d",
            r"^(?:\[\w+\] )?\*\*\* \d+ TESTS? FAILED",
            r"^\[error\] (?:Total time|Failed tests:|\(.*\) (?:Compilation failed|sbt\.Tests))",
        ),
        empty=(r"^(?:\[info\] )?(?:Passed: Total 0|No tests (?:to run|were executed))",),
        marks=(": Total ",),
        also=COMPILES,
        running_total=True,
        tally=(_SBT_TALLY,),
        number_last=True,
    ),
    Runner(
        "sbt",
        "build",
        "jvm",
        passed=(r"^\[success\] ",),
        failed=(r"^\[error\] ",),
        also=("types",),
    ),
)

_OTHERS = (
    Runner(
        "dotnet test",
        "test",
        "dotnet",
        passed=(r"^Passed! +- Failed: +0", r"^Test (?:summary: total: \d+, failed: 0|Run Success)"),
        failed=(
            r"^Failed! +- ",
            rf"^Test summary: .*failed: {N}",
            r"^Test Run Failed",
            r": error [A-Z]+\d+",
        ),
        empty=(r"^No test (?:matches|is available)",),
        marks=("Passed!", "Failed!", "Test summary"),
        prebuilt=("--no-build",),
        also=COMPILES,
        counts_modules=True,
        tally=(r"^(?:Passed|Failed)! +- ", r"^Test summary: "),
        number_last=True,
        failures=(r"^ +Failed (\S+) \[",),
    ),
    Runner(
        "dotnet build",
        "build",
        "dotnet",
        passed=(r"^Build succeeded",),
        failed=(r"^Build (?:FAILED|failed)", r": error [A-Z]+\d+"),
        also=("types",),
    ),
    Runner(
        "swift test, xcodebuild",
        "test",
        "swift",
        passed=(
            rf"Executed {N} tests?, with {_SWIFT_SKIPS}0 failures",
            rf"Test run with {N} tests? .*passed",
            r"\*\* TEST (?:EXECUTE )?SUCCEEDED",
        ),
        failed=(
            r"\.swift:\d+:\d+: error: ",
            rf"Executed \d+ tests?, with {_SWIFT_SKIPS}{N} failures?",
            r"Test run with .* failed",
            r"\*\* TEST (?:EXECUTE |BUILD )?FAILED",
        ),
        empty=("Executed 0 tests", "No matching test cases were run"),
        marks=("Executed ", "Test run with ", "** TEST "),
        prebuilt=("--skip-build", "test-without-building"),
        also=COMPILES,
        failures=(r"^Test [Cc]ase '(.+)' failed",),
    ),
    Runner(
        "swift build, xcodebuild",
        "build",
        "swift",
        passed=("Build complete!", r"\*\* (?:TEST )?BUILD SUCCEEDED"),
        failed=(r"\berror: ", r"\*\* (?:TEST )?BUILD FAILED"),
        also=("types",),
        silent=True,
    ),
    Runner(
        "ctest",
        "test",
        "c",
        passed=(r"^100% tests passed",),
        failed=(
            rf"^\d+% tests passed, {N} tests? failed",
            r"^The following tests FAILED",
            r"^Errors while running CTest",
        ),
        empty=(r"^No tests were found",),
        marks=("% tests passed",),
        prebuilt=("ctest",),
        tally=(r"^\d+% tests passed",),
        total=r"^\d+% tests passed.* out of (\d+)",
        failures=(r"^\t +\d+ - (\S+) \((?!Skipped|Disabled)",),
    ),
    Runner("zig build", "test", failed=(r"\berror: ",), also=COMPILES, silent=True),
    Runner(
        "gcc, g++, cc, clang, clang++, cmake, ninja, javac, rustc, swiftc, zig build",
        "build",
        failed=(r"\berror(?:\[\w+\])?: ", r"\*\*\* ", "build stopped"),
        also=("types",),
        silent=True,
    ),
)

ROWS = (*_GO, *_RUST, *_JVM, *_OTHERS)
