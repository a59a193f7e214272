"""Pairing a transcript's tool calls with their results, which may come much later."""

import re
from collections.abc import Collection
from typing import NamedTuple

from done_gate._calls import (
    Line,
    facts_of_line,
    facts_of_tool,
    outcome_of,
    respelled,
    settled,
    with_file,
)
from done_gate._changes.edits import Edits
from done_gate._events import Denied, Fact, Probe, Unseen
from done_gate._paths import expanded, with_slashes
from done_gate._probes.effects import Effect
from done_gate._probes.line import only_looks, read_line
from done_gate._probes.outcome import Result
from done_gate._replay.texts import Texts
from done_gate._settings import Settings
from hook_core.calls import EndedTask, FileEdit, FileRead, Shell, Skill, Subagent, TaskOutput
from hook_core.transcript import ToolResult, ToolUse

_REFUSED = re.compile(r"doesn't want to|[Pp]ermission|denied|hook error|requires approval|blocked")
_ALIAS = re.compile(r"\[rerun: (\w+)\]\s*$")
_EXIT_CODE = re.compile(r"<exit_code>(\d{1,3})<")
_HOME = re.compile(r"(?:/\w)?/(?:home|Users)/[^/]+|/root(?=/)")
_LINE_NUMBER = re.compile(r"(?m)^ *\d+[→\t]")


class _Unread(NamedTuple):
    """A line whose output went to a file, or that went on in the background."""

    line: Line
    status: int | None = None
    ended: bool = False


class Calls:
    def __init__(self, settings: Settings, agents: Collection[str]) -> None:
        """`agents` are the subagents whose own transcripts are read."""
        self.edits = Edits(settings.root)
        self.texts = Texts()
        self._settings, self._agents = settings, agents
        self._started: dict[str, ToolUse] = {}
        self._aliases: dict[str, str] = {}
        self._unread: dict[str, _Unread] = {}

    def start(self, use: ToolUse) -> None:
        self._started[use.id] = use

    def finish(self, done: ToolResult) -> list[Fact]:
        if (use := self._started.pop(done.id, None)) is None:
            return []
        call, cwd = use.call, with_slashes(use.origin.cwd)
        match call:
            case Shell(streams=False):
                return self._command(call, done, cwd)
            case _ if done.is_error:
                return []
            case FileEdit():
                original = done.result.original
                changes = self.edits.by_tool(call, original, cwd)
                self.texts.note(call, original, changes)
                return [*changes]
            case Subagent():
                is_seen = call.only_reads or done.result.agent_id in self._agents
                return [] if is_seen else [Unseen(what="a subagent")]
            case Skill():
                agent = done.result.agent_id
                return [Unseen(what="a skill")] if agent and agent not in self._agents else []
            case FileRead(path=name) | TaskOutput(task=name):
                return self._look(name, done) if self._unread else []
        return facts_of_tool(call)

    def notified(self, ended: EndedTask) -> list[Fact]:
        if (unread := self._unread.get(ended.task)) is None:
            is_unread_agent = ended.task.startswith("a") and ended.task not in self._agents
            return [Unseen(what="a subagent")] if is_unread_agent else []
        self._unread[ended.task] = unread._replace(status=ended.status, ended=True)
        result = Result("", ended.status, cut=True, stopped=ended.status is None)
        return [*settled(unread.line, with_file(result, ended.file))]

    def _command(self, call: Shell, done: ToolResult, cwd: str) -> list[Fact]:
        command, shown = call.command or self._aliases.get(call.repeats, ""), done.text
        if alias := _ALIAS.search(shown[-40:]):
            self._aliases[alias[1]] = command
        is_a_look = bool(command) and only_looks(command)
        if is_a_look and not self._unread:
            return []
        result = done.result
        if not result.ran:
            is_refused = command and _REFUSED.search(shown[:400])
            return [Denied(command=command)] if is_refused else []
        outcome = outcome_of(result)
        if is_a_look:
            return self._reread(command, outcome)
        # A call may name an earlier command that the transcript no longer holds.
        steps = read_line(command or "./an-earlier-command", cwd, self._settings.probes)
        line = Line(done.id, respelled(steps, self._spell), cwd)
        for step in steps:  # A log that is written anew says nothing of the line before.
            self._unread.pop(step.log.rpartition("/")[2], None)
        facts = self._reread(command, outcome)
        placed = facts_of_line(line, None if result.task else outcome, self.edits)
        facts += self._with_seen_changes(placed, line, result.changed_files)
        self.texts.forget(facts)
        self._await_output(line, result.task)
        return facts if command else [*facts, Unseen(what="a repeated command")]

    def _spell(self, path: str) -> str:
        home = _HOME.match(self._settings.root)
        return expanded(path, home[0] if home else "", self._settings.root)

    def _await_output(self, line: Line, task: str) -> None:
        logs = [
            step.log for step in line.steps if step.checks and step.log not in ("", "/dev/null")
        ]
        for name in [task] if task else logs:
            self._unread[name.rpartition("/")[2]] = _Unread(line, ended=not task)

    def _with_seen_changes(
        self, placed: list[tuple[int, Fact]], line: Line, files: tuple[str, ...]
    ) -> list[Fact]:
        """Adds the files that Claude Code saw a script change, at the last script of the line."""
        scripts = [index for index, step in enumerate(line.steps) if step.opaque] if files else []
        if scripts and all(isinstance(fact, Probe) for _, fact in placed):
            changes = self.edits.by_command(Effect("edit", files), line.cwd)
            placed = [*placed, *((scripts[-1], change) for change in changes)]
            placed.sort(key=lambda pair: pair[0])
        return [fact for _, fact in placed]

    def _look(self, name: str, done: ToolResult) -> list[Fact]:
        keys = [key for key in self._unread if key in name]
        if not keys:
            return []
        text = _LINE_NUMBER.sub("", done.text)
        if code := _EXIT_CODE.search(text):
            for key in keys:
                self._unread[key] = self._unread[key]._replace(status=int(code[1]), ended=True)
        return self._reread(name, Result(text))

    def _reread(self, naming: str, result: Result) -> list[Fact]:
        """A later look at a line's output tells how it came out."""
        facts: list[Fact] = []
        for key, (line, status, ended) in self._unread.items():
            if key in naming:
                unlogged = line._replace(steps=[step._replace(log="") for step in line.steps])
                found = settled(unlogged, Result(result.output, status, cut=not ended))
                facts += [fact for fact in found if fact.outcome in ("pass", "fail")]
        return facts
