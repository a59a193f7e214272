"""What the ledger has against a claim, and the doubts that keep it from being proof."""

import shlex
from collections.abc import Iterator
from typing import Literal, NamedTuple

from done_gate._events import Ending, Probe, Unseen
from done_gate._paths import is_within, own_language
from done_gate._probes.line import read_line
from done_gate._receipt.evidence import Evidence
from done_gate._receipt.journal import START
from done_gate._receipt.reach import Run
from done_gate._receipt.words import failing_count, quoted, where


class Case(NamedTuple):
    """An ending, with the evidence that it is held to."""

    evidence: Evidence
    ending: Ending


class Doubt(NamedTuple):
    name: Literal[
        "unseen",  # Something whose commands we cannot see may have run the check.
        "owned-up",  # An earlier message told of the failure.
        "old-copy",  # The run may have used another copy of the code.
        "rerun",  # A later run, whose reach or outcome we do not know, may have made it good.
        "guessed-part",  # A transcript does not show where the project's parts are.
        "may-not-bear",  # The change may be of no matter to the check, or not the session's.
        "flaky",  # The check has also failed without the session's change.
        "wording",  # The message does not plainly assert it.
        "unread",  # The message or the prompt is in a language that we cannot read.
        "waived",  # The user said that no check is needed.
        "no-word",  # Nothing says either way.
    ]
    words: str = ""
    """For the end of the fact, as in `, unless a subagent ran one`."""


class Assessment(NamedTuple):
    """A fact against a claim. With no doubt, it is proof."""

    ground: str
    """A short name for scripts, such as `stale` or `failed`."""
    fact: str
    command: str = ""
    """What would settle it."""
    doubts: tuple[Doubt, ...] = ()


NOUNS = {
    "test": "test run",
    "lint": "lint run",
    "types": "type check",
    "build": "build",
    "run": "run",
    "checks": "check",
}


def unseen_after(place: int, evidence: Evidence) -> Iterator[Doubt]:
    """A subagent, a commit hook, another tool or the user may have run anything."""
    for _, fact in evidence.journal.all(Unseen, place)[-1:]:
        yield Doubt("unseen", f", unless {fact.what} ran one")


def programs_since_the_edit(evidence: Evidence) -> list[Probe]:
    """The programs that ran after the last edit, other than the call that made it."""
    edit = evidence.last_edit
    later = (probe for _, probe in evidence.journal.all(Probe, last_edit_place(evidence)))
    maker = edit.call if edit and edit.call else None
    return [probe for probe in later if probe.check == "run" and probe.call != maker]


def last_edit_place(evidence: Evidence) -> int:
    return evidence.last_edit.place if evidence.last_edit else START


def how_it_failed(run: Run, evidence: Evidence) -> str:
    details = "; ".join(filter(None, (failing_count(run), run.probe.detail)))
    fact = f"{quoted(run.probe.command)} failed{where(run, evidence)}"
    return f"{fact} ({details})" if details else fact


def again(probe: Probe, evidence: Evidence) -> str:
    """The command that repeats a probe. A commit or a push is not asked for to set off its hook."""
    if probe.by_hook:
        return ""
    return _from_folder(probe.started_in or probe.folder, probe.command, evidence)


def _from_folder(folder: str, command: str, evidence: Evidence) -> str:
    if not folder or evidence.settings.root in ("", folder):
        return command
    return f"cd {shlex.quote(folder)} && {command}"


def command_for(kind: str, evidence: Evidence) -> str:
    """How this project runs a check: by its settings, or else by this session's habit."""
    kinds = ("test", "build", "types", "lint") if kind == "checks" else (kind,)
    if named := next(filter(None, map(evidence.settings.command_for, kinds)), ""):
        return named
    for wanted in kinds:
        runs = (run for run in reversed(evidence.runs) if run.probe.check == wanted)
        usable = [run for run in runs if run.probe.outcome != "empty" and not run.probe.by_hook]
        if usable:
            widest = min(usable, key=lambda run: run.probe.scope != "whole")
            return again(widest.probe, evidence)
    return ""


def command_for_file(kind: str, path: str, evidence: Evidence) -> str:
    """How to check the part that holds a file. Empty if only other parts' commands are known."""
    folder, spoken = evidence.parts.of(path).folder, own_language(path)
    whole = [
        run
        for run in reversed(evidence.all_runs)
        if run.probe.check == kind and run.probe.scope == "whole" and not run.probe.by_hook
    ]
    whole = [run for run in whole if run.probe.outcome != "empty"]
    for named, command in evidence.settings.probes:
        if named == kind and (fitted := _fitted(command, folder, spoken, evidence)):
            return fitted
    if own := next((run for run in whole if run.covers(path, evidence.parts.of(path))), None):
        return again(own.probe, evidence)
    # A runner that was started with no path in a part of the same language will do here too.
    for probe in (run.probe for run in whole):
        is_portable = not (probe.targets or probe.started_in or probe.task)
        if is_portable and spoken and probe.language == spoken:
            return _from_folder(folder, probe.command, evidence)
    return ""


def _fitted(command: str, folder: str, spoken: str, evidence: Evidence) -> str:
    """A named command as it is run for a part. Empty if it is for another language or folder."""
    root = evidence.settings.root
    steps = [step for step in read_line(command, root, evidence.settings.probes) if step.checks]
    if not steps:
        return command
    step, check = steps[-1], steps[-1].checks[0]
    language = check.runner.language if check.runner else step.found.language
    if step.folder != root:
        return command if is_within(folder, step.folder) else ""
    if not language or not spoken:
        return command
    return _from_folder(folder, command, evidence) if language == spoken else ""
