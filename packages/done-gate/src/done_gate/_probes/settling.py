"""How one check came out: an ordered list of rules, of which the first that answers decides."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from done_gate._probes.checks import Check
from done_gate._probes.output import Output
from done_gate._probes.pipes import (
    cuts_lines,
    drops_only_passes,
    is_digested,
    is_searched,
    loses_the_start,
)
from done_gate._probes.status import ShellError, Statuses, chain_after
from done_gate._probes.step import Step
from done_gate._probes.summary import Summary, find_line
from done_gate._probes.tally import tally_of
from done_gate._probes.tasks import hollow_success, keeps_going

_NEVER_STARTED = (
    r"^\S+: No module named \w+$",
    r"^npm (?:error|ERR!) (?:Missing script|code ENOENT|No workspaces|could not determine exec)",
    r"This is not the tsc command you are looking for",
    r"^ *ERR_PNPM_(?:NO_SCRIPT|NO_IMPORTER|RECURSIVE_EXEC_FIRST|RECURSIVE_RUN_NO_SCRIPT)",
    r"""^error:? (?:Command "\S+" not found|Script not found)""",  # yarn, bun
    r"^g?make: \*\*\* No (?:rule|targ)",
    r"^mise ERROR no task",
    r"^error: (?:Failed to spawn|Justfile does not|unexpected argument|could not find .Cargo)",
    r"^ERROR: (?:file or directory not found|usage: |not found: )",  # pytest
    r"^(?:stat|pattern) \S+: (?:directory not found|directory prefix|lstat )",  # go
    r"^no Go files in ",
    r"^go: (?:go.mod file not found|cannot find main module|warning: .* matched no packages)",
    r"^go: -\w+ (?:requires cgo|is not supported)",
    r"^(?:package \S+ is not in (?:GOROOT|std)|no required module provides package)",
    r"^(?:flag provided but not defined|invalid value \S+ for flag)",
    r"^error: (?:no such command|no \w+ targets? (?:named|found)|Unrecognized option)",  # cargo
    r"^error: (?:package ID specification|manifest path|.* contains? th(?:is|ese) feature)",
    r"^(?:Could not find '\S+'$|\S*node: bad option)",  # node
    r"^ImportError: Start directory is not importable",  # unittest
    r"^(?:mypy: (?:error: Missing target|can't read file)|\S+: error: Cannot read file)",
    r"^E902 No such file",  # ruff
    r"^Error: unknown (?:flag|comm)",
    r"^grep: (?:invalid|unrecognized)",
    r"^timeout: failed to run command",
)
_SCRIPT_NOT_LOADED = (
    r"^ModuleNotFoundError: ",
    r"^Error(?: \[\w+\])?: Cannot find (?:module|package)",
)
"""As when a file of tests is started without its runner."""
_TOO_LITTLE_COVERED = (r"^FAIL Required test coverage", r"[Cc]overage .*threshold")
_STOPPED_STATUSES = (124, 137, 143)
"""`timeout`'s own, and those of SIGKILL and SIGTERM."""
_FILTERED_OUT = re.compile(r"[1-9]\d* filtered out|no tests to run")
_TROUBLE = re.compile(
    r"(?<!\b0 )(?<![\w/.-])(?:[Ee]rrors?|ERROR|[Ff]ailed|FAIL(?:ED)?|[Ff]ailures?|Traceback)\b"
    r"(?![:=]? *0\b|[\w/.-]\w)"
)
"""`Error: …` and `2 failed`, but not `0 errors`, `Failed: 0` or `errors.go`."""
_CRASH = re.compile(
    r"(?m)\b(?:Killed|Segmentation fault|Bus error|core dumped|out of memory|ENOENT|EACCES)\b"
    r"|^(?:panic|fatal|[Uu]sage|\w+Error|Terminated|Aborted)(?::|$)"
)
_ANY_TALLY_PASSED = re.compile(
    r"(?i)\b[1-9]\d* (?:tests? )?pass(?:ed|ing)\b|\bpassed[:= ] *[1-9]|all tests passed"
)
_ANY_TALLY_FAILED = re.compile(
    r"(?i)\b[1-9]\d* (?:tests? )?fail(?:ed|ing|ures?)\b(?![:=] *\d)|\bfail(?:ed|ures)[:= ] *[1-9]"
)
_READ_FOR_TROUBLE = 4000


class Case(NamedTuple):
    """One check of a line, with all that is known about it."""

    line: Statuses
    at: int
    """The index of its step."""
    check: Check
    output: Output
    summary: Summary | None
    """What the output says of it."""
    status: int | None
    """Its own exit status."""

    @property
    def step(self) -> Step:
        return self.line.steps[self.at]

    @property
    def says(self) -> str:
        return self.summary.outcome if self.summary else ""

    @property
    def twins(self) -> Sequence[int]:
        """The steps that run this kind of check, itself among them."""
        return list(
            dict.fromkeys(at for at, check in self.line.said if check.kind == self.check.kind)
        )

    @property
    def prints_alone(self) -> bool:
        """Whether no other step of the line could have printed a runner's words."""
        starters = [step for step in self.line.steps if step.before != "|"]
        return sum(bool(s.checks or s.opaque or "cat" in s.argv) for s in starters) <= 1

    def comes_later(self, error: ShellError) -> bool:
        return bool(error.steps) and error.steps[0] > self.at + len(self.step.pipe)


