"""What a pipe, a redirect or a cut may have kept out of a check's output."""

import re
from collections.abc import Sequence

from done_gate._probes.step import Step
from hook_core.programs import Description

_SEARCHES = ("grep", "rg")
_KEEPS_EVERY_LINE = ("cat", "tee")
_KEEPS_THE_END = (*_KEEPS_EVERY_LINE, "tail", "sed", "tr", "sort", "uniq", "cut")
_SEEKS_FAILURES = re.compile(r"(?i)fail|err|test result")
_NAMES_A_PASS = re.compile(r"\W*+(?:ok|PASS|RUN|no test files|cached|)(?:\\s|\W)*")
_GAP = re.compile(r"\[[^\]\n]{0,30}(?:truncated|elided|omitted)[^\]\n]{0,30}\]")
_NUMBER = re.compile(r"\d{1,9}")
_USUAL_LINES = 10
_TRIMMED_LINES = 2
"""Claude Code trims blank lines off both ends of the output."""


def is_searched(step: Step) -> bool:
    return any(each.program in _SEARCHES for each in step.pipe)


def drops_only_passes(step: Step) -> bool:
    """Whether each search only takes out the lines of what went well, as `grep -v ^ok` does."""
    searches = [each for each in step.pipe if each.program in _SEARCHES]
    patterns = [word.text for each in searches for word in (*each.values("-e"), *each.operands)]
    alternatives = [text for pattern in patterns for text in pattern.split("|")]
    is_inverted = all(each.has("-v", "--invert-match") for each in searches)
    return is_inverted and all(map(_NAMES_A_PASS.fullmatch, alternatives))


def cuts_lines(step: Step) -> bool:
    """Whether a search keeps only the words that it looks for, and failures are not among them."""
    searches = (each for each in step.pipe if each.program in _SEARCHES)
    return any(
        each.has("-o", "--only-matching") and not _SEEKS_FAILURES.search(_arguments(each))
        for each in searches
    )


def is_digested(step: Step) -> bool:
    """Whether a program of the agent's own sums the output up."""
    return any(each.program not in (*_SEARCHES, *_KEEPS_THE_END, "head") for each in step.pipe)


def drops_lines(step: Step, text: str) -> bool:
    """Whether any of the step's output may be missing from `text`."""
    return bool(_GAP.search(text)) or any(_may_drop(each, text) for each in step.pipe)


def loses_the_start(step: Step, text: str) -> bool:
    return any(each.program == "tail" and _is_full(each, text) for each in step.pipe)


def hides_failures(step: Step, later: Sequence[Step], text: str) -> bool:
    """Whether the lines that tell of a failure may be missing from `text`."""
    words = (word for each in later for word in each.argv[1:] if word)
    if step.log and not any(map(step.log.endswith, words)):
        return True
    return any(_may_hide(each, text) for each in step.pipe)


def _may_drop(stage: Description, text: str) -> bool:
    if stage.program in ("head", "tail"):
        return _is_full(stage, text)
    return stage.program not in _KEEPS_EVERY_LINE


def _may_hide(stage: Description, text: str) -> bool:
    if stage.program == "head":
        return _is_full(stage, text)
    if stage.program not in _SEARCHES:
        return stage.program not in _KEEPS_THE_END
    if stage.has("-c", "--count", "-q", "--quiet", "-o", "--only-matching"):
        return True
    names_failures = bool(_SEEKS_FAILURES.search(_arguments(stage)))
    return names_failures if stage.has("-v", "--invert-match") else not names_failures


def _is_full(stage: Description, text: str) -> bool:
    """Whether `head` or `tail` printed as much as it may, and so probably had more."""
    if stage.has("-c"):
        return True
    number = _NUMBER.search(_arguments(stage))
    limit = int(number[0]) if number else _USUAL_LINES
    if stage.program == "tail":
        limit -= _TRIMMED_LINES
    return text.strip("\n").count("\n") + 1 >= limit


def _arguments(stage: Description) -> str:
    return " ".join(word.text for word in stage.arguments)
