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
_RANDOM = r"(?=[\w+/=.~-]{0,64}\d)(?=[\w+/=.~-]{0,64}[A-Za-z])[\w+=-][\w+/=.~-]{19,}"
# Likely credentials, beyond the certain ones that `mask` knows. The group is the text to keep.
_LIKELY = tuple(
    re.compile(pattern)
    for pattern in (
        rf"((?:_KEY|_AUTH|_PAT|[?&](?:key|auth|sig|signature))=[\"']?){_RANDOM}",
        rf"(?i)(\b(?:authorization|x-[\w-]{{0,30}}key): ?|\bcookie: ?[\w.-]{{1,40}}=){_RANDOM}",
        r"((?:_PASS|MYSQL_PWD|SSHPASS)=[\"']?|\bredis-cli [^|;&]{0,200}?(?<= )-a [\"']?)"
        r"(?![$*<\[]|true\b|false\b)[^\s\"']{4,}",
        r"(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]{30,}",
    )
)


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
    """A rule's text without its credentials."""
    end = ending.start() if (ending := _ENDING.search(text)) else len(text)
    stem = mask(text[:end])
    for pattern in _LIKELY:
        stem = pattern.sub(r"\1[masked]", stem)
    return stem + text[end:]
