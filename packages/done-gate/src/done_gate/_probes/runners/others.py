"""The output of the checks of Ruby, PHP, Elixir, Dart and the shell, and of commit hooks."""

from done_gate._probes.runners.model import COMPILES, N, Runner

_RUBY = (
    Runner(
        "rspec",
        "test",
        "ruby",
        passed=(rf"^{N} examples?, 0 failures",),
        failed=(rf"^\d+ examples?, (?:{N} failures?|.*errors? occurred)",),
        empty=(r"^0 examples, 0 failures",),
        marks=(" example",),
        tally=(r"^\d+ examples?, ",),
        total=r"^(\d+) examples?, ",
        failures=(r"^rspec '?(?:\./)?(\S+?)'? # ",),
    ),
    Runner(
        "rails test",
        "test",
        "ruby",
        passed=(rf"^{N} runs, \d+ assertions, 0 failures, 0 errors",),
        failed=(rf"^\d+ runs, \d+ assertions, (?:{N} failures|0 failures, {N} errors)",),
        empty=(r"^0 runs, ",),
        marks=(" assertions, ",),
        tally=(r"^\d+ runs, ",),
        total=r"^(\d+) runs, ",
    ),
    Runner(
        "rubocop",
        "lint",
        "ruby",
        passed=("no offenses detected", r"\b(\d+) offenses? detected, \1 offenses? corrected"),
        failed=(rf"\b({N}) offenses? detected(?!, \1 offenses? corrected)",),
        marks=(" inspected, ",),
    ),
    Runner("standardrb", "lint", "ruby", failed=(r"^standard: Use Ruby Standard",), silent=True),
)

_PHP = (
    Runner(
        "phpunit, pest, artisan test",
        "test",
        "php",
        passed=(rf"^OK \({N} tests?, ", r"^OK, but ", rf"^ +Tests: +{N} passed"),
        failed=(r"^(?:FAILURES|ERRORS)!", rf"^ +Tests: +{N} failed"),
        empty=(r"^No tests executed!",),
        marks=("OK (", "OK, but ", "FAILURES!", "ERRORS!", " assertions)"),
        tally=(r"^Tests: \d+, Assertions: ",),
        number_last=True,
        total=r"^(?:OK \(|Tests: (?=\d+, Assertions))(\d+)",
        failures=(r"^\d+\) ([\w\\]+::\w+)",),
    ),
    Runner(
        "phpstan, psalm",
        "types",
        "php",
        passed=("No errors",),
        failed=(rf"Found {N} error", rf"{N} errors found"),
    ),
)

_LANGUAGES = (
    Runner(
        "mix test",
        "test",
        "elixir",
        passed=(rf"\b{N} tests?, 0 failures",),
        failed=(rf"\d+ tests?, {N} failures?",),
        also=COMPILES,
        tally=(r"\d+ tests?, \d+ failures?",),
        total=r"\b(\d+) tests?, \d+ failures?",
    ),
    Runner(
        "flutter test, dart test",
        "test",
        "dart",
        passed=("All tests passed!",),
        failed=("Some tests failed",),
        also=COMPILES,
    ),
    Runner(
        "flutter analyze, dart analyze",
        "lint",
        "dart",
        passed=("No issues found",),
        failed=(r"^ *error [•-]",),
        also=COMPILES,
    ),
    Runner(
        "bats",
        "test",
        "shell",
        passed=(rf"^{N} tests?, 0 failures", r"^ok \d+ "),
        failed=(r"^not ok \d+", rf"^\d+ tests?, {N} failures?"),
        running_total=True,
        each_passed=r"^ok \d+ (?!.* # skip)",
        each_skipped=r"^ok \d+ .* # skip",
        failures=(r"^not ok \d+ (.+)$",),
    ),
    Runner(
        "shellcheck, bash, sh, zsh",
        "lint",
        "shell",
        failed=(r"^In \S+ line \d+:", "(?:syntax|parse) error", r"\[SC\d+\]"),
        also=("build",),
        silent=True,
    ),
    Runner("node, php, ruby", "build", failed=("(?i:syntax ?error)",), silent=True),
    Runner(
        "actionlint, yamllint, hadolint, swiftlint, goreleaser check, terraform validate",
        "lint",
        "other",
        failed=(r"(?i:\berror\b)",),
        silent=True,
    ),
)

_HOOKS = (
    Runner(
        "lefthook",
        "lint",
        passed=(r"^✓ \d+ passed · ",),
        failed=(r"^ +✗ \S+ +· ",),
        marks=("lefthook v",),
        also=("types",),
    ),
    Runner(
        "pre-commit, prek",
        "lint",
        passed=(r"\.{3}Passed$",),
        failed=(r"\.{3}Failed$", r"^husky - \S+ (?:script failed|hook exited)"),
        marks=("...Passed", "...Failed", "husky - "),
        also=("types",),
    ),
)

ROWS = (*_RUBY, *_PHP, *_LANGUAGES, *_HOOKS)
