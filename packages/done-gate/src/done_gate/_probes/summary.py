"""Reading a runner's own summary out of a command's output."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from done_gate._events import Outcome
from done_gate._probes.runners import RUNNERS, Patterns, Runner

_KEPT = 24_000
_LONGEST_QUOTED = 160
_COLOUR = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)")
_TASK_PREFIX = re.compile(
    r"\n(?:\[[a-z0-9][\w:./@-]*\] (?!ERROR)(?<!\[error\] )(?<!\[success\] )"  # mise, concurrently
    r"|[\w@./-]+[: ](?:test|lint|build|type-?check)[\w:-]*: "  # turbo, pnpm
    r"|[\w-]+-\d+ +\| )"  # docker compose
)
"""What a task runner puts before each line of a task's output."""


class Summary(NamedTuple):
    """An outcome, with the line of output or the reason that decided it."""

    outcome: Outcome
    line: str
    beside: str = ""
    """The line of a pass that is there as well as the failure."""
    mixed: bool = False
    """A pass comes after the last failure, which may then be an earlier run's."""
    sifted: bool = False
    """It holds only for what the output was searched for."""
    glimpsed: bool = False
    """It is that of the last runner that a task started, and the rest was cut off."""


Seen = list[tuple[Runner, Summary]]
"""The runners that show themselves in an output, with what each says."""


def plain(output: str) -> str:
    """Output without colours and task prefixes, between newlines. Of a long one, both ends."""
    if len(output) > 2 * _KEPT:
        output = f"{output[:_KEPT]}\n[truncated]\n{output[-_KEPT:]}"
    if "\x1b" in output:
        output = _COLOUR.sub("", output)
    output = output.replace("\r\n", "\n").replace("\r", "\n")
    return _TASK_PREFIX.sub("\n", f"\n{output}\n")


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """The start of a line is searched for by its newline, which is far quicker than by `^`."""
    return re.compile(rf"\n{pattern[1:]}" if pattern.startswith("^") else pattern, re.MULTILINE)


def matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Where a pattern fits `plain` text. An empty pattern fits nowhere."""
    return _compiled(pattern).finditer(text) if pattern else iter(())


def line_of(match: re.Match[str]) -> str:
    """The line in which a match starts, without its padding."""
    start = match.string.rfind("\n", 0, match.start() + 1) + 1
    line = match.string[start : start + _LONGEST_QUOTED].partition("\n")[0]
    return " ".join(line.strip("= ").split()) or "(blank)"


def find_line(patterns: Patterns, text: str) -> str:
    """The first line of `plain` text that fits the earliest pattern that fits any, or nothing."""
    for pattern in patterns:
        if match := _compiled(pattern).search(text):
            return line_of(match)
    return ""


def _last_line(patterns: Patterns, text: str) -> int:
    end = max(match.end() for pattern in patterns for match in matches(pattern, text))
    return text.count("\n", 0, end)


def read_summary(runner: Runner, text: str) -> Summary | None:
    passed = find_line(runner.passed, text)
    if failed := find_line(runner.failed, text):
        if not passed or runner.running_total:
            return Summary("fail", failed, beside=passed)
        ends_well = _last_line(runner.passed, text) > _last_line(runner.failed, text)
        return Summary("fail", failed, beside=passed, mixed=ends_well)
    if passed:
        return Summary("pass", passed)
    empty = find_line(runner.empty, text)
    return Summary("empty", empty) if empty else None


_MARKS = [(mark, runner) for runner in RUNNERS for mark in runner.marks]


def summaries_in(text: str) -> Seen:
    """Every runner that shows itself in the output of a task, a script or a commit hook."""
    marked = {runner.name: runner for mark, runner in _MARKS if mark in text}
    found = {name: summary for name in marked if (summary := read_summary(marked[name], text))}
    if "biome" in found:  # Ruff counts errors in the same words.
        found.pop("ruff", None)
    return [(marked[name], summary) for name, summary in found.items()]
