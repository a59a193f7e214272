"""What the rows of a transcript mean. Pure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from hook_core._claude.calls import Call, read_call
from hook_core._claude.json_values import Json, as_object, blocks_in, text_in, texts_in
from hook_core._claude.prompts import Speaker, speaker_of
from hook_core._claude.results import Result, failure, success

_BOOKKEEPING = re.compile(
    r"system|summary|file-history|queue-|last-prompt|api-|tools-used|cost-state"
    r"|custom-title|ai-title|agent-|permission-mode|pr-link|mode|tag|atis-latch"
)
"""How the types of rows that say nothing to us begin."""
_USER_SAID_NO = "The user doesn't want to"
_MOST_UUIDS = 200_000


@dataclass(slots=True)
class Skipped:
    """Counts of the rows that were passed over."""

    torn: int = 0
    unknown: int = 0
    huge: int = 0

    def add(self, other: "Skipped") -> None:
        self.torn += other.torn
        self.unknown += other.unknown
        self.huge += other.huge


class Origin(NamedTuple):
    """The row that an item comes from."""

    uuid: str
    timestamp: str
    cwd: str
    by_subagent: bool
    mode: str
    """The permission mode, as of the last row that named one."""

    @property
    def at(self) -> float:
        """In seconds since the epoch. 0 when the row does not say."""
        try:
            return datetime.fromisoformat(self.timestamp).timestamp()
        except (ValueError, OverflowError):
            return 0.0


class UserText(NamedTuple):
    """A message in the user's name."""

    origin: Origin
    speaker: Speaker
    text: str
    typed: tuple[str, ...]
    """The parts of it that the person wrote."""
    prompt_id: str
    queued: bool = False
    """It came while the agent worked, and starts no turn."""


class AgentText(NamedTuple):
    """A block of the model's message. The text of one that is only thought is empty."""

    origin: Origin
    message_id: str
    """One message spans several rows."""
    text: str


class ToolUse(NamedTuple):
    origin: Origin
    id: str
    tool: str
    input: Json

    @property
    def call(self) -> Call:
        return read_call(self.tool, self.input)


class ToolStart(NamedTuple):
    """A call has got past its permission prompt. Only newer clients write this."""

    origin: Origin
    id: str
    tool: str
    input: Json


class ToolResult(NamedTuple):
    """A call is over. Its properties do their work only when they are asked for."""

    origin: Origin
    id: str
    is_error: bool
    content: object
    row: Json

    @property
    def text(self) -> str:
        """What the model saw."""
        if isinstance(self.content, str):
            return self.content
        return "\n".join(texts_in(self.content))

    @property
    def result(self) -> Result:
        if self.is_error:
            return failure(self.text)
        return success(self.row.get("toolUseResult"), self.text)

    @property
    def refused_by_person(self) -> bool:
        # `toolDenialKind` is no help: it says "user-rejected" when there was nobody to ask.
        why = as_object(self.row.get("permissionDecision"))
        if not self.is_error or why.get("decision") == "accept":
            return False
        in_terminal = text_in(why, "source").startswith("user_")
        on_a_card = why.get("reasonCode") == "hook:PermissionRequest"
        return in_terminal or on_a_card or self.text.startswith(_USER_SAID_NO)


class HookRun(NamedTuple):
    """A hook succeeded after a call. The client writes this only for one that printed something."""

    origin: Origin
    id: str
    """The call's."""
    command: str


Item = UserText | AgentText | ToolUse | ToolStart | ToolResult | HookRun


def items_of(rows: Iterable[Json], skipped: Skipped | None = None) -> Iterator[Item]:
    """What these rows say, in order. A row that the file repeats is read once."""
    skipped = skipped or Skipped()
    seen: set[str] = set()
    mode = ""
    for outer in rows:
        row = _unwrapped(outer) if outer.get("type") == "progress" else outer
        if "permissionMode" in row:
            mode = text_in(row, "permissionMode") or mode
        kind = "attachment" if "attachment" in row else text_in(row, "type")
        reader = _READERS.get(kind)
        if reader is None:
            if kind != "progress" and not _BOOKKEEPING.match(kind):
                skipped.unknown += 1
            continue
        if kind in ("user", "assistant") and "content" not in as_object(row.get("message")):
            skipped.unknown += 1
            continue
        uuid = text_in(row, "uuid")
        if uuid in seen:
            continue
        if len(seen) > _MOST_UUIDS:
            seen.clear()
        if uuid:
            seen.add(uuid)
        by_subagent = bool(row.get("isSidechain"))
        origin = Origin(uuid, text_in(row, "timestamp"), text_in(row, "cwd"), by_subagent, mode)
        yield from reader(row, origin)


def _unwrapped(row: Json) -> Json:
    """Older clients write a subagent's rows inside the main file's progress rows."""
    data = as_object(row.get("data"))
    if data.get("type") != "agent_progress":
        return row
    return {**as_object(data.get("message")), "isSidechain": True, "cwd": row.get("cwd")}


def _assistant(row: Json, origin: Origin) -> Iterator[Item]:
    message = row["message"]
    if message.get("model") == "<synthetic>":  # An error or a limit, in the client's words.
        return
    for block in blocks_in(message["content"]):
        if block.get("type") == "tool_use":
            given = as_object(block.get("input"))
            yield ToolUse(origin, text_in(block, "id"), text_in(block, "name"), given)
        else:
            yield AgentText(origin, text_in(message, "id"), text_in(block, "text"))


def _user(row: Json, origin: Origin) -> Iterator[Item]:
    content = row["message"]["content"]
    results = [block for block in blocks_in(content) if block.get("type") == "tool_result"]
    for block in results:
        call_id, is_error = text_in(block, "tool_use_id"), bool(block.get("is_error"))
        yield ToolResult(origin, call_id, is_error, block.get("content"), row)
    if not results:
        yield _user_text(row, origin, texts_in(content))


def _attachment(row: Json, origin: Origin) -> Iterator[Item]:
    attached = as_object(row.get("attachment"))
    if (attached.get("type"), attached.get("hookEvent")) == ("hook_success", "PostToolUse"):
        yield HookRun(origin, text_in(attached, "toolUseID"), text_in(attached, "command"))
    if attached.get("type") != "queued_command":
        return
    is_meta = attached.get("isMeta") or attached.get("commandMode") != "prompt"
    said = _user_text({**attached, "isMeta": is_meta}, origin, texts_in(attached.get("prompt")))
    yield said._replace(queued=True)


def _user_text(row: Json, origin: Origin, parts: list[str]) -> UserText:
    text = "\n".join(parts).lstrip()
    sender = as_object(row.get("origin")).get("kind", "human")
    by_machine = row.get("isMeta") or row.get("isCompactSummary") or sender != "human"
    own = (part for part in parts if part.strip() and speaker_of(part) in ("person", "shell"))
    typed = () if by_machine else tuple(own)
    speaker = speaker_of(text)
    if row.get("isCompactSummary"):
        speaker = "summary"
    elif speaker == "person" and by_machine:
        speaker = "client"
    elif speaker == "client" and typed:  # An editor puts its own note before the prompt.
        speaker = "person"
    return UserText(origin, speaker, text, typed, text_in(row, "promptId") or origin.uuid)


def _started(row: Json, origin: Origin) -> Iterator[Item]:
    given = as_object(row.get("input"))
    yield ToolStart(origin, text_in(row, "toolUseId"), text_in(row, "name"), given)


_READERS = {
    "assistant": _assistant,
    "user": _user,
    "attachment": _attachment,
    "call-started": _started,
}
