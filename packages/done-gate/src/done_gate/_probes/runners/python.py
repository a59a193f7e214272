"""The output of Python's checks."""

from done_gate._probes.runners.model import N, Runner

_COUNTS_BEFORE = r"^[= ]*(?:\d+ \w+, )*"
_COUNTS_AFTER = r"(?:, \d+ [\w ]+)* in \d[\d.]*s"
_PYTEST_SUMMARY = rf"{_COUNTS_BEFORE}(?:\d+ \w+|no tests ran){_COUNTS_AFTER}"

ROWS = (
    Runner(
        "pytest, hatch test",
        "test",
        "python",
        passed=(rf"{_COUNTS_BEFORE}{N} passed{_COUNTS_AFTER}", r"^s*\.[.sx]* +\[100%\]$"),
        failed=(
            r"^(?:FAILED|ERROR) \S+\.py(?:::| - |$)",
            rf"{_COUNTS_BEFORE}{N} (?:failed|errors?){_COUNTS_AFTER}",
            r"^ImportError while loading conftest",
            r"^=+ (?:FAILURES|ERRORS) =",
            r"^(?:\S+\.py )?[.sxX]*[FE][.sxXFE]* +\[ *\d+%\]$",
        ),
        empty=(
            r"^[= ]*(?:no tests ran|(?:\d+ (?:skipped|deselected|xfailed|warnings?),? )+)\s?in \d",
        ),
        marks=(" passed", " failed", " error", "no tests ran", " deselected"),
        closing=_PYTEST_SUMMARY,
        tally=(_PYTEST_SUMMARY,),
        failures=(
            r"^(?:FAILED|ERROR) (\S+\.py(?:::[^\s\[]+(?:\[.*?\](?= - |$))?)?)",
            r"^(\S+\.py::\S+) (?:FAILED|ERROR)",
        ),
    ),
    Runner(
        "unittest, manage.py test, django-admin test",
        "test",
        "python",
        passed=(
            rf"^Ran {N} tests? in .*\s+OK\b",
            r"^(?<!Ran 0 tests in 0.000s\n\n)OK(?: \(\w[\w =,]+\))?\s*\Z",
        ),
        failed=(r"^FAILED \((?:failures|errors|unexpected)",),
        empty=(r"^Ran 0 tests", r"^NO TESTS RAN"),
        marks=("Ran ", "FAILED ("),
        closing=r"^Ran \d+ tests? in .*\s+(?:OK|FAILED|NO TESTS)",
        tally=(r"^(?:OK|FAILED) \(\w[\w =,]+\)",),
        number_last=True,
        total=r"^Ran (\d+) tests? in",
        failures=(r"^(?:FAIL|ERROR): (\w+ \([\w.]+\))",),
    ),
    Runner(
        "tox",
        "test",
        "python",
        passed=(r"^ +congratulations :\)",),
        failed=(r"^ +\S+: FAIL code", r"^ +evaluation failed :\("),
        marks=("congratulations :)", "evaluation failed"),
    ),
    Runner(
        "nox",
        "test",
        "python",
        passed=(r"^nox > (?:Session \S+ was successful|\* \S+: success)",),
        failed=(r"^nox > (?:Session \S+ failed|\* \S+: failed)",),
        marks=("nox > ",),
    ),
    Runner(
        "ruff, hatch fmt",
        "lint",
        "python",
        passed=(r"^All checks passed!", r"^Found \d+ errors? \(\d+ fixed, 0 remaining\)"),
        failed=(rf"^Found {N} errors?(?:\.$| \(\d+ fixed, {N} remaining)",),
        marks=("All checks passed!", "Found "),
    ),
    Runner(
        "pyproject-build, uv build, poetry build, hatch build, pdm build",
        "build",
        "python",
        passed=(r"^Successfully built ", r"^ *- Built "),
        failed=(r"^ERROR Backend", r"Failed to build"),
    ),
    Runner("flake8, pylint", "lint", "python", failed=(r"^\S+:\d+:\d+: [EFW]\d+",), silent=True),
    Runner(
        "mypy, dmypy",
        "types",
        "python",
        passed=(r"^Success: no issues found",),
        failed=(r"^\S+\.pyi?:\d+(?::\d+)?: error: ", rf"^Found {N} errors? in \d+ files? \("),
        marks=("Success: no issues", " source file"),
    ),
    Runner(
        "pyright, basedpyright",
        "types",
        "python",
        passed=(r"^0 errors, \d+ warnings?, \d+ ",),
        failed=(rf"^{N} errors?, \d+ warnings?, \d+ ",),
        marks=(" information", " notes"),
    ),
    Runner("ty", "types", "python", passed=(r"^All checks passed!",), failed=(r"^error\[",)),
    Runner("py_compile, compileall", "build", "python", failed=(r"^\w*Error: ",), silent=True),
)
