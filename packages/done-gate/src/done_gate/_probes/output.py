"""The part of a line's output that is one check's, and what it says of that check."""

from collections.abc import Sequence
from typing import NamedTuple

from done_gate._probes.checks import Check
from done_gate._probes.pipes import drops_lines, hides_failures
from done_gate._probes.runners import Runner
from done_gate._probes.status import Result
from done_gate._probes.step import Step
from done_gate._probes.summary import Seen, Summary, find_line, matches, read_summary, summaries_in

_MOST_CHECKS = 100
"""Of a line with more, the last are read. Each is held against all the others."""
_TASK_FAILED = (
    r"^\[\S+\] ERROR task failed",  # mise
    r"^g?make(?:\[\d+\])?: \*\*\* .*Error \d",
    r"^error: [Rr]ecipe .* failed",  # just
    r"^ *(?:ELIFECYCLE |ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL)",
    r"^npm (?:error|ERR!) (?:Lifecycle script|Test failed|code \d)",
    r"^error Command failed with exit",  # yarn
    r"^error: script .* exited with",  # bun
    r"^ *(?:ERROR +run failed|Failed: +\S+#)",  # turbo
    r"^ *Tasks: +(\d+) successful, (?!\1 )\d+ total",
    r"^ *NX +Running targets? .* failed",
    r"^task: Failed to run task",
    r"^rake aborted!",
    r"^Executed \d+ out of \d+ tests?: .*\bfails?\b|FAILED: Build did NOT complete",  # bazel
)
_TASK_PASSED = (
    r"^ *Tasks: +([1-9]\d*) successful, \1 total",  # turbo
    r"^ *NX +Successfully ran target",
    r"^Executed \d+ out of ([1-9]\d*) tests?: \1 tests? pass",  # bazel
)
_TASK_RAN_NOTHING = (
    r"^ *Tasks: +0 successful, 0 total",  # turbo
    r"^ *NX +No tasks were run",
    r"^No projects (?:matched the filters|found in)",  # pnpm
    r"^None of the selected packages has a ",
    r"^lerna \w+ run No packages found",
    r"^ERROR: No test targets were found",  # bazel
)
_DIGEST_FAILED = (r"^(?:Pytest: )?\d+ passed, [1-9]\d* (?:failed|errors?)\b",)
"""rtk puts a line of its own in place of a runner's summary. Its passes leave errors out.
`plain` takes the `Go test: ` in front of it for a task's prefix."""
_MAKE_RAN_NOTHING = (r"^g?make: (?:Nothing to be done for |.* is up to date\.$)",)
"""That is a success for a build, whose products exist. No test has run, though."""


class Output(NamedTuple):
    """What one step of a line printed, as far as it can be told from what the others did."""

    text: str
    seen: Seen
    """The runners that show themselves, when the step could be hiding any."""
    drops_lines: bool
    """Some of the step's output may be missing."""
    hides_failures: bool
    """That may be the lines which tell of a failure."""
    is_shared: bool = False
    """A summary in it may be that of another run."""

    def runners(self, check: Check) -> list[Runner]:
        """The check's own runner, or those of its kind that show themselves."""
        if check.runner:
            return [check.runner]
        return [runner for runner, _ in self.seen if runner.check == check.kind]

    def has_running_total(self, check: Check) -> bool:
        runners = [check.runner] if check.runner else [runner for runner, _ in self.seen]
        return any(runner.running_total for runner in runners)


def output_of(steps: Sequence[Step], index: int, result: Result, text: str, seen: Seen) -> Output:
    step = steps[index]
    return Output(
        text,
        seen,
        drops_lines=result.cut or drops_lines(step, text),
        hides_failures=result.cut or hides_failures(step, steps[index + 1 :], text),
    )


def outputs_of(steps: Sequence[Step], result: Result, text: str, seen: Seen) -> dict[int, Output]:
    """For each step that has checks. Runs of tests that each print a closing line get their own."""
    checked = [index for index, step in enumerate(steps) if step.checks][-_MOST_CHECKS:]
    outputs = {index: output_of(steps, index, result, text, seen) for index in checked}
    for index in checked:
        if _went_elsewhere(steps, index, outputs[index]):
            outputs[index] = outputs[index]._replace(is_shared=True)
    tests = {at: check for at in checked for check in steps[at].checks if check.kind == "test"}
    runners = {runner for at, check in tests.items() for runner in outputs[at].runners(check)}
    if len(tests) < 2 or not runners or not all(runner.closing for runner in runners):
        return outputs
    closings = (match for runner in runners for match in matches(runner.closing, text))
    ends = sorted(text.index("\n", match.end()) for match in closings)
    if len(ends) == len(tests):
        starts = [0, *ends[:-1]]
        for index, start, end in zip(tests, starts, [*ends[:-1], len(text)], strict=True):
            own = text[start : end + 1]
            outputs[index] = output_of(steps, index, result, own, summaries_in(own) if seen else [])
        return outputs
    expected = [index for index in tests if steps[index].before != "||"]  # A fallback may not run.
    shown = [index for index in expected if not outputs[index].hides_failures]
    for index in expected if len(expected) > 1 else ():
        if len(ends) < len(shown) or index not in shown:
            outputs[index] = outputs[index]._replace(is_shared=True)
    return outputs


def _went_elsewhere(steps: Sequence[Step], index: int, output: Output) -> bool:
    """Whether its output went to a file that is not shown, while another file is."""
    if not (steps[index].log and output.hides_failures):
        return False
    return any(file.use == "read" for step in steps for file in step.found.files)


def summary_of(check: Check, output: Output, *, alone: bool) -> Summary | None:
    """What the output says of a check. `alone` means that the line has no other."""
    if check.runner:
        if own := read_summary(check.runner, output.text):
            return own
        digest = find_line(_DIGEST_FAILED, output.text) if check.kind == "test" else ""
        return Summary("fail", digest) if digest else None
    return _summary_of_task(check, output, alone=alone)


def _summary_of_task(check: Check, output: Output, *, alone: bool) -> Summary | None:
    kinds = (check.kind, *check.also) if alone else (check.kind,)
    for runner, summary in output.seen:
        if runner.check in kinds and summary.outcome == "fail":
            return summary
    failed = find_line(_TASK_FAILED, output.text)
    if failed and (alone or check.task.partition(":")[0] in failed):
        return Summary("fail", failed)
    if own := [summary for runner, summary in output.seen if runner.check == check.kind]:
        return min(own, key=lambda summary: summary.outcome != "pass")
    if alone and (passed := find_line(_TASK_PASSED, output.text)):
        return Summary("pass", passed)
    may_be_meant = alone or check.language == "js"
    if may_be_meant and (nothing := find_line(_TASK_RAN_NOTHING, output.text)):
        return Summary("empty", nothing)
    idle = find_line(_MAKE_RAN_NOTHING, output.text) if check.kind == "test" else ""
    if f"{check.task}'" in idle:
        return Summary("empty", idle)
    return None
