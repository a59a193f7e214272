"""A rule in its place, and what can be wrong with it."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from hook_core.permissions import Rule
from hook_core.permissions.rules import parse_rule
from hook_core.permissions.store import masked


class Fault(StrEnum):
    """The kinds of finding. docs/rule-tools.md says what each means."""

    SHADOWED = "shadowed"
    REDUNDANT = "redundant"
    IGNORED = "ignored"
    BROAD = "broad"
    DANGEROUS = "dangerous"
    MALFORMED = "malformed"
    JUNK = "junk"
    SECRET = "secret"


class Flaw(NamedTuple):
    """What is wrong, and what to do about it."""

    fault: Fault
    reason: str
    fix: str = "Remove it."
    meant: tuple[str, ...] = ()
    """Rules that say just what this one seems to. If they are sound, they replace `fix`."""


@dataclass(frozen=True, slots=True, eq=False)
class RuleItem:
    """One item of a list of rules. Two items with the same text are not equal."""

    rule: Rule
    index: int
    tool: str = ""
    """Empty when the text is no rule."""
    specifier: str | None = None
    exceptions: tuple[str, ...] = ()
    """The specifiers of the later `!` rules, which take part of it back."""

    @classmethod
    def of(cls, rule: Rule, index: int) -> "RuleItem":
        parsed = parse_rule(rule.text)
        if parsed is None or "\0" in rule.text:
            return cls(rule, index)
        return cls(rule, index, parsed.tool, parsed.specifier and parsed.specifier.strip())

    @property
    def allows(self) -> bool:
        return self.rule.kind == "allow"

    @property
    def in_project(self) -> bool:
        """Whether its file belongs to this project, and so serves no other."""
        return self.rule.scope in ("project", "local")

    @property
    def is_path(self) -> bool:
        return self.tool in ("Read", "Edit") and self.specifier is not None

    @property
    def is_exception(self) -> bool:
        """Whether it is a `!` rule."""
        return self.tool in ("Read", "Edit", "Write") and (self.specifier or "").startswith("!")

    @property
    def shown(self) -> str:
        """Its text without credentials, and with half a surrogate pair spelled out."""
        return masked(self.rule.text.encode(errors="backslashreplace").decode())


@dataclass(frozen=True, slots=True)
class LintFinding:
    """One flaw, and where it is."""

    file: Path
    flaw: Flaw
    item: RuleItem | None = None
    """None when the fault is the file's."""
    cause: RuleItem | None = None
    """The rule that covers it."""
    fixable: bool = False
    """Whether `--fix` removes it."""
