"""What a tool call means, whichever of Claude Code's tools makes it.

A field that the input lacks, or that has another type, is empty.
"""

import zlib
from collections.abc import Callable
from typing import NamedTuple

import orjson

from hook_core._claude import tools
from hook_core._claude.json_values import Json, objects_in, text_in, text_or_none

_READING_AGENTS = ("Explore", "Plan", "claude-code-guide")
_MOST_QUESTIONS = 8
_MOST_OPTIONS = 12


class Shell(NamedTuple):
    """Runs a line in the user's POSIX shell."""

    tool: str
    command: str
    description: str = ""
    in_background: bool = False
    outside_sandbox: bool = False
    streams: bool = False
    """Its output reaches the agent line by line, and is not in the call's result."""
    repeats: str = ""
    """The client's name for an earlier command, which is run in place of `command`."""


class ForeignShell(NamedTuple):
    """Runs a line in a shell whose syntax we do not read."""

    tool: str
    command: str


class Replacement(NamedTuple):
    old: str
    new: str
    everywhere: bool = False


class Cell(NamedTuple):
    """A change to one cell of a notebook."""

    id: str
    action: str
    """`replace`, `insert` or `delete`."""
    source: str
    is_prose: bool


class FileEdit(NamedTuple):
    """Changes one file. With none of the three fields that say how, the input was malformed."""

    tool: str
    path: str
    content: str | None = None
    """The whole of the new file."""
    replacements: tuple[Replacement, ...] = ()
    cell: Cell | None = None


class FileRead(NamedTuple):
    """Reads a file, or searches in a folder."""

    tool: str
    path: str
    pattern: str = ""

    @property
    def searches(self) -> bool:
        return self.tool != "Read"

    @property
    def glob(self) -> str:
        """The pattern, when it is one for the names of files."""
        return self.pattern if self.tool == "Glob" else ""


class Fetch(NamedTuple):
    tool: str
    url: str
    prompt: str = ""


class WebSearch(NamedTuple):
    tool: str
    query: str


class Mcp(NamedTuple):
    tool: str
    server: str
    name: str
    """Without the server's name, which is the user's to choose."""
    arguments: Json


class Subagent(NamedTuple):
    tool: str
    kind: str
    description: str = ""

    @property
    def only_reads(self) -> bool:
        return self.kind in _READING_AGENTS


class Skill(NamedTuple):
    tool: str
    name: str


class TaskOutput(NamedTuple):
    """Looks at what a background command has printed."""

    tool: str
    task: str


class AnswerOption(NamedTuple):
    label: str
    description: str = ""


class Question(NamedTuple):
    text: str
    options: tuple[AnswerOption, ...]
    several: bool = False


class Questions(NamedTuple):
    """Asks the person. Empty unless the input is the few sound questions that the tool allows."""

    tool: str
    questions: tuple[Question, ...]


class Plan(NamedTuple):
    """Asks the person to approve a plan."""

    tool: str
    text: str


class OtherTool(NamedTuple):
    tool: str
    arguments: Json


Call = (
    Shell
    | ForeignShell
    | FileEdit
    | FileRead
    | Fetch
    | WebSearch
    | Mcp
    | Subagent
    | Skill
    | TaskOutput
    | Questions
    | Plan
    | OtherTool
)


def read_call(tool: str, given: Json) -> Call:
    """What a call of `tool` with this input means."""
    if tool.startswith(tools.MCP_PREFIX):
        server, _, name = tool.removeprefix(tools.MCP_PREFIX).partition("__")
        return Mcp(tool, server, name, given)
    return _READERS.get(tool, OtherTool)(tool, given)


def subject_of(tool: str, given: Json) -> str:
    """What the call acts on: its command, path, URL or query. Empty for other tools."""
    return text_in(given, tools.SUBJECTS[tool]) if tool in tools.SUBJECTS else ""


def input_for(tool: str, subject: str) -> Json:
    """The least input that has this subject, which is all that the ledger keeps of a call."""
    return {tools.SUBJECTS[tool]: subject} if tool in tools.SUBJECTS else {}


