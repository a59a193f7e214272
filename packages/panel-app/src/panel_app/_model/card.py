"""The text of a card. Every string here is safe to draw as plain text."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import orjson

from hook_core import calls
from hook_core.display import one_line, short_path
from panel_app._model.body import Body, Span, marked
from panel_app._model.diff import diff
from panel_app._model.place import Place, locate
from panel_app._wire.messages import Request, WireError

_LONGEST_PROSE = 400
_LONGEST_PATH = 4200
"""More than a system allows, so that a path is shown whole."""
_LONGEST_RULE = 2000
_MOST_RULES = 100


class Purpose(Enum):
    """What a card wants of the person."""

    PERMISSION = auto()
    QUESTIONS = auto()
    PLAN = auto()


@dataclass(frozen=True, slots=True)
class Card:
    purpose: Purpose
    title: str
    badge: str
    """The tool."""
    place: Place
    agent: str
    summary: str
    """The call in one line, for a card that is not in focus."""
    caption: str
    """The path that the body is about."""
    body: Body
    description: str
    """The agent's own words."""
    reason: str
    """Why the person is asked."""
    allow_rules: tuple[str, ...]
    deny_rules: tuple[str, ...]
    questions: tuple[calls.Question, ...]

    @property
    def whereabouts(self) -> str:
        return " · ".join(filter(None, (self.place.folder, self.place.branch, self.agent)))


@dataclass(frozen=True, slots=True)
class _Content:
    """The part of a card that depends on the kind of call."""

    title: str
    summary: str
    body: Body
    caption: str = ""
    description: str = ""
    questions: tuple[calls.Question, ...] = ()
    purpose: Purpose = Purpose.PERMISSION


def make_card(request: Request, home: Path) -> Card:
    call = calls.read_call(request.tool_name, request.tool_input)
    content = _content(call, request, home) or _arguments(call, request)
    return Card(
        purpose=content.purpose,
        title=one_line(content.title, 80),
        badge="MCP" if isinstance(call, calls.Mcp) else one_line(call.tool, 24),
        place=locate(request.cwd or request.project, request.project, home),
        agent=one_line(f"{request.agent_type} subagent", 60) if request.agent_type else "",
        summary=one_line(content.summary),
        caption=one_line(content.caption, _LONGEST_PATH),
        body=content.body,
        description=one_line(content.description, _LONGEST_PROSE),
        reason=one_line(request.reason, _LONGEST_PROSE),
        allow_rules=_shown_rules(request.allow_rules),
        deny_rules=_shown_rules(request.deny_rules),
        questions=content.questions,
    )


def _shown_rules(rules: Sequence[str]) -> tuple[str, ...]:
    return tuple(one_line(rule, _LONGEST_RULE) for rule in rules[:_MOST_RULES])


def _content(call: calls.Call, request: Request, home: Path) -> _Content | None:
    """None for a call that has no layout of its own, or whose input is not what its tool takes."""
    match call:
        case calls.Shell() if call.command and not call.repeats:
            return _command(call, request)
        case calls.FileEdit() if call.path:
            return _edit(call, request, home)
        case calls.FileRead() if call.path and not call.pattern:
            return _file("Read", call.path, (), request, home)
        case calls.Fetch() if call.url:
            return _Content("Fetch a web page", call.url, marked(call.url), description=call.prompt)
        case calls.WebSearch() if call.query:
            return _Content("Search the web", call.query, marked(call.query))
        case calls.Questions() if call.questions:
            return _questions(call.questions)
        case calls.Plan():
            return _plan(call.text.strip() or "The plan is in the terminal.")
    return None


def _command(call: calls.Shell, request: Request) -> _Content:
    title = "Run a command"
    if call.outside_sandbox:
        title = "Run a command outside the sandbox"
    elif call.in_background:
        title = "Run a command in the background"
    body = marked(call.command, request.uncovered)
    return _Content(title, call.command, body, description=call.description)


def _edit(call: calls.FileEdit, request: Request, home: Path) -> _Content | None:
    if call.content is not None:
        spans = list(diff(request.previous or "", call.content))
        spans = spans or [("(an empty file)\n", "faint")]
        return _file(_verb_for_writing(request), call.path, spans, request, home)
    if call.replacements:
        return _file("Edit", call.path, _replacements(call.replacements), request, home)
    if call.cell:
        return _file("Edit", call.path, _cell(call.cell), request, home)
    return None


def _verb_for_writing(request: Request) -> str:
    if request.is_new:
        return "Create"
    return "Write" if request.previous is None else "Overwrite"


def _replacements(replacements: Sequence[calls.Replacement]) -> Iterator[Span]:
    for number, replacement in enumerate(replacements, 1):
        notes = []
        if len(replacements) > 1:
            notes.append(f"change {number} of {len(replacements)}")
        if replacement.everywhere:
            notes.append("everywhere it occurs")
        if notes:
            yield f"  ⋯ {', '.join(notes)}\n", "faint"
        yield from diff(replacement.old, replacement.new)


def _cell(cell: calls.Cell) -> Iterator[Span]:
    yield f"  ⋯ {cell.action} cell {cell.id}\n", "faint"
    if cell.action != "delete":
        yield from diff("", cell.source)


def _file(verb: str, given: str, spans: Iterable[Span], request: Request, home: Path) -> _Content:
    path = Path(os.path.normpath(os.path.join(request.cwd, given)))
    root = Path(request.project or request.cwd)
    in_project = root.is_absolute() and path.is_relative_to(root)
    shown = str(path.relative_to(root)) if in_project else short_path(path, home)
    return _Content(f"{verb} {path.name}", shown, _without_last_break(spans), caption=shown)


def _questions(questions: tuple[calls.Question, ...]) -> _Content:
    title = "Answer a question" if len(questions) == 1 else f"Answer {len(questions)} questions"
    summary = questions[0].text
    return _Content(title, summary, Body(), questions=questions, purpose=Purpose.QUESTIONS)


def _plan(plan: str) -> _Content:
    heading = plan[:200].partition("\n")[0].lstrip("# ")
    return _Content("Approve the plan", heading, marked(plan), purpose=Purpose.PLAN)


def _arguments(call: calls.Call, request: Request) -> _Content:
    name, title = call.tool, f"Use {call.tool}"
    if isinstance(call, calls.Mcp) and call.name:
        name, title = call.name, f"Use {call.name} on {call.server}"
    spans: list[Span] = []
    for key, value in request.tool_input.items():
        spans += [(f"{key}: ", "faint"), (_argument(value) + "\n", "plain")]
    body = _without_last_break(spans or [("(no arguments)\n", "faint")])
    start = " ".join(body.text[:120].split())
    return _Content(title, f"{name} {start}", body)


def _argument(value: object) -> str:
    """A value as text. A query keeps its lines, indented so that none can pass for an argument."""
    if isinstance(value, str) and "\n" in value:
        return f"\n{value}".replace("\n", "\n  ")
    try:
        return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    except orjson.JSONEncodeError as error:
        raise WireError("tool_input is nested too deeply") from error


def _without_last_break(lines: Iterable[Span]) -> Body:
    spans = list(lines)
    if spans:
        text, style = spans[-1]
        spans[-1] = text.removesuffix("\n"), style
    return Body(spans)
