"""A command, prepared once for all the deny and ask rules that look at it."""

import functools
import itertools
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

from hook_core import programs
from hook_core.permissions.rules._command_rules import spellings
from hook_core.permissions.rules._shape import Shape, shape_of, spellings_of
from hook_core.programs import Invocation
from hook_core.shell import Command


def fold(name: str) -> str:
    """A program's name as rules compare it. macOS finds `RM` on its usual file system."""
    return name.lower() if sys.platform == "darwin" else name


class Surroundings:
    """What the rest of a line, and the disk, say about a command. These know nothing."""

    @property
    def variables(self) -> Mapping[str, str]:
        """Those that the line hands to its commands."""
        return {}

    def branches(self, command: Command) -> Sequence[str]:
        """Those that may be checked out when `command` runs, as far as they are known."""
        return ()


class Subject:
    """One command, in all the ways that a rule may have worded it."""

    def __init__(self, command: Command, around: Surroundings | None = None) -> None:
        self.command = command
        self.name = fold(command.name)
        self._around = around or Surroundings()

    @functools.cached_property
    def texts(self) -> set[str]:
        """As typed, without quotes, without the program's folder, and restated."""
        command = self.command
        if not command.words:
            return {command.text}
        _, arguments = spellings((), command.words[1:])
        texts = {command.text, *spellings((), command.words), f"{self.name} {arguments}".rstrip()}
        return texts | {self._text_of(found) for found in self._restatements}

    @functools.cached_property
    def unquoted(self) -> str:
        """Here a word of a quoted message looks like an argument."""
        return " ".join([self.name, *self.command.argv[1:]])

    @functools.cached_property
    def written(self) -> Invocation:
        return programs.as_written(self.name, self.command.words[1:])

    @functools.cached_property
    def sure_action(self) -> str:
        """Its first action, when that has a row and no option or variable could hide another."""
        found = programs.describe(self.command)
        may_be_hidden = self.open_ended or any(option.position == 0 for option in found.options)
        return found.action[0] if found.action and not may_be_hidden else ""

    @functools.cached_property
    def shapes(self) -> list[Shape]:
        """Its own first, and then those of its restatements."""
        return [shape_of(found) for found in (self.written, *self._restatements)]

    @functools.cached_property
    def interpreter_shape(self) -> Shape | None:
        """For an interpreter, its shape without the flags that go to its script."""
        found = programs.describe(self.command)
        return replace(self.shapes[0], spellings=spellings_of(found)) if found.interprets else None

    @functools.cached_property
    def open_ended(self) -> bool:
        """Whether it has arguments that cannot be known."""
        return any(not word.known for word in self.command.words) or "xargs" in self.command.via

    @functools.cached_property
    def known_starts(self) -> list[str]:
        """Its text up to the first word that cannot be known."""
        if self.command.assignments or not self.name or not self.command.words[0].known:
            return [""]
        first, *rest = itertools.takewhile(lambda word: word.known, self.command.words)
        typed = [first.source, *(word.source for word in rest)]
        plain = [self.name, *(word.text for word in rest)]
        return [" ".join(typed), " ".join(plain)]

    @functools.cached_property
    def behind(self) -> list["Subject"]:
        """Itself, and what it runs in its own place in a pipeline, as `sudo` does."""
        inner = self.command.inner
        if len(inner) != 1:
            return [self]
        return [self, *Subject(inner[0], self._around).behind]

    @functools.cached_property
    def _restatements(self) -> list[Invocation]:
        variables = self._around.variables
        branches = functools.partial(self._around.branches, self.command)
        return list(programs.restatements(self.name, self.command, variables, branches))

    def _text_of(self, found: Invocation) -> str:
        flags = (option.typed for option in found.options if option.position)
        _, operands = spellings((), found.operands)
        return " ".join([self.name, *found.action, *dict.fromkeys(flags), operands]).rstrip()
