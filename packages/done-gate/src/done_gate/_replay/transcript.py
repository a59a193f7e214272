"""A Claude Code transcript as facts and endings."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from done_gate._calls import facts_of_hook, prompt_of
from done_gate._events import Fact, Prompt, Unseen, dated
from done_gate._paths import with_slashes
from done_gate._replay.calls import Calls
from done_gate._settings import Settings, load_settings
from hook_core.calls import ended_tasks
from hook_core.transcript import AgentText, HookRun, Item, Origin, ToolResult, ToolUse, UserText

_KEPT_FACTS = 2000
"""This bounds the memory that a file of any length needs."""
_KEPT_MESSAGES = 30


class Turn(NamedTuple):
    """An ending, which follows all the facts so far."""

    origin: Origin
    """The last row of its message."""
    prompt_id: str
    message: str | None
    """None after an interrupt, when Claude Code runs no Stop hook."""
    earlier: list[str]
    """The turn's other messages."""


class Transcript:
    def __init__(self, agents: Collection[str]) -> None:
        self.facts: list[Fact] = []
        """Only added to, until it grows too long. Then it is replaced by its end."""
        self.settings = Settings()
        self.calls = Calls(self.settings, agents)
        self.recognised = False
        """Whether any row was a transcript's."""
        self._agents = agents
        self._last: AgentText | None = None
        self._messages: list[str] = []
        self._prompt_id = ""

    def turns(self, items: Iterable[Item]) -> Iterator[Turn]:
        for item in items:
            if not self.settings.root:
                self._begin(item.origin)
            match item:
                case ToolUse():
                    self.calls.start(item)
                    if not item.origin.by_subagent:
                        self._last = None
                case ToolResult():
                    self._add(self.calls.finish(item), item.origin)
                case HookRun():
                    self._add(facts_of_hook(item), item.origin)
                case AgentText() if not item.origin.by_subagent:
                    self._agent_said(item)
                case UserText() if item.queued:
                    self._background(item)
                case UserText() if not item.origin.by_subagent:
                    # The ending is judged before this text adds to the facts.
                    yield from self._end(interrupted=item.speaker == "interrupt")
                    self._user_said(item)
        yield from self._end(interrupted=False)

    def _begin(self, origin: Origin) -> None:
        """The first row that names a folder names the project."""
        self.recognised = True
        if origin.cwd:
            self.settings = load_settings(Path(with_slashes(origin.cwd)))
            self.calls = Calls(self.settings, self._agents)

    def _agent_said(self, block: AgentText) -> None:
        if not block.text.strip():  # It was only thought, and may still be the message's last row.
            self._last = self._last and self._last._replace(origin=block.origin)
            return
        if self._last and self._last.message_id == block.message_id:
            self._messages[-1] += f"\n{block.text}"
        else:
            self._messages = [*self._messages[-_KEPT_MESSAGES:], block.text]
        self._last = block

    def _user_said(self, said: UserText) -> None:
        match said.speaker:
            case "summary" if not self.facts:
                self._add([Unseen(what="the session that this one continues")], said.origin)
            case "shell":
                self._add([Unseen(what="a command of the user's")], said.origin)
            case "person":
                self._prompt_id = said.prompt_id or str(len(self.facts))
                self._add([prompt_of("\n".join(said.typed), self._prompt_id)], said.origin)
                self._messages = []
                self.calls.edits.stashed = False
            case "task" | "teammate":
                self._prompt_id = said.prompt_id or str(len(self.facts))
                self._add([Prompt(prompt_id=self._prompt_id, human=False)], said.origin)
                self._background(said)

    def _background(self, said: UserText) -> None:
        if said.speaker == "teammate":
            self._add([Unseen(what="a teammate")], said.origin)
        for ended in ended_tasks(said.text):
            self._add(self.calls.notified(ended), said.origin)

    def _add(self, facts: list[Fact], origin: Origin) -> None:
        if facts:
            at = origin.at
            self.facts += [dated(fact, at) for fact in facts]
        if len(self.facts) > 2 * _KEPT_FACTS:
            self.facts = self.facts[-_KEPT_FACTS:]

    def _end(self, *, interrupted: bool) -> Iterator[Turn]:
        last, self._last = self._last, None
        if last is not None:
            *earlier, message = self._messages
            yield Turn(last.origin, self._prompt_id, None if interrupted else message, earlier)