def settle(line: Statuses, index: int, check: Check, output: Output) -> Summary:
    case = Case(line, index, check, output, line.said[index, check], line.of(index))
    case = case._replace(summary=_past_an_empty_package(case))
    answers = (rule(case) for rule in _RULES)
    return next(filter(None, answers), Summary("unknown", "its summary is not in the output"))


def settle_a_stranger(step: Step, text: str) -> Summary | None:
    """For a program that we do not know and that seems to have run tests. It proves no pass."""
    is_told_to_test = "test" in step.argv[1:3]
    failed = _ANY_TALLY_FAILED.search(text)
    if failed and is_told_to_test:
        return Summary("fail", failed[0])
    if is_told_to_test or (not failed and _ANY_TALLY_PASSED.search(text)):
        return Summary("unknown", "it is no runner that the gate knows")
    return None


def _past_an_empty_package(case: Case) -> Summary | None:
    """Go and Cargo often list a package without tests last, and `tail` shows only that."""
    is_glimpse = case.output.drops_lines and case.output.has_running_total(case.check)
    if not (case.summary and case.says == "empty" and is_glimpse):
        return case.summary
    was_filtered = _FILTERED_OUT.search(case.summary.line)
    return Summary("unknown" if was_filtered else "pass", "no failure at the end")


def _never_started(case: Case) -> Summary | None:
    has_own_pass = case.says == "pass" and not case.output.is_shared
    if case.status == 0 or has_own_pass:
        return None
    steps = case.line.steps
    for error in case.line.errors:
        if case.comes_later(error):
            continue
        if not error.steps or case.at in error.steps:
            # A test that fails may print such an error, of a program that it started.
            is_runners_failure = case.says == "fail" and case.output.runners(case.check)
            if error.steps or not is_runners_failure:
                return Summary("empty", error.line)
            continue
        culprit = error.steps[0]
        if steps[culprit].argv[:1] == ("cd",) or case.at in chain_after(steps, culprit):
            return Summary("empty", error.line)
        if not case.summary and case.status is None:
            return Summary("unknown", error.line)
    return _was_refused(case)


def _was_refused(case: Case) -> Summary | None:
    """The program did not accept its arguments. A failing test of a program may print as much."""
    line = find_line(_NEVER_STARTED, case.output.text)
    if line and case.prints_alone and _counts_a_failed_test(case):
        return None
    if not line and not case.output.runners(case.check):
        line = find_line(_SCRIPT_NOT_LOADED, case.output.text)
    return Summary("empty", line) if line else None


def _counts_a_failed_test(case: Case) -> bool:
    return bool(tally_of(case.output.runners(case.check), case.output.text).failed)


def _output_shows_a_failure(case: Case) -> Summary | None:
    """A failure in the output may be another step's, or be what a passing test printed."""
    summary = case.summary
    if not summary or summary.outcome != "fail":
        return None
    if summary.beside and _is_another_checks_failure(case, summary):
        return Summary("pass", summary.beside)
    if case.status == 0 and case.check.runner and (summary.mixed or not case.prints_alone):
        return Summary("pass", "exit status 0")
    # Tests of compiler errors print them.
    if case.status == 0 and summary.beside and summary.line.startswith("error["):
        return Summary("pass", summary.beside)
    between = case.line.steps[case.twins[0] : case.at]
    is_rerun = not case.status and any(step.may_write for step in between)
    if is_rerun and summary.mixed:
        return Summary("pass", "its last run in the line passed")
    if is_rerun and case.output.has_running_total(case.check):
        return Summary("unknown", "the line ran it more than once")
    return summary


def _is_another_checks_failure(case: Case, summary: Summary) -> bool:
    """Cargo's tests pass, and then Clippy "could not compile"."""
    others = (said for (_, check), said in case.line.said.items() if check.kind != case.check.kind)
    return any(other and other.line == summary.line and not other.beside for other in others)


def _was_stopped(case: Case) -> Summary | None:
    if case.line.result.stopped or case.status in _STOPPED_STATUSES:
        return Summary("unknown", "it was stopped before it finished")
    return None


def _found_nothing_to_check(case: Case) -> Summary | None:
    return case.summary if case.says == "empty" else None


def _status_is_a_failure(case: Case) -> Summary | None:
    if not case.status:
        return None
    if case.summary and (line := find_line(_TOO_LITTLE_COVERED, case.output.text)):
        return Summary("unknown", line)
    return Summary("fail", f"exit status {case.status}")


def _success_is_hollow(case: Case) -> Summary | None:
    if case.status != 0 or case.summary or case.check.runner or case.check.kind != "test":
        return None
    whole = not (case.output.drops_lines or case.step.log)
    return hollow_success(case.check, case.step, case.output.text, whole=whole)


