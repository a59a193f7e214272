"""Recording what a tool call checked, changed and shipped."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from done_gate._calls import (
    facts_of_line,
    facts_of_tool,
    failure_of,
    settled,
    success_of,
    with_file,
)
from done_gate._changes.authorship import names, step_writers
from done_gate._changes.edits import EDIT_TOOLS, Edits, edited_path
from done_gate._events import Change, Fact, Probe
from done_gate._live.tracker import Tracker, is_fingerprinted
from done_gate._paths import role
from done_gate._probes.line import Step, only_looks, read_line
from done_gate._probes.outcome import Result
from done_gate._rows import append, facts_of
from done_gate._settings import Settings, load_settings
from hook_core.hooks import Event
from hook_core.masking import mask


def record(event: Event, facts: Iterable[Fact]) -> None:
    for fact in facts:
        append(event.session, fact, agent=event.text("agent_id") or None)


def _line(event: Event) -> str:
    """Empty when there is nothing in it for the gate."""
    line = event.tool_input.get("command")
    return line if isinstance(line, str) and not only_looks(line) else ""


def before_command(event: Event) -> None:
    if not (line := _line(event)):
        return
    settings = load_settings(event.env.project_dir)
    steps = read_line(line, str(event.cwd), settings.probes)
    if settings.mode != "off" and any(step.checks or step.formats for step in steps):
        with Tracker.held(event.env, event.session, settings) as tracker:
            entry = tracker.open.setdefault(event.text("tool_use_id"), {"cwd": str(event.cwd)})
            record(event, tracker.own_changes(event.cwd))
            entry["writes"] = any(step.may_write for step in steps)


def after_call(event: Event) -> None:
    line = _line(event) if event.tool_name == "Bash" else ""
    if not line and (event.tool_name == "Bash" or event.name != "PostToolUse"):
        return
    settings = load_settings(event.env.project_dir)
    if settings.mode == "off":
        return
    if line:
        _after_command(event, line, settings)
    elif event.tool_name not in EDIT_TOOLS:
        record(event, facts_of_tool(event.tool_name, event.tool_input))
    elif role(path := edited_path(event.tool_input)) != "inert" and not _tracked(event, path):
        response = event.payload.get("tool_response")
        record(event, _edits(event).by_tool(event.tool_input, response, str(event.cwd)))


def _tracked(event: Event, path: str) -> bool:
    return is_fingerprinted(event.session, (event.cwd / path).parent if path else event.cwd)


def _edits(event: Event, steps: Sequence[Step] = ()) -> Edits:
    edits = Edits(str(event.env.project_dir), event.text("tool_use_id"))
    if any(e.verb == "remove" for s in steps for e in s.effects) and not _tracked(event, ""):
        edits.note(*(c for c in facts_of(event.session.rows("change")) if isinstance(c, Change)))
    return edits


def _result(event: Event, response: dict[str, Any]) -> Result | None:
    if event.name == "PostToolUseFailure":
        return failure_of(event.text("error")) or Result(status=None, stopped=True)
    if "backgroundTaskId" in response:
        return None
    return with_file(success_of(response), response.get("persistedOutputPath"))


def _after_command(event: Event, line: str, settings: Settings) -> None:
    response = event.payload.get("tool_response")
    response = response if isinstance(response, dict) else {}
    call_id, cwd = event.text("tool_use_id"), str(event.cwd)
    steps: Sequence[Step] = read_line(line, cwd, settings.probes)
    if steps and not Path(steps[-1].folder).is_dir():  # The shell has already made its `cd`.
        cwd = str(event.env.project_dir)
        steps = read_line(line, cwd, settings.probes)
    result = _result(event, response)
    if result and not any(step.checks or step.formats for step in steps):
        facts = _line_facts(event, steps, result, cwd)
        if not any(isinstance(fact, Probe) and fact.check != "run" for _, fact in facts):
            record(event, (fact for _, fact in facts))
            return
    with Tracker.held(event.env, event.session, settings) as tracker:
        entry = tracker.open.setdefault(call_id, {"cwd": cwd})
        steps = read_line(line, entry["cwd"], settings.probes)
        steps, result = _with_logs(steps, result)
        facts = _line_facts(event, steps, result, entry["cwd"])
        if result is None:
            task, file = response.get("backgroundTaskId"), response.get("backgroundOutputPath")
            entry |= {"line": mask(line), "task": task, "file": file}
        else:
            entry["writes"] = False
            changes = tracker.own_changes(event.cwd, list(step_writers(steps)))
            facts += [(_author(change, steps), change._replace(at=0.0)) for change in changes]
            del tracker.open[call_id]
        hidden = _on_other_content(steps) if _tracked(event, "") else set()
        if entry.get("exact"):
            hidden |= {i for i, step in enumerate(steps) if "done-gate" in step.shown}
        facts.sort(key=lambda pair: pair[0])
        record(event, (f for i, f in facts if not (isinstance(f, Probe) and i in hidden)))


def _line_facts(
    event: Event, steps: Sequence[Step], result: Result | None, cwd: str
) -> list[tuple[float, Fact]]:
    """Without the changes that a fingerprint knows better."""
    facts = facts_of_line(steps, result, event.text("tool_use_id"), _edits(event, steps), cwd)
    return [(i, f) for i, f in facts if not (isinstance(f, Change) and _tracked(event, f.path))]


def _with_logs(
    steps: Sequence[Step], result: Result | None
) -> tuple[Sequence[Step], Result | None]:
    """Output that went to a file is read from there."""
    for log in {step.log for step in steps if step.checks and step.log and not step.pipe}:
        if result and (logged := with_file(Result(), log).output):
            steps = [step._replace(log="") if step.log == log else step for step in steps]
            output = (
                result.output
                if logged[-200:].strip() in result.output
                else f"{result.output}\n{logged}"
            )
            result = result._replace(output=output)
    return steps, result


def _author(change: Change, steps: Sequence[Step]) -> float:
    """Where in the line the change belongs. In doubt, as early as it can have been made."""
    writers = [(i, writer) for i, step in enumerate(steps) for writer in step_writers([step])]
    naming = [i for i, writer in writers if names(writer, change.path)]
    index = naming[-1] if naming else next((i for i, w in writers if not w.paths), -1)
    return index + 0.5 if any(step.checks for step in steps) else -1


def _on_other_content(steps: Sequence[Step]) -> set[int]:
    """The steps between a change and its undoing, which no fingerprint sees."""
    verbs = [{effect.verb for effect in step.effects} for step in steps]
    first = next((i for i, each in enumerate(verbs) if each & {"stash", "edit"}), len(steps))
    last = max(
        (i for i, v in enumerate(verbs) if v & {"pop", "restore", "copy", "move"}), default=0
    )
    return set(range(first + 1, last))


def settle_background(
    event: Event, tracker: Tracker, settings: Settings, task: str, file: str, status: int | None
) -> None:
    """Record how a line that went on in the background came out."""
    for call_id, entry in list(tracker.open.items()):
        if entry.get("task") == task:
            steps = read_line(entry["line"], entry["cwd"], settings.probes)
            result = with_file(Result("", status, cut=True), file or entry["file"])
            steps_read, logged = _with_logs(steps, result)
            record(event, settled(steps_read, logged or result, call_id))
            del tracker.open[call_id]
