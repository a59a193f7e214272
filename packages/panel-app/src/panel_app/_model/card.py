"""The text of a card. Every string here is safe to draw as plain text."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from hook_core.display import one_line, short_path
from hook_core.repository import find_repository
from panel_app._model.body import Body, Span, marked
from panel_app._model.choices import Question, read_questions
from panel_app._model.diff import diff
from panel_app._wire.messages import Request, WireError

_LONGEST_PROSE = 400


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    badge: str
    project: str
    place: str
    """`repo › folder`"""
    branch: str
    agent: str
    summary: str
    """The call in one line, for a card that is not in focus."""
    caption: str
    """The path that the body is about."""
    body: Body
    description: str
    reason: str
    allow_rules: tuple[str, ...]
    deny_rules: tuple[str, ...]
    questions: tuple[Question, ...]
    allow_label: str

    @property
    def whereabouts(self) -> str:
        return " · ".join(filter(None, (self.place, self.branch, self.agent)))


@dataclass(frozen=True, slots=True)
class _Content:
    title: str
    summary: str
    body: Body
    caption: str = ""
    description: str = ""
    questions: tuple[Question, ...] = ()
    allow_label: str = "Allow"


class _Unexpected(Exception):
    """The input is not what this tool takes, so it is shown as it is."""


def make_card(request: Request, home: Path) -> Card:
    try:
        content = _BY_TOOL.get(request.tool_name, _arguments)(request, home)
    except _Unexpected:
        content = _arguments(request, home)
    project, place, branch = locate(request.cwd or request.project, request.project, home)
    return Card(
        title=one_line(content.title, 80),
        badge="MCP" if request.tool_name.startswith("mcp__") else one_line(request.tool_name, 24),
        project=project,
        place=place,
        branch=branch,
        agent=one_line(f"{request.agent_type} subagent", 60) if request.agent_type else "",
        summary=one_line(content.summary),
        caption=one_line(content.caption, 4200),  # A path is shown whole.
        body=content.body,
        description=one_line(content.description, _LONGEST_PROSE),
        reason=one_line(request.reason, _LONGEST_PROSE),
        allow_rules=tuple(one_line(rule, 2000) for rule in request.allow_rules[:100]),
        deny_rules=tuple(one_line(rule, 2000) for rule in request.deny_rules[:100]),
        questions=content.questions,
        allow_label=content.allow_label,
    )


def locate(folder: str, project: str, home: Path) -> tuple[str, str, str]:
    """The project's name, `repo › folder`, and the branch."""
    here = Path(folder)
    repository = find_repository(here) if here.is_absolute() else None
    root = repository.root if repository else Path(project or folder)
    name = (repository.main_root if repository else root).name or folder or "unknown folder"
    inside = str(here.relative_to(root)) if here.is_relative_to(root) else short_path(here, home)
    place = name if inside == "." else f"{name} › {inside}"
    branch = repository.branch() if repository else ""
    return one_line(name, 60), one_line(place, 120), one_line(branch, 60)


def _command(request: Request, home: Path) -> _Content:
    given = request.tool_input
    command, title = _text(given, "command"), "Run a command"
    if given.get("dangerouslyDisableSandbox"):
        title = "Run a command outside the sandbox"
    elif given.get("run_in_background"):
        title = "Run a command in the background"
    body = marked(command, request.uncovered)
    return _Content(title, command, body, description=str(given.get("description") or ""))


def _write(request: Request, home: Path) -> _Content:
    verb = "Create" if request.is_new else "Write" if request.previous is None else "Overwrite"
    content = _text(request.tool_input, "content")
    spans = list(diff(request.previous or "", content)) or [("(an empty file)\n", "faint")]
    return _file(request, home, verb, "file_path", spans)


def _edit(request: Request, home: Path) -> _Content:
    edits = request.tool_input.get("edits") if request.tool_name == "MultiEdit" else None
    if not isinstance(edits, list):
        edits = [request.tool_input]
    return _file(request, home, "Edit", "file_path", _edits(edits))


