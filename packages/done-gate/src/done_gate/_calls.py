"""A session's prompts and finished tool calls as facts, the same way live and in replay."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from done_gate._changes.edits import Edits
from done_gate._claims import read_prompt
from done_gate._events import Change, Fact, Probe, Prompt, Shipped, Unseen
from done_gate._paths import is_within, language
from done_gate._probes.effects import Effect
from done_gate._probes.line import Step, read_line
from done_gate._probes.outcome import Result, probes_in
from done_gate._probes.reach import absolute
from done_gate._probes.shipping import shipped_by
from hook_core import calls
from hook_core.transcript import HookRun

_END_OF_A_FILE = 24_000
_RUNS_CHECKS = re.compile(r"(?i)test|diagnostic|build|lint|exec|run_|terminal|shell|command|bash")
_TRIES_IT = re.compile(r"(?i)browser|playwright|puppeteer|chrome|preview|screenshot|simulator")
_SHOWS_A_HOOK = re.compile(r"(?i)husky|lefthook|lint-staged|pre-(?:commit|push)")
_ENTERS_A_FOLDER = re.compile(
    r"(?m)^(?:[>$] )?(?:\(?cd ([\w./-]+) ?(?:&&|;)"
    r"|(?:p?npm|yarn|bun|go|uv|uv run) (?:--prefix|--cwd|--dir|--directory|-C)[ =]([\w./-]+))"
    r"|: Entering directory '([^'\n]+)'"
)
"""As make, just and npm echo a recipe, and as make announces a folder."""
_MOST_ENTERED = 50
_STILL_RUNNING = Result(status=None, cut=True, running=True)


class Line(NamedTuple):
    """A command line that the session ran."""

    call: str
    steps: Sequence[Step]
    cwd: str


def respelled(steps: Sequence[Step], spell: Callable[[str], str]) -> list[Step]:
    """With the places of each check written as the project's own files are."""
    return [
        step._replace(
            folder=spell(step.folder),
            started_in=spell(step.started_in),
            limits=step.limits._replace(targets=tuple(map(spell, step.limits.targets))),
        )
        if step.checks or step.folder.startswith(("~", "$"))
        else step
        for step in steps
    ]


def prompt_of(text: str, prompt_id: str) -> Prompt:
    if calls.speaker_of(text) in ("task", "teammate"):
        return Prompt(prompt_id=prompt_id, human=False)
    return Prompt(prompt_id=prompt_id, said=read_prompt(text))


def outcome_of(result: calls.Result) -> Result:
    """With the end of its output, where the client has put that in a file."""
    outcome = Result(result.output, result.status, result.cut, result.stopped)
    return with_file(outcome, result.output_file) if result.cut else outcome


def with_file(result: Result, path: str) -> Result:
    """The result with both ends of the file that holds all its output, if that is still there."""
    try:
        if not os.path.isfile(path):
            return result
        with open(path, "rb") as file:
            start = file.read(_END_OF_A_FILE)
            file.seek(max(file.tell(), os.fstat(file.fileno()).st_size - _END_OF_A_FILE))
            return result._replace(output=(start + file.read()).decode(errors="replace"), cut=False)
    except (OSError, ValueError):
        return result


def facts_of_line(line: Line, result: Result | None, edits: Edits) -> list[tuple[int, Fact]]:
    """In order, each with the index of its step. With no result, the line is still running."""
    probes = _probes_of(line, result)
    placed: list[tuple[int, Fact]] = []
    is_skipped = False
    for index, step in enumerate(line.steps):
        is_skipped = is_skipped and step.before in ("&&", "|")
        own = [
            _under_stash(probe) if edits.stashed else probe for at, probe in probes if at == index
        ]
        if is_skipped:
            placed += [(index, probe) for probe in own]
            continue
        if step.git and step.found.action == ("worktree", "add"):
            edits.worktrees.update(absolute(path, step.folder) for path in step.found.texts[:1])
        changes = _changes_of(step, line, result, edits)
        shipped = _shipped_by(step, line, result)
        if any(each.action == "commit" and each.outcome != "fail" for each in shipped):
            edits.committed()
        facts: list[Fact] = [*changes, *own, *shipped, *_hooks_run(step, line, result)]
        placed += [(index, fact) for fact in facts]
        has_failed = "fail" in [each.outcome for each in own] + [each.outcome for each in shipped]
        is_skipped = has_failed and not step.pipe and result is not None and bool(result.status)
    return placed


def settled(line: Line, result: Result) -> list[Probe | Shipped]:
    """What the late result of a line adds to what was known when it started."""
    probes = [probe for _, probe in _probes_of(line, result)]
    return [*probes, *(fact for step in line.steps for fact in _shipped_by(step, line, result))]