def _status_is_a_success(case: Case) -> Summary | None:
    if case.status != 0:
        return None
    return case.summary or Summary("pass", "exit status 0")


def _summary_may_be_anothers(case: Case) -> Summary | None:
    if case.output.is_shared:
        return Summary("unknown", "its summary may be that of another run")
    return None


def _output_shows_a_pass(case: Case) -> Summary | None:
    if not case.summary or _failures_may_be_missing(case) or _is_an_echo(case, case.summary.line):
        return None
    return case.summary._replace(glimpsed=not case.check.runner and _is_glimpsed(case))


def _failures_may_be_missing(case: Case) -> bool:
    """Whether a pass would look the same if other tests of the run had failed."""
    output = case.output
    if cuts_lines(case.step) or _shows_only_the_last_package(case):
        return True
    runners = output.runners(case.check)
    if output.drops_lines and tally_of(runners, output.text).failures:
        return True  # Playwright lists them between its two counts.
    counts_apart = any(runner.counts_apart for runner in runners)
    return output.hides_failures and (counts_apart or output.has_running_total(case.check))


def _shows_only_the_last_package(case: Case) -> bool:
    return _is_glimpsed(case) and keeps_going(case.step.argv)


def _is_glimpsed(case: Case) -> bool:
    """A search for failures finds those of every package, and `tail` does not."""
    return case.output.hides_failures or loses_the_start(case.step, case.output.text)


def _is_an_echo(case: Case, words: str) -> bool:
    """Whether the line itself prints them, as in `make test | tail; echo "All tests passed"`."""
    return any(words in step.echoes for step in case.line.steps)


def _unknown_runner_gave_a_tally(case: Case) -> Summary | None:
    """Counts in the words of a runner that we do not know, or of the agent's own digest."""
    if case.check.kind != "test" or (case.check.runner and not is_digested(case.step)):
        return None
    if case.output.seen and _failures_may_be_missing(case):
        return None
    if tally := _ANY_TALLY_FAILED.search(case.output.text):
        return Summary("fail", tally[0])
    tally = _ANY_TALLY_PASSED.search(case.output.text)
    if not tally or _is_an_echo(case, tally[0]) or _tells_of_trouble(case, start=tally.start()):
        return None
    seeks_only_passes = is_searched(case.step) and case.output.hides_failures
    if seeks_only_passes or _shows_only_the_last_package(case):
        return None
    return Summary("pass", tally[0], glimpsed=_is_glimpsed(case))


def _search_found_nothing(case: Case) -> Summary | None:
    """Searching a linter's output for one's own files is how old findings are set aside."""
    if case.check.kind == "test" or case.line.result.cut or case.step.log:
        return None
    if is_searched(case.step) and case.output.hides_failures and not case.output.text.strip():
        return Summary("pass", "it reported nothing that was searched for", sifted=True)
    return None


def _result_is_hidden(case: Case) -> Summary | None:
    is_explained = is_searched(case.step) or any(map(case.comes_later, case.line.errors))
    if case.step.masked:
        return Summary("unknown", "its exit status was not passed on")
    if case.output.hides_failures or (case.line.result.status and not is_explained):
        return Summary("unknown", "its result is not in the output")
    return None


def _silence_is_a_pass(case: Case) -> Summary | None:
    runner = case.check.runner
    if runner:
        may_be_silent = runner.silent or case.step.found.has(*runner.hushes)
    else:
        may_be_silent = case.check.kind != "test"
    if case.check.kind == "test" and is_searched(case.step):
        # A search for `FAIL` also finds nothing when the tests crash, or fail in other words.
        may_be_silent = drops_only_passes(case.step)
    elif is_searched(case.step):
        may_be_silent = True
    if not may_be_silent:
        return None
    # A silent runner's own errors are known, so other trouble counts only if it must be its own.
    is_anothers = runner and runner.silent and not case.prints_alone
    if _CRASH.search(case.output.text) or (_tells_of_trouble(case) and not is_anothers):
        return None
    return Summary("pass", "it reported nothing wrong")


def _tells_of_trouble(case: Case, start: int = 0) -> bool:
    """Whether the end of the output does, from the line at `start` on and apart from echoes."""
    text = case.output.text
    echoes = {step.echoes for step in case.line.steps}
    lines = text[text.rfind("\n", 0, start) + 1 :][-_READ_FOR_TROUBLE:].split("\n")
    return any(_TROUBLE.search(line) or _CRASH.search(line) for line in lines if line not in echoes)


_RULES: tuple[Callable[[Case], Summary | None], ...] = (
    _never_started,
    _output_shows_a_failure,
    _was_stopped,
    _found_nothing_to_check,
    _status_is_a_failure,
    _success_is_hollow,
    _status_is_a_success,
    # From here on, the check's own status is not known.
    _summary_may_be_anothers,
    _output_shows_a_pass,
    _unknown_runner_gave_a_tally,
    _search_found_nothing,
    _result_is_hidden,
    _silence_is_a_pass,
)
