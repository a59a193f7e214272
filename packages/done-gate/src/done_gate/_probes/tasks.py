"""What a task checked, when its output says more than its name."""

import re
from collections.abc import Iterable

from done_gate._events import Kind
from done_gate._paths import is_test, relative
from done_gate._probes.checks import Check, suite_words
from done_gate._probes.line import read_line
from done_gate._probes.reach import Limits
from done_gate._probes.step import Step
from done_gate._probes.summary import Summary, find_line

# npm, pnpm, yarn, bun and mise print a script before they run it, some below `> name@1.0 task`.
_SCRIPT = re.compile(r"\n[>$] ([^\n]+)")
_HEADING = re.compile(r"\n> (?:@?[^\s@]*@\S* [^\n]*|[\w:-]+(?=\n> ))")
_TELLS_OF_TESTS = re.compile(
    r"(?i)(?<![\w/.-])(?:test(?:s|ing|suite)?|specs?|scenarios?|ok|pass|\d+ pass\w+)(?![\w/-]|\.\w)"
)
_IGNORED_ERROR = (r"^g?make(?:\[\d+\])?: .*Error \d+ \(ignored\)$",)
_ONLY_TESTS = re.compile(r"(?i)(?:run|all|unit|[_:-])*(?:t|tests?|specs?)(?:all|unit|ci|[_:-])*")
"""`test` and `test:unit`. `test-deps` and `coverage:report` may only be chores around tests."""
_KEEPS_GOING = frozenset({"--workspaces", "-ws", "--ws", "--no-bail"})
_MOST_SCRIPTS = 20
_LONGEST_SCRIPT = 1000


def _announced(text: str, most: int = _MOST_SCRIPTS) -> list[Step]:
    """The commands of the scripts that the output shows."""
    scripts = _SCRIPT.findall(_HEADING.sub("", text))[:most]
    return [
        step for script in scripts for step in read_line(script[:_LONGEST_SCRIPT], "") if step.argv
    ]


def keeps_going(words: Iterable[str]) -> bool:
    """Whether a command runs a task in each package, and says nothing at its end of a failure."""
    return not _KEEPS_GOING.isdisjoint(words)


def limits_in_script(check: Check, text: str, folder: str) -> Limits:
    """What a task's own script limits it to.

    `test` is the project's word for all its tests, whichever files its script names.
    """
    if packages := _packages_in_script(text):
        return Limits(packages=packages)
    if check.kind != "test" or check.declared or not suite_words(check.task):
        return Limits()
    first, *others = _HEADING.sub("", text[:_LONGEST_SCRIPT]).strip().split("\n")
    # make and just echo a recipe with no mark before it.
    scripts = [line.lstrip(">$ ") for line in (first, *filter(_is_announced, others))]
    steps = (step for script in scripts for step in read_line(script, folder))
    runs = [step for step in steps if any(each.kind == "test" for each in step.checks)]
    picks_tests = len(runs) == 1 and (runs[0].limits.filters or runs[0].limits.excluded)
    names_tests = len(runs) == 1 and _are_tests(runs[0].limits.targets, folder)
    return runs[0].limits if picks_tests or names_tests else Limits()


def _is_announced(line: str) -> bool:
    return line.startswith(("> ", "$ "))


def _are_tests(targets: tuple[str, ...], folder: str) -> bool:
    """`tests/unit` is some of the tests. `src/**/*.test.js` may well be all."""
    paths = [relative(target, folder) for target in targets]
    return bool(paths) and all(is_test(path) and "*" not in path for path in paths)


def _packages_in_script(text: str) -> tuple[str, ...]:
    """Those to which a task's own script limits all its checks, as `npm test -w ui` does."""
    checking = [step for step in _announced(text, most=1) if step.checks or step.opaque]
    if not all(step.limits.packages for step in checking):
        return ()
    return tuple(dict.fromkeys(name for step in checking for name in step.limits.packages))


def hollow_success(check: Check, step: Step, text: str, *, whole: bool) -> Summary | None:
    """Why a task that succeeded without a runner's summary has not shown that tests pass."""
    steps = _announced(text)
    if whole and steps and not any(each.checks or each.opaque for each in steps):
        return Summary("empty", "its script runs no test")
    if not steps and "--if-present" in step.argv:
        return Summary("unknown", "it may have no such script")
    tests = [each for each in steps if any(inner.kind == "test" for inner in each.checks)]
    if any(each.masked or each.pipe or not each.ends_line for each in tests):
        return Summary("unknown", "its script succeeds even if the tests fail")
    if line := find_line(_IGNORED_ERROR, text):
        return Summary("unknown", line)
    if step.found.program == "make" and step.found.has("-i", "--ignore-errors"):
        return Summary("unknown", "it was told to ignore errors")
    is_sure = check.vague or check.declared or _ONLY_TESTS.fullmatch(check.task)
    if whole and step.found.tasks and not (is_sure or tests or _tells_of_tests(text)):
        return Summary("unknown", "its output shows no test run")
    return None


def with_scripts(check: Check, text: str, *, whole: bool) -> Check:
    """A script that runs `eslint . && vitest` is a lint run too, though ESLint prints nothing."""
    steps = _announced(text)
    each_must_succeed = all(step.ends_line and not step.pipe for step in steps if step.checks)
    if not each_must_succeed:
        return check
    found = [inner for step in steps for inner in step.checks if inner.runner]
    kinds = [inner.kind for inner in found if inner.kind not in ("test", check.kind)]
    only_named_test = whole and check.kind == "test" and not check.declared
    if only_named_test and kinds and all(map(_is_no_test, steps)) and not _tells_of_tests(text):
        also = (*kinds, *(kind for inner in found for kind in inner.also))
        return check._replace(kind=kinds[0], also=tuple(dict.fromkeys(also)), vague=False)
    return check._replace(also=tuple(dict.fromkeys((*check.also, *kinds))))


def _is_no_test(step: Step) -> bool:
    if step.checks:
        return all(check.kind != "test" for check in step.checks)
    return not step.opaque


def without_tests(check: Check, text: str, seen: list[Kind]) -> Check | None:
    """What is left of a task such as `make check` whose whole output shows only other checks."""
    if not check.vague or check.declared:
        return None
    if not seen or "test" in seen or _tells_of_tests(text):
        return None
    return check._replace(kind=seen[0], vague=False)


def _tells_of_tests(text: str) -> bool:
    """Whether a line speaks of tests, in the words of a runner that we may not know."""
    for line in _HEADING.sub("", text).split("\n"):
        if not _TELLS_OF_TESTS.search(line):
            continue
        # `ruff check src tests` is only a command.
        steps = read_line(line.lstrip(">$ ")[:_LONGEST_SCRIPT], "")
        checks = [check for step in steps for check in step.checks]
        if not checks or checks[0].kind == "test":
            return True
    return False
