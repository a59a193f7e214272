"""Claude Code's tools, by name."""

SUBJECTS = {
    "Bash": "command",
    "Monitor": "command",
    "Read": "file_path",
    "Write": "file_path",
    "Edit": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
    "Glob": "path",
    "Grep": "path",
    "WebFetch": "url",
    "WebSearch": "query",
    "Agent": "subagent_type",
    "Task": "subagent_type",
    "Skill": "skill",
}
"""The field of each tool's input that says what a call acts on."""

SHELL_TOOL = "Bash"
SHELL_TOOLS = frozenset({SHELL_TOOL, "Monitor"})
"""Their command is a line for the user's POSIX shell."""
EDIT_TOOLS = frozenset({"Write", "Edit", "MultiEdit", "NotebookEdit"})
READ_TOOLS = frozenset({"Read", "Glob", "Grep"})
FETCH_TOOL = "WebFetch"
QUESTION_TOOL = "AskUserQuestion"
PLAN_TOOL = "ExitPlanMode"
PERSON_TOOLS = frozenset({QUESTION_TOOL, PLAN_TOOL})
"""Only a person can answer these."""
PLANNING_TOOL = "EnterPlanMode"
TASK_LIST_TOOLS = frozenset({"TodoWrite", "TaskCreate", "TaskUpdate"})
UNASKED_TOOLS = frozenset(
    "Agent Task ToolSearch BashOutput KillShell TaskOutput TaskStop TaskGet TaskList SendMessage "
    "LSP ListMcpResourcesTool ReadMcpResourceTool CronList".split()
).union(TASK_LIST_TOOLS, [PLANNING_TOOL])
"""Claude Code runs these with no rule and no prompt."""
MCP_PREFIX = "mcp__"
