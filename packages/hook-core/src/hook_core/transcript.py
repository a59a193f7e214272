"""The one reader of Claude Code's transcripts.

`read_items(path)` serves most needs. To count what was skipped, or to include subagents:

    rows = with_subagents(json_rows(path, skipped), subagent_files(path).values(), skipped)
    for item in items_of(rows, skipped): ...
"""

from hook_core._claude.transcript_files import (
    LONGEST_ROW,
    json_rows,
    read_items,
    subagent_files,
    transcript_files,
    with_subagents,
)
from hook_core._claude.transcript_rows import (
    AgentText,
    HookRun,
    Item,
    Origin,
    Skipped,
    ToolResult,
    ToolStart,
    ToolUse,
    UserText,
    items_of,
)

__all__ = [
    "LONGEST_ROW",
    "AgentText",
    "HookRun",
    "Item",
    "Origin",
    "Skipped",
    "ToolResult",
    "ToolStart",
    "ToolUse",
    "UserText",
    "items_of",
    "json_rows",
    "read_items",
    "subagent_files",
    "transcript_files",
    "with_subagents",
]
