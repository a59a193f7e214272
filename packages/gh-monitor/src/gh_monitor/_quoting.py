"""Other people's text, made fit to show an agent: masked, bounded and marked as data. Pure."""

import re

from hook_core.display import shorten, visible
from hook_core.masking import mask

LONGEST_SENTENCE = 600

_LONGEST_LINE = 240
_MOST_LOG_LINES = 40
_MOST_SEARCHED = 50_000
_ENDING = 15
"""How many of a step's last lines are worth showing whatever they say."""
_OVERHANG = 4000
"""Text is masked this far past its cut, which could leave half a secret that no pattern knows."""

# The runner's time stamp before each line, and colours.
_NOISE = re.compile(r"^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?|\x1b\[[0-9;?]*[A-Za-z]", re.MULTILINE)
# Lines that name an error, such as `E   assert 2 == 3`, `--- FAIL: TestSum` or `app.py:12: …`.
_TELLING = re.compile(
    r"##\[error\]|^E {2,}|^\s*(?:not ok|[✕✗✖×●] )|\bFAIL(?:ED|URE)?\b|\bERR(?:OR\b|!)|Traceback"
    r"|\b[Ee]rror(?:\[\w+\]| \w+\d)?:|(?:Error|Exception)\b:|\bpanic(?::|ked)|^\S+:\d+(?::\d+)?: "
    r"|^\s*\d+:\d+\s+error\b|^\s*(?:Expected|Received|left|right)\b.*:"
)
# Tags of the kind that a client puts around its own messages.
_TAG = re.compile(r"<(?=/?[A-Za-z]+[-_:][A-Za-z])")


def inline(text: str, most: int = _LONGEST_LINE) -> str:
    """`text` on one line."""
    return _cut(" ".join(mask(text[: most + _OVERHANG]).split()), most)


def quote(text: str, most: int) -> str:
    """`text` with a bar before every line, in about `most` characters."""
    lines: list[str] = []
    for line in mask(text[: most + _OVERHANG]).strip("\r\n").splitlines():
        if most <= 0:
            lines.append("…")
            break
        lines.append(_cut(line, most))
        most -= len(lines[-1]) + 3
    return "\n".join(f"| {line}".rstrip() for line in lines)


def telling_lines(log: str, most: int) -> str:
    """From an Actions job's log, the failed step's errors and its ending, in `most` characters."""
    step = _failed_step(_NOISE.sub("", log).splitlines())
    lines = [line[:1000] for line in step[-_MOST_SEARCHED:]]
    if any("PRIVATE KEY" in line for line in lines):
        # The one secret that spans lines, and is known only by its first.
        lines = mask("\n".join(lines)).split("\n")
    picked: dict[int, str] = {}
    for number in _by_worth(lines)[:_MOST_LOG_LINES]:
        line = _cut(mask(lines[number]).replace("##[error]", "Error: "), _LONGEST_LINE)
        most -= len(line) + 7  # With room for its bar, and for the mark of a gap before it.
        if most < 0:
            break
        picked[number] = line
    shown = []
    for number in sorted(picked):
        if number > 0 and number - 1 not in picked:
            shown.append("…")
        shown.append(picked[number])
    return "\n".join(shown)


def _by_worth(lines: list[str]) -> list[int]:
    """The numbers of the lines that are worth showing, the best first, since room may run out."""
    ending = range(max(len(lines) - _ENDING, 0), len(lines))
    errors = [n for n in range(ending.start) if _TELLING.search(lines[n])]
    last_errors = [n for n in ending if _TELLING.search(lines[n])]
    explanations = [n + 1 for n in errors]
    ranked = [*errors[:5], *last_errors, *reversed(ending), *errors[5:20], *explanations]
    return list(dict.fromkeys(ranked))


def _failed_step(lines: list[str]) -> list[str]:
    """The output of the step that ended the job, without the clean-up after it."""
    end = _end_of_failure(lines)
    steps = [n for n in range(end) if lines[n].startswith("##[group]Run ")]
    step = lines[max(steps, default=0) : end]
    if steps and "##[endgroup]" in step:
        # The group repeats the script and lists the step's environment.
        step = [step[0], *step[step.index("##[endgroup]") :]]
    step = [line.removeprefix("##[group]") for line in step if line != "##[endgroup]"]
    return [line for line in step if line.strip()]


def _end_of_failure(lines: list[str]) -> int:
    """The number of the first line after the failed step."""
    errors = [n for n, line in enumerate(lines) if line.startswith("##[error]")]
    exits = [n for n in errors if "Process completed with exit code" in lines[n]]
    if exits:
        return exits[0] + 1
    if errors:
        return errors[-1] + 1
    cleanups = [n for n, line in enumerate(lines) if line.startswith("Post job cleanup")]
    return min(cleanups, default=len(lines))


def _cut(line: str, most: int) -> str:
    return shorten(_TAG.sub("‹", visible(line)), most)
