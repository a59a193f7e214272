"""What a command line is made of, once it has been read."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MOST_CHARACTERS = 4 << 20
"""A longer line is not read."""

Operator = Literal["", ";", "&", "&&", "||", "|"]


class Piece(NamedTuple):
    """A run of a word: literal text, or an expansion as it was written."""

    text: str
    quoted: bool
    expands: bool = False
    variable: str = ""
    """Set when the expansion is a plain `$name`, and to `~` for the home folder."""
    modifiers: str = ""
    """zsh's changes to the variable's value: `hr` for `$name:h:r`."""

    @property
    def is_bare(self) -> bool:
        """Whether it is literal text in which the shell still looks for globs and braces."""
        return not (self.quoted or self.expands)


@dataclass(frozen=True, slots=True)
class Word:
    """One argument, or the target of a redirect."""

    text: str
    """With quotes removed. An expansion stays as it was written."""
    source: str
    known: bool = True
    """No variable or substitution stands between `text` and what the command receives."""
    live: bool = False
    """Expanding it may run a command."""
    pattern: str | None = None
    """The glob, when the shell would match the word against file names."""
    _pieces: tuple[Piece, ...] = field(default=(), repr=False, compare=False)

    def __hash__(self) -> int:
        return hash(self.text)  # Words are the keys of several caches, and this is enough.

    @property
    def home(self) -> bool:
        """The `~` that `text` starts with stands for the home folder."""
        return bool(self._pieces) and self._pieces[0].variable == "~"


@dataclass(frozen=True, slots=True)
class Assignment:
    """`name=value`, alone or in front of a command."""

    name: str
    values: tuple[Word, ...]
    """One value, or each that a `for` loop gives the name."""


@dataclass(frozen=True, slots=True)
class Redirect:
    """Where some of a command's input comes from, or some of its output goes."""

    kind: Literal["read", "write", "duplicate", "text"]
    """`text` is a heredoc or a here-string, and `target` then holds the text."""
    descriptors: tuple[int, ...]
    target: Word


@dataclass(frozen=True, slots=True)
class Move:
    """A change of folder that comes before a command."""

    target: Word | None
    """None when it cannot be known."""
    certain: bool
    """The command runs only if this change took place."""


@dataclass(frozen=True, slots=True)
class Command:
    """One simple command. A loop's head or a lone assignment is a command without words.

    Where the line itself gives a variable its values, the command appears once for each.
    """

    words: tuple[Word, ...]
    text: str
    span: tuple[int, int]
    """Where it is in the line; for one inside quoted text, where that text's command is."""
    assignments: tuple[Assignment, ...] = ()
    redirects: tuple[Redirect, ...] = ()
    """Its own, after those of the groups and wrappers around it."""
    inner: tuple["Command", ...] = ()
    """What it runs in turn, as `sudo`, `uv run`, `find -exec` and `sh -c` do."""
    via: tuple[str, ...] = ()
    """The wrappers that it runs behind, outermost first."""
    moves: tuple[Move, ...] = ()
    before: Operator = ""
    after: Operator = ""
    piped: bool = False
    """Its output goes into a pipe, its own or that of a group around it."""
    background: bool = False
    conditional: bool = False
    """It is in the body of an `if`, a `case`, a loop or a function."""
    negated: bool = False
    """A `!` stands before it, or before a group around it."""
    substituted: bool = False
    """It is in `$(…)`, backticks or `<(…)`."""
    guessed: bool = False
    """One reading of a command whose variables may also hold something else."""
    caveat: str = ""
    """Why its words do not tell all that it does."""
    _inherited: int = field(default=0, repr=False)
    """How many of `redirects` are those of the groups and wrappers around it."""
    zsh_only: bool = False
    """zsh reads a part of the line so, and bash otherwise, as with `cat $file:r`."""

    @property
    def own_redirects(self) -> tuple[Redirect, ...]:
        return self.redirects[self._inherited :]

    @property
    def name(self) -> str:
        """The program without its folder; empty when there is none or it cannot be known."""
        first = self.words[0] if self.words else None
        if first is None or first.pattern is not None:
            return ""
        if first.known:
            return first.text.rpartition("/")[2]
        last = first._pieces[-1] if first._pieces else None
        if last is None or last.expands or "/" not in last.text:
            return ""
        return last.text.rpartition("/")[2]  # As in `$HOME/bin/tool`.

    @property
    def argv(self) -> list[str]:
        return [word.text for word in self.words]


class Heredoc(NamedTuple):
    """Where the body of a heredoc stands in the line."""

    start: int
    end: int
    expansions: tuple[str, ...] = ()
    """What in it may run a command, as it is written: `$(date)`."""


@dataclass(frozen=True, slots=True)
class Script:
    """All that was read of one line."""

    commands: tuple[Command, ...]
    """In the order in which they start in bash. Those that are `zsh_only` come last."""
    problem: str = ""
    """A syntax error or a limit that was passed. `commands` then holds what could be read."""
    heredocs: tuple[Heredoc, ...] = ()

    def walk(self) -> Iterator[Command]:
        """Every command, each wrapper just before what it runs."""
        stack = list(reversed(self.commands))
        while stack:
            yield (command := stack.pop())
            stack += reversed(command.inner)
