"""The state of one reading: its limits, and the records that pass from scanner to grammar."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from hook_core._patterns import regex
from hook_core._script.model import Assignment, Redirect, Word
from hook_core._script.words import tail

MOST_COMMANDS = 12_000
MOST_TOKENS = 100_000
DEEPEST = 40
DECLARERS = frozenset({"export", "declare", "typeset", "local", "readonly"})
_DECLARED = regex(r"(\w+)=")

Role = Literal["command", "head", "redirects"]
"""A `head` is that of a loop, a `case`, a pattern or a function. `redirects` are a group's."""


class Unreadable(Exception):
    """A syntax error, or a limit that was passed."""


@dataclass(slots=True)
class Simple:
    """A simple command, or another place where words are expanded."""

    start: int
    role: Role = "command"
    end: int = 0
    words: list[Word] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    redirects: list[Redirect] = field(default_factory=list)
    nested: list["Block"] = field(default_factory=list)
    negated: bool = False
    caveat: str = ""
    counter: str = ""
    """The variable of `for ((i = 0; i < 3; i++))`, when all else in the head is a number."""

    @property
    def declared(self) -> list[tuple[str, Word]]:
        """The names and values of `export A=1` and its like."""
        if not self.words or self.words[0].text not in DECLARERS:
            return []
        found = ((_DECLARED.match(word.text), word) for word in self.words[1:])
        return [(match[1], tail(word, match.end())) for match, word in found if match]

    @property
    def assigned(self) -> list[str]:
        """The variables that keep the value it gives them, unlike those in front of a command."""
        if self.words:
            return [name for name, _ in self.declared]
        return [assignment.name for assignment in self.assignments]

    @property
    def surely_assigns(self) -> bool:
        """Whether it sets variables in a way that cannot fail."""
        is_plain = not self.words or self.words[0].text == "export"
        return is_plain and bool(self.assigned) and not self.redirects

    @property
    def changes_folder(self) -> bool:
        """Whether its success means that the folder has changed."""
        return bool(self.words) and self.words[0].text in ("cd", "pushd") and not self.negated


@dataclass(slots=True)
class Block:
    """A whole line, or the inside of one substitution."""

    text: str
    """What the offsets of `simples` count in."""
    simples: list[Simple] = field(default_factory=list)
    skeleton: list[str | int] = field(default_factory=list)
    """Operators and reserved words, with the index of each of `simples`."""
    closers: dict[int, int] = field(default_factory=dict)
    """The skeleton index of a group's last token, to the index of the redirects after it."""
    reads_output: bool = False
    """It is a `>(…)`, so what its command writes there is its input."""

    @property
    def is_one_command(self) -> bool:
        return self.skeleton in ([0], [0, ";"])


@dataclass(slots=True)
class Body:
    """The body of a heredoc, between two offsets in `text`."""

    text: str
    start: int
    end: int
    expanded: Word | None = None
    """Its text as a word, when the shell expands it."""


class Reading:
    """What all parts of the parser share while they go through a line as one shell would."""

    def __init__(self, *, zsh: bool = False) -> None:
        self.problem = ""
        """The first one that was noted."""
        self.shells_differ = False
        self.bodies: list[Body] = []
        self.later: deque[Callable[[], None]] = deque()
        """Heredocs are expanded last, so that a huge one cannot use up the limits before the
        commands after it are seen."""
        self._zsh = zsh
        self._tokens = self._commands = self._depth = 0

    def is_zsh(self) -> bool:
        """Which shell is reading. Ask only where they differ: the line is then read twice."""
        self.shells_differ = True
        return self._zsh

    def step(self, tokens: int = 1) -> None:
        self._tokens += tokens
        if self._tokens > MOST_TOKENS:
            raise Unreadable(f"it has more than {MOST_TOKENS:,} words and quotes")

    def count_command(self) -> None:
        self._commands += 1
        if self._commands > MOST_COMMANDS:
            raise Unreadable(f"it has more than {MOST_COMMANDS:,} commands")

    def take_room(self, commands: int, tokens: int) -> bool:
        """Take room for optional work, which may use only the first half of each limit."""
        if 2 * (self._commands + commands) > MOST_COMMANDS:
            return False
        if 2 * (self._tokens + tokens) > MOST_TOKENS:
            return False
        self._commands += commands
        self._tokens += tokens
        return True

    @contextlib.contextmanager
    def deeper(self) -> Iterator[None]:
        if self._depth >= DEEPEST:
            raise Unreadable(f"it is nested more than {DEEPEST} deep")
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    @contextlib.contextmanager
    def noting_problems(self) -> Iterator[None]:
        """Keep what was read before the trouble: bash runs earlier lines, and deny looks hard."""
        try:
            yield
        except Unreadable as error:
            self.note(str(error))

    def note(self, problem: str) -> None:
        self.problem = self.problem or problem