def _edits(edits: list[Any]) -> Iterator[Span]:
    for number, edit in enumerate(edits, 1):
        old, new = _text(edit, "old_string"), _text(edit, "new_string")
        notes = [f"change {number} of {len(edits)}"] if len(edits) > 1 else []
        if notes := notes + (["everywhere it occurs"] if edit.get("replace_all") else []):
            yield f"  ⋯ {', '.join(notes)}\n", "faint"
        yield from diff(old, new)


def _notebook(request: Request, home: Path) -> _Content:
    given = request.tool_input
    mode, cell = given.get("edit_mode") or "replace", given.get("cell_id") or ""
    source = "" if mode == "delete" else _text(given, "new_source")
    spans: list[Span] = [(f"  ⋯ {mode} cell {cell}\n", "faint"), *diff("", source)]
    return _file(request, home, "Edit", "notebook_path", spans)


def _read(request: Request, home: Path) -> _Content:
    return _file(request, home, "Read", "file_path", ())


def _file(request: Request, home: Path, verb: str, key: str, spans: Iterable[Span]) -> _Content:
    path = Path(os.path.normpath(os.path.join(request.cwd, _text(request.tool_input, key))))
    root = Path(request.project or request.cwd)
    inside = root.is_absolute() and path.is_relative_to(root)
    shown = str(path.relative_to(root)) if inside else short_path(path, home)
    return _Content(f"{verb} {path.name}", shown, _whole_lines(spans), caption=shown)


def _fetch(request: Request, home: Path) -> _Content:
    url, prompt = _text(request.tool_input, "url"), request.tool_input.get("prompt")
    return _Content("Fetch a web page", url, marked(url, ()), description=str(prompt or ""))


def _search(request: Request, home: Path) -> _Content:
    query = _text(request.tool_input, "query")
    return _Content("Search the web", query, marked(query, ()))


def _question(request: Request, home: Path) -> _Content:
    if not (questions := read_questions(request.tool_input)):
        raise _Unexpected
    title = "Answer a question" if len(questions) == 1 else f"Answer {len(questions)} questions"
    return _Content(title, questions[0].text, Body(), questions=questions, allow_label="Answer")


def _plan(request: Request, home: Path) -> _Content:
    plan = str(request.tool_input.get("plan") or "The plan is in the terminal.").strip()
    summary = plan[:200].partition("\n")[0].lstrip("# ")
    return _Content("Approve the plan", summary, marked(plan, ()), allow_label="Approve")


def _arguments(request: Request, home: Path) -> _Content:
    name = request.tool_name
    server, _, tool = name.removeprefix("mcp__").partition("__")
    title = f"Use {tool} on {server}" if name.startswith("mcp__") and tool else f"Use {name}"
    spans: list[Span] = []
    for key, value in request.tool_input.items():
        spans += [(f"{key}: ", "faint"), (_argument(value) + "\n", "plain")]
    body = _whole_lines(spans or [("(no arguments)\n", "faint")])
    return _Content(title, f"{tool or name} {' '.join(body.text[:120].split())}", body)


def _argument(value: object) -> str:
    """A query or a message keeps its lines, indented so that none can pass for an argument."""
    if isinstance(value, str) and "\n" in value:
        return f"\n{value}".replace("\n", "\n  ")
    try:
        return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    except orjson.JSONEncodeError as error:
        raise WireError("tool_input is nested too deeply") from error


def _whole_lines(spans: Iterable[Span]) -> Body:
    *most, (last, style) = list(spans) or [("", "plain")]
    return Body([*most, (last.removesuffix("\n"), style)])


def _text(given: object, key: str) -> str:
    if isinstance(given, Mapping) and isinstance(value := given.get(key), str):
        return value
    raise _Unexpected


_BY_TOOL: dict[str, Callable[[Request, Path], _Content]] = {
    "Bash": _command,
    "Write": _write,
    "Edit": _edit,
    "MultiEdit": _edit,
    "NotebookEdit": _notebook,
    "Read": _read,
    "WebFetch": _fetch,
    "WebSearch": _search,
    "AskUserQuestion": _question,
    "ExitPlanMode": _plan,
}
