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
    """A tool call that waits for a person, with what its card should say."""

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
    has_no_prompt: bool = False
    """Claude Code will not ask: the call is denied unless the card allows it."""

    def is_same_call(self, other: "Request") -> bool:
        call = self.session_id, self.agent_type, self.tool_name, self.tool_input
        return call == (other.session_id, other.agent_type, other.tool_name, other.tool_input)

    def encode(self) -> bytes:
        body = {name: getattr(self, name) for name in self.__dataclass_fields__}
        body["suggested_rule"] = ", ".join(self.allow_rules) or None
        return orjson.dumps(body)

    @classmethod
    def parse(cls, data: bytes) -> "Request":
        body = load(data)
        tool_name = _text(body, "tool_name")
        tool_input = _field(body, "tool_input", dict)
        if not tool_name or tool_input is None:
            raise WireError("tool_name and tool_input are required")
        uncovered = _field(body, "uncovered", list) or ()
        return cls(
            tool_name,
            tool_input,
            cwd=_folder(body, "cwd"),
            session_id=_text(body, "session_id"),
            transcript_path=_text(body, "transcript_path"),
            allow_rules=_rules(body, "allow_rules"),
            deny_rules=_rules(body, "deny_rules"),
            project=_folder(body, "project"),
            agent_type=_text(body, "agent_type"),
            reason=_text(body, "reason"),
            uncovered=tuple(map(_stretch, uncovered)),
            previous=_field(body, "previous", str),
            is_new=body.get("is_new") is True,
            note=Note.parse(body.get("note")),
            has_no_prompt=body.get("has_no_prompt") is True,
        )


@dataclass(frozen=True, slots=True)
class Answer:
    """What the person said. `pass` is no answer."""

    decision: Literal["allow", "deny", "pass"]
    remember: bool = False
    message: str = ""
    for_session: bool = False
    answers: Mapping[str, str] = field(default_factory=dict)
    """For a card of questions: what was chosen or typed, by question."""
    by_phone: bool = False

    def to_json(self) -> Json:
        body: Json = {"decision": self.decision, "remember": self.remember}
        if self.message:
            body["message"] = self.message
        if self.for_session:
            body["for_session"] = True
        if self.answers:
            body["answers"] = self.answers
        if self.by_phone:
            body["by_phone"] = True
        return body

    @classmethod
    def parse(cls, data: bytes) -> "Answer":
        body = load(data)
        if body.get("decision") not in ("allow", "deny", "pass"):
            raise WireError("the answer has no decision")
        return cls(
            body["decision"],
            remember=body.get("remember") is True,
            message=_text(body, "message"),
            for_session=body.get("for_session") is True,
            answers=_field(body, "answers", dict) or {},
            by_phone=body.get("by_phone") is True,
        )


PASS = Answer("pass")


def sendable(text: str) -> str:
    """`text` as JSON can hold it, even if it names a file whose name is not UTF-8."""
    return text.encode(errors="replace").decode()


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


def _text(body: Json, name: str) -> str:
    return _field(body, name, str) or ""


def _folder(body: Json, name: str) -> str:
    folder = _text(body, name)
    if "\0" in folder:
        raise WireError("a folder's name cannot hold a NUL")
    return folder


def _rules(body: Json, name: str) -> tuple[str, ...]:
    """The rules under `name`, or else the one `suggested_rule` that other callers send."""
    suggested = _text(body, "suggested_rule")
    if name not in body:
        return (suggested,) if suggested else ()
    rules = tuple(_field(body, name, list) or ())
    if not all(isinstance(rule, str) for rule in rules):
        raise WireError(f"{name} must hold strings")
    return rules


def _stretch(value: object) -> tuple[int, int]:
    match value:
        case [int(start), int(end)] if 0 <= start <= end:
            return start, end
    raise WireError("uncovered must hold pairs of offsets")
