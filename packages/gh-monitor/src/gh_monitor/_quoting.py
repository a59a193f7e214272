"""Other people's text, made fit to show an agent: masked, bounded and marked as data. Pure."""

import re

from hook_core.display import visible
from hook_core.masking import mask

_LONGEST_LINE = 240
_MOST_LOG_LINES = 40
_MOST_SEARCHED = 50_000
_ENDING = 15

_NOISE = re.compile(r"^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?|\x1b\[[0-9;?]*[A-Za-z]", re.MULTILINE)
_TELLING = re.compile(
    r"##\[error\]|^E {2,}|^\s*(?:not ok|[✕✗✖×●] )|\bFAIL(?:ED|URE)?\b|\bERR(?:OR\b|!)|Traceback"
    r"|\b[Ee]rror(?:\[\w+\]| \w+\d)?:|(?:Error|Exception)\b:|\bpanic(?::|ked)|^\S+:\d+(?::\d+)?: "
    r"|^\s*\d+:\d+\s+error\b|^\s*(?:Expected|Received|left|right)\b.*:"
)
# Tags of the kind that a client puts around its own messages.
_TAG = re.compile(r"<(?=/?[A-Za-z]+[-_:][A-Za-z])")


def inline(text: str, most: int = _LONGEST_LINE) -> str:
    """`text` on one line."""
    return _cut(" ".join(mask(text[: most + 4000]).split()), most)


def quote(text: str, most: int) -> str:
    """`text` with a bar before every line, in about `most` characters."""
    lines: list[str] = []
    for line in mask(text[: most + 4000]).strip("\r\n").splitlines():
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
    ending = range(max(len(lines) - _ENDING, 0), len(lines))
    errors = [n for n, line in enumerate(lines[: ending.start]) if _TELLING.search(line)]
    last_errors = [n for n in ending if _TELLING.search(lines[n])]
    # In order of worth, since the room may run out. What follows an error often explains it.
    wanted = [*errors[:5], *last_errors, *reversed(ending), *errors[5:20], *(n + 1 for n in errors)]
    picked: dict[int, str] = {}
    for n in list(dict.fromkeys(wanted))[:_MOST_LOG_LINES]:
        line = _cut(mask(lines[n]).replace("##[error]", "Error: "), _LONGEST_LINE)
        if (most := most - len(line) - 7) < 0:
            break
        picked[n] = line
    gapped = (("…\n" if n and n - 1 not in picked else "") + picked[n] for n in sorted(picked))
    return "\n".join(gapped)


def _failed_step(lines: list[str]) -> list[str]:
    """The output of the step that ended the job, without the clean-up after it."""
    errors = [n for n, line in enumerate(lines) if line.startswith("##[error]")]
    exits = [n for n in errors if "Process completed with exit code" in lines[n]]
    cleanup = (n for n, line in enumerate(lines) if line.startswith("Post job cleanup"))
    end = exits[0] + 1 if exits else errors[-1] + 1 if errors else next(cleanup, len(lines))
    steps = [n for n in range(end) if lines[n].startswith("##[group]Run ")]
    step = lines[steps[-1] if steps else 0 : end]
    if steps and "##[endgroup]" in step:
        # The group repeats the script and lists the step's environment.
        step = [step[0], *step[step.index("##[endgroup]") :]]
    step = [line.removeprefix("##[group]") for line in step if line != "##[endgroup]"]
    return [line for line in step if line.strip()]


def _cut(line: str, most: int) -> str:
    line = _TAG.sub("‹", visible(line))
    return line if len(line) <= most else line[:most] + "…"
