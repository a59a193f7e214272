"""Recording what a tool call checked, changed and shipped."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from done_gate._calls import Line, facts_of_line, facts_of_tool, outcome_of, settled, with_file
from done_gate._changes.authorship import Authored, step_writers
from done_gate._changes.edits import Edits
from done_gate._events import Change, Fact, Probe, Shipped, Unseen
from done_gate._live.roots import is_fingerprinted, root_of, steps_in
from done_gate._live.state import OpenLine, load_state
from done_gate._live.tracker import Tracker
from done_gate._paths import relative, role
from done_gate._probes.line import Step, only_looks
from done_gate._probes.outcome import Result
from done_gate._rows import append
from done_gate._settings import Settings, load_settings
from hook_core.calls import EndedTask, FileEdit, Shell
from hook_core.hooks import Event
from hook_core.masking import mask, without_heredocs
from hook_core.records import read
from hook_core.repository import find_repository

_Placed = tuple[float, Fact]
"""A fact, with where in its line it belongs: a step's index, or between two."""
_HOOKS = {"commit": "pre-commit", "push": "pre-push"}


def before_call(event: Event) -> None:
    match event.call:
        case Shell(command=command, streams=False) if command and not only_looks(command):
            _before_command(event, command)
        case FileEdit(path=path) if role(relative(path, str(event.env.project_dir))) != "inert":
            _adopt(event, [(event.cwd / path).parent])


def after_call(event: Event) -> None:
    call = event.call
    is_a_line = isinstance(call, Shell) and not call.streams
    if isinstance(call, Shell) and is_a_line and only_looks(call.command):
        return
    settings = load_settings(event.env.project_dir, event.env)
    if settings.mode == "off":
        return
    if isinstance(call, Shell) and is_a_line:
        _after_command(event, call.command, settings)
    elif event.name != "PostToolUse":
        return
    elif not isinstance(call, FileEdit):
        _record(event, settings, facts_of_tool(call))
    elif not _is_tracked(event, call.path):
        changes = _edits(event).by_tool(call, event.result.original, str(event.cwd))
        _record(event, settings, [replace(change, call=event.call_id) for change in changes])


def settle_background(tracker: Tracker, ended: EndedTask) -> None:
    """Record how a line that went on in the background came out."""
    for call, entry in list(tracker.state.open.items()):
        if entry.task == ended.task:
            line = Line(call, tracker.steps(entry.line, entry.cwd), entry.cwd)
            result = with_file(Result("", ended.status, cut=True), ended.file or entry.file)
            tracker.record(settled(*_with_logs(line, result)))
            tracker.close(call)


def _before_command(event: Event, command: str) -> None:
    settings = load_settings(event.env.project_dir, event.env)
    steps = steps_in(command, str(event.cwd), event.env, settings)
    if not _is_watched(steps):
        _adopt(event, _folders(step for step in steps if step.may_write))
    elif settings.mode != "off":
        with Tracker.held(event.env, event.session, settings) as tracker:
            entry = tracker.state.open.setdefault(event.call_id, OpenLine(str(event.cwd)))
            changes = tracker.changes([*_folders(steps), event.cwd])
            tracker.record((each.change for each in changes), event.agent_id)
            entry.writes = any(step.may_write for step in steps)


def _is_watched(steps: Sequence[Step]) -> bool:
    """Whether a line gets a fingerprint on each side."""
    return any(step.checks or step.formats for step in steps)


def _folders(steps: Iterable[Step]) -> list[Path]:
    return [Path(folder) for folder in {step.folder for step in steps} if os.path.isdir(folder)]


def _adopt(event: Event, folders: Iterable[Path]) -> None:
    """Work may move to another checkout at any time."""
    env, session = event.env, event.session
    new = [
        each for each in folders if root_of(each, env) and not is_fingerprinted(each, env, session)
    ]
    given_up = load_state(session).given_up if new else ()
    new = [folder for folder in new if root_of(folder, env) not in given_up]
    if new and (settings := load_settings(env.project_dir, env)).mode != "off":
        with Tracker.held(env, session, settings) as tracker:
            for folder in new:
                tracker.adopt(folder)


def _record(event: Event, settings: Settings, facts: Sequence[Fact]) -> None:
    if any(isinstance(fact, Change) for fact in facts):
        with Tracker.held(event.env, event.session, settings) as tracker:
            tracker.record(facts, event.agent_id)
        return
    for fact in facts:
        append(event.session, fact, event.agent_id)


def _is_tracked(event: Event, path: str) -> bool:
    folder = (event.cwd / path).parent if path else event.cwd
    return is_fingerprinted(folder, event.env, event.session)


def _edits(event: Event, steps: Sequence[Step] = ()) -> Edits:
    """Without a fingerprint, removing a file needs to know whether the session made it."""
    edits = Edits(str(event.env.project_dir), event.call_id)
    removes = any(effect.verb == "remove" for step in steps for effect in step.effects)
    if removes and not _is_tracked(event, ""):
        edits.note(*read(event.session, Change))
    return edits