def call_key(tool: str, tool_input: Json) -> str:
    """A checksum that tells a call by its input, since a prompt comes without the call's id."""
    # Answering adds to the input of these two.
    stable = {tools.QUESTION_TOOL: tool_input.get("questions"), tools.PLAN_TOOL: None}
    try:
        data = orjson.dumps([tool, stable.get(tool, tool_input)], option=orjson.OPT_SORT_KEYS)
    except orjson.JSONEncodeError:  # Nested more deeply than orjson writes.
        return ""
    return f"{zlib.crc32(data):08x}"


def _shell(tool: str, given: Json) -> Shell:
    return Shell(
        tool,
        text_in(given, "command"),
        text_in(given, "description"),
        in_background=bool(given.get("run_in_background")),
        outside_sandbox=bool(given.get("dangerouslyDisableSandbox")),
        streams=tool != tools.SHELL_TOOL,
        repeats=text_in(given, "rerun"),
    )


def _write(tool: str, given: Json) -> FileEdit:
    return FileEdit(tool, subject_of(tool, given), content=text_or_none(given, "content"))


def _edit(tool: str, given: Json) -> FileEdit:
    edits = given.get("edits") if tool == "MultiEdit" else None
    replacements = []
    for edit in edits if isinstance(edits, list) else [given]:
        match edit:
            case {"old_string": str(old), "new_string": str(new)}:
                replacements.append(Replacement(old, new, bool(edit.get("replace_all"))))
            case _:
                return FileEdit(tool, subject_of(tool, given))
    return FileEdit(tool, subject_of(tool, given), replacements=tuple(replacements))


def _notebook(tool: str, given: Json) -> FileEdit:
    cell = Cell(
        id=text_in(given, "cell_id"),
        action=text_in(given, "edit_mode") or "replace",
        source=text_in(given, "new_source"),
        is_prose=given.get("cell_type") == "markdown",
    )
    return FileEdit(tool, subject_of(tool, given), cell=cell)


def _read(tool: str, given: Json) -> FileRead:
    return FileRead(tool, subject_of(tool, given), text_in(given, "pattern"))


def _subagent(tool: str, given: Json) -> Subagent:
    return Subagent(tool, subject_of(tool, given), text_in(given, "description"))


def _task_output(tool: str, given: Json) -> TaskOutput:
    return TaskOutput(tool, text_in(given, "task_id") or text_in(given, "bash_id"))


def _questions(tool: str, given: Json) -> Questions:
    asked = given.get("questions")
    if not isinstance(asked, list) or len(asked) > _MOST_QUESTIONS:
        return Questions(tool, ())
    sound = tuple(filter(None, map(_question, objects_in(asked))))
    return Questions(tool, sound if len(sound) == len(asked) else ())


def _question(given: Json) -> Question | None:
    text, offered = text_or_none(given, "question"), given.get("options")
    if text is None or not isinstance(offered, list) or not 0 < len(offered) <= _MOST_OPTIONS:
        return None
    options = tuple(
        AnswerOption(label, text_in(option, "description"))
        for option in objects_in(offered)
        if (label := text_or_none(option, "label")) is not None
    )
    if len(options) < len(offered):
        return None
    return Question(text, options, several=given.get("multiSelect") is True)


_READERS: dict[str, Callable[[str, Json], Call]] = {
    **dict.fromkeys(tools.SHELL_TOOLS, _shell),
    **dict.fromkeys(tools.READ_TOOLS, _read),
    "PowerShell": lambda tool, given: ForeignShell(tool, text_in(given, "command")),
    "Write": _write,
    "Edit": _edit,
    "MultiEdit": _edit,
    "NotebookEdit": _notebook,
    "WebFetch": lambda tool, given: Fetch(tool, text_in(given, "url"), text_in(given, "prompt")),
    "WebSearch": lambda tool, given: WebSearch(tool, text_in(given, "query")),
    "Agent": _subagent,
    "Task": _subagent,
    "Skill": lambda tool, given: Skill(tool, text_in(given, "skill")),
    "TaskOutput": _task_output,
    "BashOutput": _task_output,
    tools.QUESTION_TOOL: _questions,
    tools.PLAN_TOOL: lambda tool, given: Plan(tool, text_in(given, "plan")),
}
