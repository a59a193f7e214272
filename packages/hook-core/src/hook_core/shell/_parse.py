"""The way in: a line's limits, its two readings and the cache."""

import functools
from collections.abc import Iterator
from dataclasses import replace

from hook_core._script.model import MOST_CHARACTERS, Command, Heredoc, Script
from hook_core.shell._assembly import commands_of
from hook_core.shell._reading import Body, Reading

_LONG_LINE = 4096


def parse(line: str) -> Script:
    """The commands that a line can run, in bash or in zsh.

    It never raises. Several handlers may ask about one line, so the answer is cached.
    """
    if len(line) > MOST_CHARACTERS:
        return Script((), f"it is longer than {MOST_CHARACTERS:,} characters")
    return _short_lines(line) if len(line) < _LONG_LINE else _long_line(line)


def _parse(line: str) -> Script:
    bash = Reading()
    if "\0" in line:
        bash.note("it holds a NUL character")
        line = line.replace("\0", " ")
    commands = commands_of(line, bash)
    heredocs = tuple(_heredocs(line, bash.bodies)) if bash.bodies else ()
    if not bash.shells_differ:
        return Script(tuple(commands), bash.problem, heredocs)
    zsh = Reading(zsh=True)
    zsh_only = _not_among(commands_of(line, zsh), commands)
    return Script((*commands, *zsh_only), bash.problem or zsh.problem, heredocs)


_short_lines = functools.lru_cache(maxsize=32)(_parse)
_long_line = functools.lru_cache(maxsize=1)(_parse)


def _not_among(zsh: list[Command], bash: list[Command]) -> Iterator[Command]:
    shared = set(bash)
    for command in zsh:
        # For `c="npm test"; $c`, zsh looks in vain for a program of that name.
        starts_nothing = " " in command.name and not command.own_redirects
        if command not in shared and not starts_nothing:
            yield replace(command, zsh_only=True)


def _heredocs(line: str, bodies: list[Body]) -> Iterator[Heredoc]:
    """The bodies in order, without those that lie inside another."""
    found = filter(None, (_in_line(line, body) for body in bodies))
    end = 0
    for heredoc in sorted(found):
        if heredoc.start >= end:
            end = heredoc.end
            yield heredoc


def _in_line(line: str, body: Body) -> Heredoc | None:
    """One inside quoted text, as in `bash -c '…'`, is found only if it stands there unescaped."""
    pieces = body.expanded._pieces if body.expanded and body.expanded.live else ()
    expansions = tuple(piece.text for piece in pieces if piece.expands and not piece.variable)
    if body.text is line:
        return Heredoc(body.start, body.end, expansions)
    opening = body.text.rfind("<<", 0, body.start)
    source = body.text[opening : body.end]
    if body.start == body.end or line.count(source) != 1:
        return None
    shift = line.index(source) - opening
    return Heredoc(body.start + shift, body.end + shift, expansions)
