"""What the person and the agent said, for a model's context. Never a tool's output."""

from pathlib import Path
from typing import NamedTuple

from hook_core.transcript import AgentText, UserText, read_items


class Remark(NamedTuple):
    by_user: bool
    text: str


def remarks(transcript: Path, last_bytes: int) -> list[Remark]:
    """Those in the end of the file, oldest first."""
    found: list[Remark] = []
    for item in read_items(transcript, last_bytes):
        if item.origin.by_subagent:
            continue
        if isinstance(item, UserText):
            found += (Remark(True, text) for text in item.typed)
        elif isinstance(item, AgentText) and item.text.strip():
            found.append(Remark(False, item.text))
    return found
