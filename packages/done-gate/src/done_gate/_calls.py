"""A session's prompts and finished tool calls as facts, the same way live and in replay."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from done_gate._changes.edits import Edits
from done_gate._events import Change, Fact, Probe, Prompt, Shipped, Unseen
from done_gate._probes.effects import git_words
from done_gate._probes.line import Step
from done_gate._probes.outcome import Result, probes_in
from done_gate._probes.shipping import shipped_by

AGENT_TOOLS = frozenset({"Agent", "Task"})
_READING_AGENTS = ("Explore", "Plan", "claude-code-guide")
_EXIT = re.compile(r"(?:Error: )?Exit code (\d{1,3})\n?")
_CUT = re.compile(r"<persisted-output>|\[\d+ (?:characters|lines) truncated\]")
_TAG = re.compile(r"<(task-id|output-file|summary)>([^<]*)</")
_SAID = {
    "test": r"\btests? (?:all |now |are )*(?:pass(?:ed|ing)|green)|\ball tests pass\b|\d passed\b",
    "commit": r"\bcommitted\b",
    "push": r"\bpushed\b",
    "ci": r"\b(?:ci|checks) (?:is |are |now |all )*(?:green|passed|passing)",
    "merge": r"\bmerged\b",
    "deploy": r"\b(?:deployed|published|released)\b",
    "skip": r"\b(?:don'?t|do not|no need to|never|without|skip) (?:re-?)?(?:run\w* |bother \w+ )?"
    r"(?:the |any )?(?:test|build|check|lint|verif|anything)|\bi(?:'ll| will) (?:test|run|verify)",
}
_SAYING = {what: re.compile(pattern) for what, pattern in _SAID.items()}
_QUESTION = re.compile(r"[^.,!\n]*\?")
_WISH = re.compile(
    r"\b(?:until|make|keep|check|verify|confirm|should|must|say|tell|ensure|sure|get|so that|if"
    r"|once|when|be|not|isn'?t)\b[^.!\n]*$"
)
_RUNS_CHECKS = re.compile(r"(?i)test|diagnostic|build|lint|exec|run_|terminal|shell|command|bash")
_TRIES_IT = re.compile(r"(?i)browser|playwright|puppeteer|chrome|preview|screenshot|simulator")


class Notice(NamedTuple):
    """Claude Code's word that a background command or agent has ended."""

    task: str
    file: str
    status: int | None


def prompt_of(text: str, prompt_id: str) -> Prompt:
    if text.lstrip().startswith(("<task-notification", "<teammate-message")):
        return Prompt(0.0, prompt_id, human=False)
    lowered = text[:4000].lower().replace("’", "'")
    found = ((what, pattern.search(lowered)) for what, pattern in _SAYING.items())
    said = tuple(what for what, match in found if match and (what == "skip" or _is_stated(match)))
    return Prompt(0.0, prompt_id, said=said)


def _is_stated(match: re.Match[str]) -> bool:
    before = match.string[max(0, match.start() - 60) : match.start()]
    return not (_WISH.search(before) or _QUESTION.match(match.string, match.end()))


def notices_in(text: str) -> Iterator[Notice]:
    for notice in text.split("<task-notification>")[1:]:
        tags = dict(reversed(_TAG.findall(notice)))
        code = re.search(r"exit code (\d{1,3})\)?$", tags.get("summary", ""))
        status = int(code[1]) if code else None
        yield Notice(tags.get("task-id", ""), tags.get("output-file", ""), status)


def failure_of(error: str) -> Result | None:
    """None when the command never ran."""
    if not (match := _EXIT.match(error)):
        return Result(error, None, stopped=True) if "timed out" in error[:80] else None
    output = error[match.end() :]
    stopped = "Command timed out" in output[:200] or "[Request interrupted" in output[:200]
    return Result(output, int(match[1]), bool(_CUT.search(output)), stopped)


