"""The fields of a hook's payload, by what they mean."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hook_core._claude.calls import Call, call_key, read_call, subject_of
from hook_core._claude.json_values import Json, load, objects_in, text_in
from hook_core._claude.results import Result, failure, success

_TOOL_EVENTS = ("PreToolUse", "PermissionRequest", "PostToolUse", "PostToolUseFailure")


class Payload(NamedTuple):
    """A hook's input, with the fields that must be sound before any handler runs."""

    whole: Json
    session_id: str
    cwd: str
    tool: str
    tool_input: Json


def read_payload(data: bytes, event: str) -> Payload | None:
    """None when `data` is not a payload of this event."""
    whole = load(data)
    if not (isinstance(whole, dict) and whole and whole.get("hook_event_name", event) == event):
        return None
    cwd = whole.get("cwd") or ""
    if not isinstance(cwd, str) or "\0" in cwd:
        return None
    session_id = str(whole.get("session_id") or "unknown")
    if event not in _TOOL_EVENTS:
        return Payload(whole, session_id, cwd, "", {})
    tool, given = whole.get("tool_name"), whole.get("tool_input")
    if not (isinstance(tool, str) and isinstance(given, dict)):
        return None
    return Payload(whole, session_id, cwd, tool, given)


class PayloadFields:
    """The typed half of `hooks.Event`. A field that this event does not carry is empty."""

    __slots__ = ()

    if TYPE_CHECKING:  # These are the event's own fields.

        @property
        def name(self) -> str: ...
        @property
        def payload(self) -> Json: ...
        @property
        def tool_name(self) -> str: ...
        @property
        def tool_input(self) -> Json: ...

    @property
    def session_id(self) -> str:
        """As the client spells it."""
        return text_in(self.payload, "session_id")

    @property
    def session_title(self) -> str:
        """The name that the person gave the session. Of SessionStart and UserPromptSubmit."""
        return text_in(self.payload, "session_title")

    @property
    def prompt_id(self) -> str:
        return text_in(self.payload, "prompt_id")

    @property
    def agent_id(self) -> str:
        """Empty for the main agent."""
        return text_in(self.payload, "agent_id")

    @property
    def agent_type(self) -> str:
        """The kind of subagent. Empty for the main agent, even if it runs under a name."""
        return text_in(self.payload, "agent_type") if self.agent_id else ""

    @property
    def permission_mode(self) -> str:
        return text_in(self.payload, "permission_mode")

    @property
    def transcript(self) -> str:
        """The path of the main agent's transcript."""
        return text_in(self.payload, "transcript_path")

    @property
    def agent_transcript(self) -> str:
        """The path of the transcript in which this agent's calls are written."""
        if not (self.transcript and self.agent_id):
            return self.transcript
        folder = Path(self.transcript.removesuffix(".jsonl"), "subagents")
        return str(folder / f"agent-{self.agent_id}.jsonl")

    @property
    def call(self) -> Call:
        return read_call(self.tool_name, self.tool_input)

    @property
    def call_id(self) -> str:
        """A PermissionRequest has none."""
        return text_in(self.payload, "tool_use_id")

    @property
    def call_key(self) -> str:
        return call_key(self.tool_name, self.tool_input)

    @property
    def subject(self) -> str:
        """The call's command, path, URL or query."""
        return subject_of(self.tool_name, self.tool_input)

    @property
    def result(self) -> Result:
        """Of PostToolUse and PostToolUseFailure."""
        if self.name == "PostToolUse":
            return success(self.payload.get("tool_response"))
        return failure(text_in(self.payload, "error"))

    @property
    def duration_ms(self) -> float | None:
        duration = self.payload.get("duration_ms")
        return duration if isinstance(duration, int | float) else None

    @property
    def prompt(self) -> str:
        """Of UserPromptSubmit. `calls.speaker_of` tells whether a person wrote it."""
        return text_in(self.payload, "prompt")

    @property
    def last_message(self) -> str:
        """The agent's final message at Stop, and the error's text at StopFailure."""
        return text_in(self.payload, "last_assistant_message")

    @property
    def running_tasks(self) -> tuple[str, ...] | None:
        """The ids of the background work that goes on after Stop. None if the client is silent."""
        tasks = self.payload.get("background_tasks")
        if not isinstance(tasks, list):
            return None
        return tuple(text_in(task, "id") for task in objects_in(tasks))

    @property
    def running_subagents(self) -> int:
        """How many of `running_tasks` are subagents."""
        tasks = objects_in(self.payload.get("background_tasks"))
        return sum(1 for task in tasks if task.get("type") == "subagent")

    @property
    def cause(self) -> str:
        """Why a session started or ended, or a turn was interrupted or failed, as a keyword."""
        keys = {"SessionStart": "source", "StopFailure": "error"}
        return text_in(self.payload, keys.get(self.name, "reason"))
