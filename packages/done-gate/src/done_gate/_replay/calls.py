"""Pairing a transcript's tool calls with their results, which may come much later."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from done_gate._calls import (
    AGENT_TOOLS,
    Notice,
    facts_of_line,
    facts_of_tool,
    failure_of,
    may_run_checks,
    settled,
    success_of,
    with_file,
)
from done_gate._changes.edits import EDIT_TOOLS, Edits
from done_gate._events import Denied, Fact, Probe, Unseen
from done_gate._probes.effects import Effect
from done_gate._probes.line import Step, only_looks, read_line
from done_gate._probes.outcome import Result
from done_gate._settings import Settings

_REFUSED = re.compile(r"doesn't want to|[Pp]ermission|denied|hook error|requires approval|blocked")
_STARTED = re.compile(r"background(?: with ID:| \(ID:) (\w+)")
_ALIAS = re.compile(r"\[rerun: (\w+)\]\s*$")
_EXIT_CODE = re.compile(r"<exit_code>(\d{1,3})<")
_LINE_NUMBER = re.compile(r"(?m)^ *\d+[→\t]")
_NO_OUTPUT = "(Bash completed with no output)"


class Call(NamedTuple):
    tool: str
    given: dict[str, Any]
    cwd: str


class _Open(NamedTuple):
    """A line whose output went to a file, or that went on in the background."""

    call_id: str
    steps: Sequence[Step]
    status: int | None = None
    ended: bool = False


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(str(block.get("text", "")) for block in content)
    return content if isinstance(content, str) else ""


class Calls:
    def __init__(self) -> None:
        self.settings = Settings()
        self.edits = Edits("")
        self.agents: set[str] = set()
        """The subagents whose own transcripts are read."""
        self._started: dict[str, Call] = {}
        self._aliases: dict[str, str] = {}
        self._open: dict[str, _Open] = {}

    def start(self, call_id: str, call: Call) -> None:
        self._started[call_id] = call

    def finish(self, block: dict[str, Any], response: object) -> list[Fact]:
        call_id = block["tool_use_id"]
        if (call := self._started.pop(call_id, None)) is None:
            return []
        error = bool(block.get("is_error"))
        if call.tool == "Bash":
            return self._bash(call_id, call, text_of(block.get("content")), error, response)
        if error:
            return []
        if call.tool in EDIT_TOOLS:
            return [*self.edits.by_tool(call.given, response, call.cwd)]
        if call.tool in AGENT_TOOLS:
            read = isinstance(response, dict) and response.get("agentId") in self.agents
            return [Unseen(0.0, "a subagent")] if may_run_checks(call.given) and not read else []
        if call.tool in ("Read", "TaskOutput", "BashOutput"):
            return self._look(call, block) if self._open else []
        if call.tool == "Skill" and isinstance(response, dict) and "agentId" in response:
            return [] if response["agentId"] in self.agents else [Unseen(0.0, "a skill")]
        return facts_of_tool(call.tool, call.given)

    def notified(self, notice: Notice) -> list[Fact]:
        if (line := self._open.get(notice.task)) is None:
            unread = notice.task.startswith("a") and notice.task not in self.agents
            return [Unseen(0.0, "a subagent")] if unread else []
        self._open[notice.task] = line._replace(status=notice.status, ended=True)
        result = Result("", notice.status, cut=True, stopped=notice.status is None)
        return settled(line.steps, with_file(result, notice.file), line.call_id)

    def _bash(
        self, call_id: str, call: Call, text: str, error: bool, response: object
    ) -> list[Fact]:
        line = call.given.get("command") or self._aliases.get(str(call.given.get("rerun")))
        if alias := _ALIAS.search(text[-40:]):
            self._aliases[alias[1]] = line or ""
        about = response if isinstance(response, dict) else {}
        result = failure_of(text) if error else _success(text, about)
        if result is None:
            return [Denied(0.0, line)] if line and _REFUSED.search(text[:400]) else []
        if line and only_looks(line):
            return self._reread(line, result) if self._open else []
        # A call may name an earlier command that the transcript no longer holds.
        steps = read_line(line or "./an-earlier-command", call.cwd, self.settings.probes)
        started = _STARTED.search(text[:200]) if not error else None
        task = about.get("backgroundTaskId") or (started and started[1])
        placed = facts_of_line(steps, None if task else result, call_id, self.edits, call.cwd)
        facts = [fact for _, fact in placed]
        facts += [] if line else [Unseen(0.0, "a repeated command")]
        for key in [task] if task else [s.log for s in steps if s.checks and s.log]:
            if key != "/dev/null":
                self._open[key.rpartition("/")[2]] = _Open(call_id, steps, ended=not task)
        return [
            *self._reread(line or "", result, call_id),
            *self._diffed(about, facts, call),
            *facts,
        ]

    def _diffed(self, about: dict[str, Any], facts: list[Fact], call: Call) -> list[Fact]:
        """Files that Claude Code saw a script change."""
        if not (diff := about.get("bashEditDiff")) or any(type(f) is not Probe for f in facts):
            return []
        steps = read_line(call.given.get("command", ""), call.cwd, self.settings.probes)
        if writers := [index for index, step in enumerate(steps) if step.opaque]:
            changes = self.edits.by_command(Effect("edit", tuple(diff["changedFiles"])), call.cwd)
            if any(step.checks for step in steps[writers[-1] :]):
                return [*changes]
            facts += changes
        return []

    def _look(self, call: Call, block: dict[str, Any]) -> list[Fact]:
        named = " ".join(str(value) for value in call.given.values())
        if not any(key in named for key in self._open):
            return []
        text = _LINE_NUMBER.sub("", text_of(block.get("content")))
        if code := _EXIT_CODE.search(text):
            for key in [key for key in self._open if key in named]:
                self._open[key] = self._open[key]._replace(status=int(code[1]), ended=True)
        return self._reread(named, Result(text))

    def _reread(self, naming: str, result: Result, own: str = "") -> list[Fact]:
        """A later look at a line's output tells how it came out."""
        facts: list[Fact] = []
        for line in [v for key, v in self._open.items() if key in naming and v.call_id != own]:
            steps = [step._replace(log="") for step in line.steps]
            seen = Result(result.output, line.status, cut=not line.ended)
            found = settled(steps, seen, line.call_id)
            facts += [fact for fact in found if getattr(fact, "outcome", "") in ("pass", "fail")]
        return facts


def _success(text: str, about: dict[str, Any]) -> Result:
    result = success_of(about if "stdout" in about else {"stdout": text.replace(_NO_OUTPUT, "")})
    return with_file(result, about.get("persistedOutputPath")) if result.cut else result
