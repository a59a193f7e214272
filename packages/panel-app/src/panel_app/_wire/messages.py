"""What the hook and the panel say to each other. Later versions may add fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import orjson

LARGEST_REQUEST = 32 << 20

Json = dict[str, Any]


class WireError(ValueError):
    """The other side sent something that is not a request or an answer."""


@dataclass(frozen=True, slots=True)
class Note:
    """The explainer's words on a call. They decide nothing."""

    explanation: str
    reasoning: str
    risk: str
    risk_level: str
    by_model: bool = False

    @classmethod
    def parse(cls, value: object) -> "Note | None":
        match value:
            case {
                "explanation": str(explanation),
                "reasoning": str(reasoning),
                "risk": str(risk),
                "risk_level": "LOW" | "MEDIUM" | "HIGH" as level,
                **rest,
            }:
                return cls(explanation, reasoning, risk, level, rest.get("by_model") is True)
        return None


@dataclass(frozen=True, slots=True)
class Request:
    tool_name: str
    tool_input: Mapping[str, Any]
    cwd: str = ""
    session_id: str = ""
    transcript_path: str = ""
    allow_rules: tuple[str, ...] = ()
    """What Always allow would add."""
    deny_rules: tuple[str, ...] = ()
    project: str = ""
    agent_type: str = ""
    reason: str = ""
    uncovered: tuple[tuple[int, int], ...] = ()
    """The stretches of a command line that no rule covers."""
    previous: str | None = None
    """What a Write would replace."""
    is_new: bool = False
    """A Write to a file that does not exist."""
    note: Note | None = None

    def encode(self) -> bytes:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return orjson.dumps(fields | {"suggested_rule": ", ".join(self.allow_rules) or None})

    @classmethod
    def parse(cls, data: bytes) -> "Request":
        body = load(data)
        tool, given = _field(body, "tool_name", str), _field(body, "tool_input", dict)
        if not tool or given is None:
            raise WireError("tool_name and tool_input are required")
        names = ("cwd", "session_id", "transcript_path", "project", "agent_type", "reason")
        texts: Json = {name: _field(body, name, str) or "" for name in names}
        if "\0" in texts["cwd"] + texts["project"]:
            raise WireError("a folder's name cannot hold a NUL")
        suggested = tuple(filter(None, [_field(body, "suggested_rule", str)]))
        return cls(
            tool,
            given,
            **texts,
            allow_rules=_strings(body, "allow_rules") if "allow_rules" in body else suggested,
            deny_rules=_strings(body, "deny_rules") if "deny_rules" in body else suggested,
            uncovered=tuple(map(_span, _field(body, "uncovered", list) or ())),
            previous=_field(body, "previous", str),
            is_new=body.get("is_new") is True,
            note=Note.parse(body.get("note")),
        )


@dataclass(frozen=True, slots=True)
class Answer:
    decision: Literal["allow", "deny", "pass"]
    remember: bool = False
    message: str = ""
    for_session: bool = False
    answers: Mapping[str, str] = field(default_factory=dict)
    """For AskUserQuestion: the chosen labels, by question."""

    def to_json(self) -> Json:
        more = {"message": self.message, "for_session": self.for_session, "answers": self.answers}
        always = {"decision": self.decision, "remember": self.remember}
        return always | {name: value for name, value in more.items() if value}

    @classmethod
    def parse(cls, data: bytes) -> "Answer":
        body = load(data)
        if body.get("decision") not in ("allow", "deny", "pass"):
            raise WireError("the answer has no decision")
        return cls(
            body["decision"],
            body.get("remember") is True,
            _field(body, "message", str) or "",
            body.get("for_session") is True,
            _field(body, "answers", dict) or {},
        )


PASS = Answer("pass")


def load(data: bytes) -> Json:
    try:
        body = orjson.loads(data)
    except orjson.JSONDecodeError as error:
        raise WireError(f"the body is not JSON: {error.msg}") from error
    if not isinstance(body, dict):
        raise WireError("the body must be a JSON object")
    return body


def _field(body: Json, name: str, kind: type) -> Any:
    value = body.get(name)
    if value is not None and not isinstance(value, kind):
        raise WireError(f"{name} has the wrong type")
    return value


def _strings(body: Json, name: str) -> tuple[str, ...]:
    values = tuple(_field(body, name, list) or ())
    if not all(isinstance(value, str) for value in values):
        raise WireError(f"{name} must hold strings")
    return values


def _span(value: object) -> tuple[int, int]:
    match value:
        case [int(start), int(end)] if 0 <= start <= end:
            return start, end
    raise WireError("uncovered must hold pairs of offsets")
