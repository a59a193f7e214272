"""The little that hook-core needs from Claude Code's transcripts. Never a tool's output."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import orjson

Json = Mapping[str, Any]

# What the client writes in the user's name: notifications, command output, interruptions.
_FROM_THE_CLIENT = re.compile(
    r"\s*(?:<(?:task-notification|teammate-message|local-command-|bash-std|system-reminder|ide_)"
    r"|\[Request interrupted|Stop hook feedback:)"
)
_REFUSAL = "The user doesn't want to"


@dataclass(frozen=True, slots=True)
class Remark:
    by_user: bool
    text: str


@dataclass(frozen=True, slots=True)
class Use:
    """One tool call, and what became of it."""

    id: str
    tool: str
    input: Json
    cwd: str
    mode: str
    """The permission mode, as of the last row that named one."""
    refused: bool = False
    """The user said no to it."""
    ran: bool = False


def remarks(path: Path, last_bytes: int) -> list[Remark]:
    """What the user typed and what the agent said in the end of the file, oldest first."""
    found: list[Remark] = []
    for row in _rows(path, last_bytes):
        if row.get("isMeta") or row.get("isCompactSummary") or row.get("isSidechain"):
            continue
        if row.get("type") == "assistant":
            found += (Remark(False, text) for text in _texts(_blocks(row)))
        else:
            found += (Remark(True, t) for t in _texts(_typed(row)) if not _FROM_THE_CLIENT.match(t))
    return found


def uses(path: Path) -> Iterator[Use]:
    """Each tool call that has a result."""
    pending: dict[str, Use] = {}
    mode = ""
    for row in _rows(path):
        mode = named if isinstance(named := row.get("permissionMode"), str) else mode
        for block in _blocks(row):
            tool, given, cwd = block.get("name"), block.get("input"), row.get("cwd")
            if isinstance(tool, str) and isinstance(given, dict) and isinstance(cwd, str):
                key = str(block.get("id"))
                pending[key] = Use(key, tool, given, cwd, mode)
            elif use := pending.pop(str(block.get("tool_use_id")), None):
                yield _with_fate(use, row, block)


def first_folder(path: Path) -> str:
    """The folder that the session was started in; empty when the file does not say."""
    return next((row["cwd"] for row in _rows(path) if isinstance(row.get("cwd"), str)), "")


def _typed(row: Json) -> list[Json]:
    """A prompt's blocks. One that is typed while the agent works comes as an attachment."""
    if isinstance(queued := row.get("attachment"), dict):
        is_prompt = (queued.get("type"), queued.get("commandMode")) == ("queued_command", "prompt")
        row, blocks = queued, _as_blocks(queued.get("prompt")) if is_prompt else []
    else:
        blocks = _blocks(row) if row.get("type") == "user" else []
    origin = row.get("origin")
    by_machine = row.get("isMeta") or (isinstance(origin, dict) and origin.get("kind") != "human")
    return [] if by_machine or any(b.get("type") == "tool_result" for b in blocks) else blocks


def _with_fate(use: Use, row: Json, result: Json) -> Use:
    if not result.get("is_error"):
        return replace(use, ran=True)
    text = "".join(_texts(_as_blocks(result.get("content"))))
    # `toolDenialKind` is no help: it says "user-rejected" when there was nobody to ask.
    why = found if isinstance(found := row.get("permissionDecision"), dict) else {}
    refused = (
        text.startswith(_REFUSAL)
        or str(why.get("source")).startswith("user_")
        or why.get("reasonCode") == "hook:PermissionRequest"
    ) and why.get("decision") != "accept"
    return replace(use, refused=refused, ran=not refused and text.startswith("Exit code "))


def _rows(path: Path, last_bytes: int | None = None) -> Iterator[Json]:
    if not os.path.isfile(path):
        return
    with contextlib.suppress(OSError), path.open("rb") as file:
        if last_bytes is not None:
            file.seek(max(0, os.fstat(file.fileno()).st_size - last_bytes))
        for line in file:
            with contextlib.suppress(orjson.JSONDecodeError):
                if isinstance(row := orjson.loads(line), dict):
                    yield row


def _blocks(row: Json) -> list[Json]:
    message = row.get("message")
    return _as_blocks(message.get("content")) if isinstance(message, dict) else []


def _as_blocks(content: object) -> list[Json]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [b for b in content if isinstance(b, dict)] if isinstance(content, list) else []


def _texts(blocks: list[Json]) -> list[str]:
    texts = (block.get("text") for block in blocks if block.get("type") == "text")
    return [text for text in texts if isinstance(text, str) and text.strip()]
