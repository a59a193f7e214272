"""Each step's own exit status, as far as a line's one status and its output give it away."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from done_gate._probes.checks import Check
from done_gate._probes.step import Step
from done_gate._probes.summary import Summary, line_of, matches

_SHELL_ERRORS = (
    # zsh: `(eval):1: no matches found: *.log`, `(eval):1: == not found`, `zsh: parse error`.
    r"^(?:\(eval\)|zsh):(?:\w+:)?(?:\d+:)? [a-z ]+: (?P<word>.+)$",
    r"^(?:\(eval\)|zsh):(?:\w+:)?(?:\d+:)? (?:(?P<word>\S+) not found$|(?![a-z ]+: ))",
    # bash and sh: `bash: line 1: cd: web: No such file or directory`, `sh: 1: vitest: not found`.
    r"^\S*: (?:eval: )?(?:line \d+: |\d+: )?(?:cd: )?(?P<word>\S+): "
    r"(?:(?:command )?not found|No such file|Permission denied|cannot execute|Is a directory)",
    r"^\S*: command not found:? ?(?P<word>\S*)",
)
_CANNOT_FAIL = frozenset({"cd", "echo", "export", "set"})
"""Or if they do, the shell says so."""
_STATUS_MARKERS = ("$?",)
_PIPE_STATUS_MARKERS = ("${PIPESTATUS[0]}", "${pipestatus[1]}", "$pipestatus[1]")


class Result(NamedTuple):
    """What a whole line gave."""

    output: str = ""
    status: int | None = 0
    """None when it is not known."""
    cut: bool = False
    """The end of the output is missing."""
    stopped: bool = False
    """It was ended before it finished."""
    running: bool = False
    """It went on in the background, and has not ended yet."""


class ShellError(NamedTuple):
    """The shell's word that it could not start a command."""

    line: str
    steps: tuple[int, ...]
    """Those that hold the word which it names. None do when a script's own command is meant."""


Said = Mapping[tuple[int, Check], Summary | None]
"""What the output says of each check, by the index of its step."""


def shell_errors(steps: Sequence[Step], text: str) -> list[ShellError]:
    found = [match for pattern in _SHELL_ERRORS for match in matches(pattern, text)]
    return [ShellError(line_of(match), _holding(steps, match["word"])) for match in found[:20]]


def _holding(steps: Sequence[Step], word: str | None) -> tuple[int, ...]:
    """zsh names `====` as `===`."""
    if not word:
        return ()
    spellings = {word, f"={word}"}
    return tuple(
        index
        for index, step in enumerate(steps)
        if not spellings.isdisjoint((*step.argv, *step.shown.split())) or step.log.endswith(word)
    )


def chain_after(steps: Sequence[Step], index: int) -> range:
    """The later steps that run only if this one's pipeline succeeds, or that are a part of it."""
    end = index + 1
    while steps[index].after == "&&" and end < len(steps) and steps[end].before in ("&&", "|"):
        end += 1
    return range(index + 1, end)


class Statuses(NamedTuple):
    steps: Sequence[Step]
    result: Result
    text: str
    said: Said
    errors: Sequence[ShellError] = ()

    def of(self, index: int) -> int | None:
        """The step's own exit status. None when nothing tells."""
        step = self.steps[index]
        if step.masked:
            return None
        if (echoed := self._echoed(index)) is not None:
            return echoed
        if not self._is_passed_on(index) or step.before == "||":
            return None
        if self._fallback_spoke(index):
            return 1
        if self.result.status == 0 and step.ends_line:
            return 0
        if self._something_ran_after(index):
            return 0
        return self.result.status if self._nothing_else_can_fail(index) else None

    def was_skipped(self, index: int) -> bool:
        """Whether an earlier check failed, and the `&&` after it kept this step from running."""
        if self.result.status == 0:
            return False
        failed = [
            at for (at, _), summary in self.said.items() if summary and summary.outcome == "fail"
        ]
        return any(
            self._is_passed_on(at) and index in chain_after(self.steps, at) and self.of(at) != 0
            for at in failed
            if at < index
        )

    def _is_passed_on(self, index: int) -> bool:
        """Whether the step's status is that of its pipeline, and counts in the line."""
        step = self.steps[index]
        if step.masked:
            return False
        if not step.pipe:
            return step.sure
        return step.sure and any("pipefail" in earlier.argv for earlier in self.steps[:index])

    def _something_ran_after(self, index: int) -> bool:
        """Whether a step that needs this one's success has left a trace."""
        chain = chain_after(self.steps, index)[len(self.steps[index].pipe) :]
        own = {summary.line for (at, _), summary in self.said.items() if at == index and summary}
        later = (summary for (at, _), summary in self.said.items() if at in chain)
        if any(summary and summary.line not in own for summary in later):
            return True
        if any(error.steps and error.steps[0] in chain for error in self.errors):
            return True
        return any(self._was_echoed(self.steps[at]) for at in chain)

    def _nothing_else_can_fail(self, index: int) -> bool:
        step = self.steps[index]
        return step.ends_line and self._alone_can_fail(index, until=len(self.steps))

    def _alone_can_fail(self, index: int, until: int) -> bool:
        earlier = [each for each in self.steps[:index] if each.after == "&&"]
        others = (*earlier, *self.steps[index + 1 : until])
        is_one_check = len(self.steps[index].checks) <= 1
        return is_one_check and all(
            not each.argv or each.argv[0] in _CANNOT_FAIL for each in others
        )

    def _fallback_spoke(self, index: int) -> bool:
        """Whether `check || echo FAILED` printed its word."""
        at = chain_after(self.steps, index).stop
        if at == len(self.steps) or self.steps[at].before != "||":
            return False
        return self._was_echoed(self.steps[at]) and self._alone_can_fail(index, until=at)

    def _was_echoed(self, step: Step) -> bool:
        return len(step.echoes) > 1 and f"\n{step.echoes}\n" in self.text

    def _echoed(self, index: int) -> int | None:
        """The status that `check; echo "exit: $?"` printed."""
        step = self.steps[index]
        following = self.steps[index + len(step.pipe) + 1 :][:1]
        if step.after != ";" or not following:
            return None
        said = following[0].echoes
        for marker in _PIPE_STATUS_MARKERS if step.pipe else _STATUS_MARKERS:
            head, found, tail = said.partition(marker)
            pattern = rf"(?m)^{re.escape(head)}(\d{{1,3}}){re.escape(tail)}$"
            statuses = set(re.findall(pattern, self.text)) if found else set()
            if len(statuses) == 1:
                return int(statuses.pop())
        return None
