"""What a tool call, its result and a prompt mean, free of Claude Code's field names.

A handler gets these from `event.call` and `event.result`, and a reader of transcripts from
`ToolUse.call` and `ToolResult.result`. For a ledger row, use `read_call(tool, input_for(...))`.
"""

from hook_core._claude.calls import (
    AnswerOption,
    Call,
    Cell,
    Fetch,
    FileEdit,
    FileRead,
    ForeignShell,
    Mcp,
    OtherTool,
    Plan,
    Question,
    Questions,
    Replacement,
    Shell,
    Skill,
    Subagent,
    TaskOutput,
    WebSearch,
    input_for,
    read_call,
)
from hook_core._claude.prompts import EndedTask, Speaker, ended_tasks, speaker_of
from hook_core._claude.results import Result
from hook_core._claude.tools import (
    EDIT_TOOLS,
    FETCH_TOOL,
    MCP_PREFIX,
    PLAN_TOOL,
    QUESTION_TOOL,
    SHELL_TOOL,
)

__all__ = [
    "EDIT_TOOLS",
    "FETCH_TOOL",
    "MCP_PREFIX",
    "PLAN_TOOL",
    "QUESTION_TOOL",
    "SHELL_TOOL",
    "AnswerOption",
    "Call",
    "Cell",
    "EndedTask",
    "Fetch",
    "FileEdit",
    "FileRead",
    "ForeignShell",
    "Mcp",
    "OtherTool",
    "Plan",
    "Question",
    "Questions",
    "Replacement",
    "Result",
    "Shell",
    "Skill",
    "Speaker",
    "Subagent",
    "TaskOutput",
    "WebSearch",
    "ended_tasks",
    "input_for",
    "read_call",
    "speaker_of",
]