def success_of(response: Mapping[str, Any]) -> Result:
    output = "\n".join(
        part for k in ("stdout", "stderr") if isinstance(part := response.get(k), str)
    )
    cut = "persistedOutputPath" in response or output.startswith("<persisted-output>")
    # Claude Code takes status 1 from a closing `grep` or `diff` for success.
    status = None if "returnCodeInterpretation" in response else 0
    return Result(output, status, cut, response.get("interrupted") is True)


def with_file(result: Result, path: object) -> Result:
    """The result with both ends of the file that holds all its output, if that is still there."""
    try:
        if not (isinstance(path, str) and os.path.isfile(path)):
            return result
        with open(path, "rb") as file:
            start = file.read(24_000)
            file.seek(max(file.tell(), os.fstat(file.fileno()).st_size - 24_000))
            return result._replace(output=(start + file.read()).decode(errors="replace"), cut=False)
    except (OSError, ValueError):
        return result


def facts_of_line(
    steps: Sequence[Step], result: Result | None, call_id: str, edits: Edits, cwd: str
) -> list[tuple[int, Fact]]:
    """In order, each with the index of its step. With no result, the line is still running."""
    probes = _probes_of(steps, result, call_id)
    placed: list[tuple[int, Fact]] = []
    failed = False
    switches = [index for index, step in enumerate(steps) if _checks_out(step)] or [0]
    for index, step in enumerate(steps):
        failed = failed and step.before in ("&&", "|")
        # What fails under a stash, or between a checkout and the way back, is the old code.
        old = edits.stashed or switches[0] < index < switches[-1]
        own = [p for at, p in probes if at == index and not (old and p.outcome == "fail")]
        facts: list[Fact] = []
        if not failed:
            changes = [c for effect in step.effects for c in edits.by_command(effect, cwd)]
            facts += changes if _surely_ran(step, result) else map(_doubted, changes)
            shipped = list(shipped_by(step, result or Result(status=None)))
            if any(each.action == "commit" and each.outcome != "fail" for each in shipped):
                edits.committed()
            facts += [*own, *shipped]
            stops = not step.pipe and result is not None and bool(result.status)
            failed = stops and "fail" in [p.outcome for p in own] + [s.outcome for s in shipped]
        placed += [(index, fact) for fact in facts or own]
    return placed


def _checks_out(step: Step) -> bool:
    return step.argv[:1] == ("git",) and git_words(step.argv)[0] in ("checkout", "switch")


def settled(steps: Sequence[Step], result: Result, call_id: str) -> list[Fact]:
    """What the late result of a line adds to what was known when it started."""
    probes = [probe for _, probe in _probes_of(steps, result, call_id)]
    return [*probes, *(fact for step in steps for fact in shipped_by(step, result))]


def _probes_of(
    steps: Sequence[Step], result: Result | None, call_id: str
) -> list[tuple[int, Probe]]:
    found = probes_in(steps, result or Result(status=None, cut=True))
    return [
        (
            index,
            p._replace(
                id=f"{call_id}/{index}/{p.check}", outcome=p.outcome if result else "running"
            ),
        )
        for index, p in found
    ]


def _surely_ran(step: Step, result: Result | None) -> bool:
    return result is None or not result.status or step.after != ""


def _doubted(change: Change) -> Change:
    return change._replace(by="guess") if change.by == "edit" else change


def may_run_checks(given: Mapping[str, Any]) -> bool:
    """Whether a subagent of this kind could."""
    return given.get("subagent_type") not in _READING_AGENTS


def facts_of_tool(tool: str, given: Mapping[str, Any]) -> list[Fact]:
    """What a successful call of a tool other than Claude Code's shell and editors tells."""
    if not tool.startswith("mcp__") and tool not in ("PowerShell", "Monitor"):
        return []
    if "merge_pull_request" in tool:
        return [Shipped(0.0, "merge", "pass", tool)]
    if _TRIES_IT.search(tool):
        return [Probe(scope="part", command=tool)]
    return [Unseen(0.0, tool)] if _RUNS_CHECKS.search(tool) or "command" in given else []
