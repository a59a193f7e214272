"""A call, and the verdict on it with its evidence."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from hook_core._claude.settings import Kind as Kind
from hook_core._claude.settings import Scope as Scope
from hook_core._claude.tools import SUBJECTS
from hook_core.hooks import Event


class Mode(StrEnum):
    DEFAULT = "default"
    ACCEPT_EDITS = "acceptEdits"
    PLAN = "plan"
    DONT_ASK = "dontAsk"
    BYPASS = "bypassPermissions"
    AUTO = "auto"


class Outcome(StrEnum):
    """What will finally happen to the call."""

    ALLOW = "allow"
    CLASSIFIER = "classifier"
    ASK = "ask"
    DENY = "deny"


class Ground(StrEnum):
    """Why, in order of precedence: of a call's parts, the one with the first ground decides."""

    DENY_RULE = "deny-rule"
    ASK_RULE = "ask-rule"
    UNREADABLE = "unreadable"
    PROTECTED = "protected"
    PERSON = "person"
    UNCOVERED = "uncovered"
    MODE = "mode"
    ALLOW_RULE = "allow-rule"
    READ_ONLY = "read-only"


@dataclass(frozen=True, slots=True)
class ToolCall:
    tool: str
    input: Mapping[str, Any]
    cwd: Path
    mode: Mode | None = None
    """None for the mode that the settings would start a session in."""

    @classmethod
    def of(cls, event: Event) -> "ToolCall":
        named = event.text("permission_mode")
        mode = next((mode for mode in Mode if mode == named), Mode.DEFAULT) if named else None
        return cls(event.tool_name, event.tool_input, event.cwd, mode)

    @property
    def subject(self) -> str:
        """What the call acts on: its command, path, URL or query. Empty for other tools."""
        value = self.input.get(SUBJECTS[self.tool]) if self.tool in SUBJECTS else None
        return value if isinstance(value, str) else ""


@dataclass(frozen=True, slots=True)
class Rule:
    text: str
    """As it is written, such as `Bash(git push:*)`."""
    kind: Kind
    file: Path
    scope: Scope


@dataclass(frozen=True, slots=True)
class Part:
    """One command of a line, or the whole of any other call."""

    text: str
    ground: Ground
    reason: str
    rule: Rule | None = None
    span: tuple[int, int] | None = None
    """Where it is in the command line."""

    @property
    def settled(self) -> bool:
        """Whether it would run without asking anyone."""
        return self.ground in (Ground.MODE, Ground.ALLOW_RULE, Ground.READ_ONLY)


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    hook: Kind | None
    """What our PreToolUse hook says. None leaves the call to Claude Code."""
    part: Part
    """The part that decided, with its rule."""
    parts: tuple[Part, ...]
    reason: str
    """One sentence for a person."""
    mode: Mode
    problems: tuple[str, ...] = ()
    """Faulty settings files. While there is one, the hook allows nothing."""
    needs_person: bool = False
    """The hook denies only because Claude Code would drop its `ask`. A person may still allow."""