def _probes_of(line: Line, result: Result | None) -> list[tuple[int, Probe]]:
    found = []
    for index, probe in probes_in(line.steps, result or _STILL_RUNNING):
        step = line.steps[index]
        probe = replace(
            probe,
            id=f"{line.call}/{index}/{probe.check}",
            call=line.call,
            outcome=probe.outcome if result else "running",
            baseline=_is_on_other_code(index, line.steps, probe),
            entered=_entered(step, result) if probe.task and result else (),
            script=probe.check == "run" and _is_a_script(step),
            by_hook=bool(step.git),
            started_in=step.started_in if step.started_in != probe.folder else "",
        )
        found.append((index, probe))
    return found


def _under_stash(probe: Probe) -> Probe:
    """The stash may hold work from before the session, which no change of ours accounts for."""
    return replace(probe, baseline=True) if probe.outcome == "fail" else probe


def _is_on_other_code(index: int, steps: Sequence[Step], probe: Probe) -> bool:
    """Whether a step stands between a stash, an edit or a checkout, and the way back."""
    if index in (0, len(steps) - 1):
        return False
    before, after = steps[:index], steps[index + 1 :]
    if any(map(_checks_out, before)) and any(map(_checks_out, after)):
        return True
    done = [effect for step in before for effect in step.effects]
    undone = [effect for step in after for effect in step.effects]
    if any(each.verb == "stash" for each in done) and any(each.verb == "pop" for each in undone):
        return True
    edits = [each for each in done if each.verb == "edit"]
    if any(_edits_again(first, later, probe) for first in edits for later in undone):
        return True
    edited = [path for each in edits for path in each.paths]
    return any(is_within(path, back) for back in _put_back(undone) for path in edited)


def _edits_again(first: Effect, later: Effect, probe: Probe) -> bool:
    """Agents break the code for a moment, to see that a test fails."""
    if later.verb != "edit" or set(first.paths).isdisjoint(later.paths):
        return False
    is_the_opposite = bool(first.swap) and first.swap == later.swap[::-1]
    return is_the_opposite or probe.outcome == "fail"


def _entered(step: Step, result: Result) -> tuple[str, ...]:
    folders = ("".join(match) for match in _ENTERS_A_FOLDER.findall(result.output))
    return tuple(dict.fromkeys(absolute(folder, step.folder) for folder in folders))[:_MOST_ENTERED]


def _put_back(effects: Sequence[Effect]) -> Iterator[str]:
    for effect in effects:
        if effect.verb == "restore":
            yield from effect.paths
        elif effect.verb in ("copy", "move"):
            yield from effect.paths[-1:]


def _checks_out(step: Step) -> bool:
    return step.git in ("checkout", "switch") and step.brings_commits


def _is_a_script(step: Step) -> bool:
    """Whether it runs a file or a task, and not inline code or a common tool."""
    program = step.shown.partition(" ")[0]
    by_path = "/" in program and not program.startswith(("/usr/", "/bin/")) and "=" not in program
    by_path = by_path and not step.found.interprets
    return by_path or bool(step.found.tasks) or any(map(language, step.argv[:3]))


def _changes_of(step: Step, line: Line, result: Result | None, edits: Edits) -> list[Change]:
    changes = [change for effect in step.effects for change in edits.by_command(effect, line.cwd)]
    if step.leaves_the_commit:
        changes += edits.left_the_commit()
    surely_ran = result is None or not result.status or step.after != ""
    return [
        replace(each, call=line.call, by=each.by if surely_ran or each.by != "edit" else "guess")
        for each in changes
    ]


def _shipped_by(step: Step, line: Line, result: Result | None) -> list[Shipped]:
    found = shipped_by(step, result or _STILL_RUNNING)
    return [replace(fact, call=line.call) for fact in found]


def _hooks_run(step: Step, line: Line, result: Result | None) -> Iterator[Unseen]:
    """A hook that names itself in the output may have run checks that print nothing."""
    if step.git in ("commit", "push") and result and not result.status:
        lines = (each for each in result.output[:4000].split("\n") if not each.startswith("["))
        if any(map(_SHOWS_A_HOOK.search, lines)):
            yield Unseen(what=f"a {step.git} hook", call=line.call)


def facts_of_hook(hook: HookRun) -> list[Fact]:
    """Another's hook after a call may check the code, unless it is known to format or to look."""
    steps = read_line(hook.command, hook.origin.cwd)
    may_check = any(step.checks or (step.runs and _is_a_script(step)) for step in steps)
    is_ours = "claudenext" in hook.command
    return [Unseen(what="a hook of yours", call=hook.id)] if may_check and not is_ours else []


def facts_of_tool(call: calls.Call) -> list[Fact]:
    """What a successful call tells, of a tool other than Claude Code's own shell and editors."""
    match call:
        case calls.Mcp(name="merge_pull_request"):
            return [Shipped(action="merge", outcome="pass", command=call.tool, attempt=True)]
        case calls.Mcp() if _TRIES_IT.search(call.tool):
            return [Probe(scope="part", command=call.tool)]
        case calls.Mcp() if _RUNS_CHECKS.search(call.tool) or "command" in call.arguments:
            return [Unseen(what=call.tool)]
        case calls.ForeignShell() | calls.Shell(streams=True):
            return [Unseen(what=call.tool)]
    return []
