"""A rule in its place, and what can be wrong with it."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from hook_core.masking import mask
from hook_core.permissions import Rule

# Masking would take a rule's last `:*)` for part of a password, or for the whole of one.
_ENDING = re.compile(r"(?::\*| ?\*)?\)\Z")


class Fault(StrEnum):
    SHADOWED = "shadowed"
    REDUNDANT = "redundant"
    IGNORED = "ignored"
    BROAD = "broad"
    MALFORMED = "malformed"
    JUNK = "junk"
    SECRET = "secret"


class Flaw(NamedTuple):
    fault: Fault
    reason: str
    fix: str


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One item of a list. Two items with the same text are two entries."""

    rule: Rule
    index: int
    tool: str
    """Empty when the text is no rule."""
    specifier: str | None
    exceptions: tuple[str, ...] = ()
    """The specifiers of the later `!` rules, which take part of it back."""

    @property
    def is_path(self) -> bool:
        return self.tool in ("Read", "Edit") and self.specifier is not None

    @property
    def is_exception(self) -> bool:
        return self.tool in ("Read", "Edit", "Write") and (self.specifier or "")[:1] == "!"


@dataclass(frozen=True, slots=True)
class Finding:
    file: Path
    flaw: Flaw
    entry: Entry | None = None
    """None when the fault is the file's."""
    cause: Entry | None = None
    """The rule that covers it."""
    fixable: bool = False


def masked(text: str) -> str:
    """A rule's text without its credentials, and with half a surrogate pair spelled out."""
    text = text.encode(errors="backslashreplace").decode()
    end = ending.start() if (ending := _ENDING.search(text)) else len(text)
    return mask(text[:end]) + text[end:]
