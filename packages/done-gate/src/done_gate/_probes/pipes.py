"""What a pipe, a redirect or a cut may have kept out of a check's output."""

import re
from collections.abc import Sequence

from done_gate._probes.line import Step
from done_gate._probes.recognise import Argv

SEARCHES = ("grep", "egrep", "rg")
_KEEPS_THE_END = ("tail", "cat", "tee", "sed", "tr", "sort", "uniq", "cut")
_SEEKS_FAILURES = re.compile(r"(?i)fail|err|test result")
_GAP = re.compile(r"\[[^\]\n]{0,30}(?:truncated|elided|omitted)[^\]\n]{0,30}\]")


def is_searched(step: Step) -> bool:
    return any(argv[0] in SEARCHES for argv in step.pipe)


def is_digested(step: Step) -> bool:
    """Whether a program of the agent's own sums the output up."""
    return any(argv[0] not in (*SEARCHES, *_KEEPS_THE_END, "head") for argv in step.pipe)


def drops_lines(step: Step, text: str) -> bool:
    return bool(_GAP.search(text)) or any(
        _is_full(argv, text) if argv[0] in ("head", "tail") else argv[0] not in ("cat", "tee")
        for argv in step.pipe
    )


def hides_failures(step: Step, later: Sequence[Step], text: str) -> bool:
    shown = any(step.log.endswith(word) for each in later for word in each.argv[1:] if word)
    return bool(step.log and not shown) or any(_may_hide(argv, text) for argv in step.pipe)


def _may_hide(argv: Argv, text: str) -> bool:
    if argv[0] not in SEARCHES:
        return _is_full(argv, text) if argv[0] == "head" else argv[0] not in _KEEPS_THE_END
    flags = "".join(word for word in argv[1:] if re.fullmatch(r"-\w+", word))
    seeks = bool(_SEEKS_FAILURES.search(" ".join(argv[1:])))
    return not set("cqo").isdisjoint(flags) or seeks == ("v" in flags)


def _is_full(argv: Argv, text: str) -> bool:
    """Whether `head` or `tail` printed as much as it may, and so probably had more."""
    limit = re.search(r"\d{1,9}", " ".join(argv[1:]))
    blank = 2 if argv[0] == "tail" else 0  # Claude Code trims blank lines off both ends.
    return "-c" in argv or text.strip("\n").count("\n") + 1 + blank >= int(
        limit[0] if limit else 10
    )