def _outcome(event: Event) -> Result | None:
    """None while the line goes on in the background."""
    result = event.result
    if result.task:
        return None
    return outcome_of(result) if result.ran else Result(status=None, stopped=True)


def _after_command(event: Event, command: str, settings: Settings) -> None:
    cwd = str(event.cwd)
    steps = steps_in(command, cwd, event.env, settings)
    if steps and not os.path.isdir(steps[-1].folder):  # The shell has already made its `cd`.
        cwd = str(event.env.project_dir)
        steps = steps_in(command, cwd, event.env, settings)
    result = _outcome(event)
    if result and not _is_watched(steps):
        facts = [fact for _, fact in _line_facts(event, Line(event.call_id, steps, cwd), result)]
        if not any(isinstance(fact, Probe) and fact.check != "run" for fact in facts):
            _record(event, settings, facts)
            return
    with Tracker.held(event.env, event.session, settings) as tracker:
        was_watched = event.call_id in tracker.state.open
        entry = tracker.state.open.setdefault(event.call_id, OpenLine(cwd))
        line = Line(event.call_id, tracker.steps(command, entry.cwd), entry.cwd)
        if result:
            line, result = _with_logs(line, result)
        placed = _line_facts(event, line, result)
        if entry.exact:
            placed = [pair for pair in placed if not _is_recorded_exactly(pair, line)]
        placed += _line_changes(tracker, line, entry, was_watched=was_watched)
        placed.sort(key=lambda pair: pair[0])
        tracker.record((fact for _, fact in placed), event.agent_id)
        if result:
            tracker.close(line.call)
        else:
            entry.line, entry.task = mask(without_heredocs(command)), event.result.task
            entry.file = event.result.output_file


def _is_recorded_exactly(placed: _Placed, line: Line) -> bool:
    index, fact = placed
    return isinstance(fact, Probe) and "probe" in line.steps[int(index)].shown.split()[:4]


def _line_facts(event: Event, line: Line, result: Result | None) -> list[_Placed]:
    """Without the changes that a fingerprint knows better."""
    edits = _edits(event, line.steps)
    placed: list[_Placed] = []
    for index, fact in facts_of_line(line, result, edits):
        if not (isinstance(fact, Change) and _is_tracked(event, fact.path)):
            placed.append((index, fact))
        if isinstance(fact, Shipped) and _ran_a_hook(fact, line.steps[index]):
            placed.append((index, Unseen(what=f"a {fact.action} hook", call=line.call)))
    if not _is_tracked(event, str(event.env.project_dir / "any")):
        placed += _unseen_writes(line, edits)
    return placed


def _unseen_writes(line: Line, edits: Edits) -> Iterator[_Placed]:
    """Without a fingerprint, nobody can vouch that a script left the code alone."""
    for index, step in enumerate(line.steps):
        if step.may_write and not step.effects and not step.checks:
            yield index - 0.5, replace(edits.opaque(""), by="other", call=line.call)


def _ran_a_hook(fact: Shipped, step: Step) -> bool:
    if (
        step.git != fact.action
        or fact.action not in _HOOKS
        or fact.outcome != "pass"
        or fact.bypass
    ):
        return False
    repository = find_repository(Path(step.folder))
    if repository is None:
        return False
    places = (repository.common_dir / "hooks", repository.root / ".husky")
    return any(os.path.isfile(place / _HOOKS[fact.action]) for place in places)


def _line_changes(
    tracker: Tracker, line: Line, entry: OpenLine, *, was_watched: bool
) -> list[_Placed]:
    writes, entry.writes = entry.writes, False
    folders = [*_folders(line.steps), Path(line.cwd)]
    changes = tracker.changes(folders, list(step_writers(line.steps, line.call)))
    entry.writes = writes  # It may go on in the background.
    return [_within_the_line(each, line, was_watched=was_watched) for each in changes]


def _within_the_line(authored: Authored, line: Line, *, was_watched: bool) -> _Placed:
    change = authored.change
    steps = [writer.step for writer in authored.writers if writer.call == line.call]
    if not steps:
        # After a fingerprint at the line's start, another's change came while its checks ran.
        return (len(line.steps), replace(change, ahead_of="")) if was_watched else (-1, change)
    change = replace(change, ahead_of="")
    is_named = authored.writers[-1].paths
    has_check_between = any(step.checks for step in line.steps[steps[0] : steps[-1]])
    if has_check_between and not is_named:
        # It is not known on which side of that check the change came.
        change = replace(change, by="tool")
    return steps[-1] - 0.5, change


def _with_logs(line: Line, result: Result) -> tuple[Line, Result]:
    """Output that went to a file is read from there."""
    steps = line.steps
    for log in {step.log for step in steps if step.checks and step.log and not step.pipe}:
        if logged := with_file(Result(), log).output:
            steps = [step._replace(log="") if step.log == log else step for step in steps]
            if logged[-200:].strip() not in result.output:
                result = result._replace(output=f"{result.output}\n{logged}")
    return line._replace(steps=steps), result
