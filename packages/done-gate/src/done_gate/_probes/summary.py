"""Reading a runner's own summary out of a command's output."""

import functools
import re
from typing import NamedTuple

from done_gate._events import Outcome
from done_gate._probes.runners import RUNNERS, Runner

_KEPT = 24_000
_COLOUR = re.compile(r"\x1b(?:\[[0-9;?]*[A-Za-z]|\(B)")
# What mise, turbo, pnpm, concurrently and compose put before each line of a task's output.
_PREFIX = re.compile(
    r"\n(?:\[[a-z0-9][\w:./@-]*\] (?!ERROR)|[\w@./-]+[: ](?:test|lint|build|type-?check)[\w:-]*: "
    r"|[\w-]+-\d+ +\| )"
)


class Summary(NamedTuple):
    outcome: Outcome
    line: str
    passed: int = 0
    beside: str = ""
    """The line of a pass that is there as well as the failure."""
    mixed: bool = False
    """A pass comes after the last failure, which may then be an earlier run's."""


def plain(output: str) -> str:
    """Output without colours and task prefixes. Of a long one, both ends."""
    if len(output) > 2 * _KEPT:
        output = f"{output[:_KEPT]}\n[truncated]\n{output[-_KEPT:]}"
    if "\x1b" in output:
        output = _COLOUR.sub("", output)
    return _PREFIX.sub("\n", "\n" + output.replace("\r\n", "\n").replace("\r", "\n") + "\n")


@functools.cache
def _compiled(pattern: str) -> tuple[re.Pattern[str], ...]:
    """Branches that start a line are searched for by their newline, which is far quicker."""
    first, *branches = pattern.split("|^")
    if first.startswith("^"):
        first, branches = "", [first[1:], *branches]
    # A branch may go on to alternatives that are free to start anywhere.
    anchored, free = [], [first] if first else []
    for branch in branches:
        head, rest = _first_alternative(branch)
        anchored.append(head)
        free += [rest] if rest else []
    sources = [rf"\n(?:{'|'.join(anchored)})"] * bool(anchored) + free
    return tuple(re.compile(source, re.MULTILINE) for source in sources)


def _first_alternative(pattern: str) -> tuple[str, str]:
    depth = 0
    for token in re.finditer(r"\\.|\[(?:\\.|[^\]])*\]|[()|]", pattern):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if token[0] == "|" and not depth:
            return pattern[: token.start()], pattern[token.end() :]
    return pattern, ""


def find_line(pattern: str, text: str) -> str:
    """The first line of `plain` text that matches, or nothing."""
    for compiled in _compiled(pattern) if pattern else ():
        if match := compiled.search(text):
            start = text.rfind("\n", 0, match.start() + 1) + 1
            line = text[start : start + 160].partition("\n")[0]
            return " ".join(line.strip("= ").split()) or "(blank)"
    return ""


def _last_line(pattern: str, text: str) -> int:
    ends = (match.end() for compiled in _compiled(pattern) for match in compiled.finditer(text))
    return text.count("\n", 0, max(ends))


def read_summary(runner: Runner, text: str) -> Summary | None:
    passed = find_line(runner.passed, text)
    if failed := find_line(runner.failed, text):
        mixed = bool(passed) and _last_line(runner.passed, text) > _last_line(runner.failed, text)
        return Summary("fail", failed, beside=passed, mixed=mixed and not runner.running_total)
    if passed:
        counts = _compiled(runner.total) if runner.total else ()
        total = sum(int(n[:9]) for pattern in counts for n in pattern.findall(text))
        # The line with the count says more than a row of dots before it.
        return Summary("pass", find_line(runner.total, text) if total else passed, total)
    empty = find_line(runner.empty, text)
    return Summary("empty", empty) if empty else None


_MARKS = [(mark, runner) for runner in RUNNERS for mark in runner.marks]


def summaries_in(text: str) -> list[tuple[Runner, Summary]]:
    """Every runner that shows itself in the output of a task, a script or a commit hook."""
    marked = {runner.commands: runner for mark, runner in _MARKS if mark in text}
    found = [(r, summary) for r in marked.values() if (summary := read_summary(r, text))]
    # Ruff and Biome count errors in the same words.
    if any(runner.commands.startswith("biome") for runner, _ in found):
        found = [pair for pair in found if pair[0].commands != "ruff check, ruff"]
    return found
