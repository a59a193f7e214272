"""The changes of folder that come before each command."""

from collections.abc import Iterator
from typing import NamedTuple

from hook_core._script.model import Command, Move, Piece, Word
from hook_core._script.words import make_word
from hook_core.programs import describe
from hook_core.shell._positions import Position

_MOST_MOVES = 32
_MOVERS = frozenset({"cd", "chdir", "pushd", "popd"})
_SAME_SHELL = frozenset(
    {"builtin", "command", "eval", "time", "source", ".", "noglob", "nocorrect", "repeat"}
)
"""Wrappers behind which a `cd` still moves the line's own shell."""
_HOME = make_word([Piece("~", quoted=False)], "~")


class _Made(NamedTuple):
    """A move, with the index and the subshells of the command that made it."""

    move: Move
    maker: int
    shells: tuple[int, ...]


class Moves:
    """The moves of one block, as its commands are gone through in order."""

    def __init__(self, inherited: tuple[Move, ...]) -> None:
        self._inherited = inherited
        self._made: list[_Made] = []
        self._answers: dict[object, tuple[Move, ...]] = {}
        """Thousands of commands in a row may have the same moves before them."""

    def before(self, position: Position) -> tuple[Move, ...]:
        key = (len(self._made), position.shells, position.given)
        if key not in self._answers:
            self._answers[key] = (*self._inherited, *self._reaching(position))
        return self._answers[key]

    def _reaching(self, position: Position) -> Iterator[Move]:
        for move, maker, shells in self._made:
            if position.shells[: len(shells)] == shells:
                yield Move(move.target, move.certain and maker in position.given)

    def add(self, move: Move, index: int, position: Position) -> None:
        """Past the limit, one move to an unknown folder stands for all the rest."""
        if len(self._made) > _MOST_MOVES:
            return
        if len(self._made) == _MOST_MOVES:
            move = Move(None, move.certain)
        self._made.append(_Made(move, index, position.shells if move.target else ()))


def moves_of(command: Command) -> Iterator[Move]:
    """The moves that a command makes for those after it."""
    if command.name in _MOVERS:
        is_builtin = not command.via and command.words[0].text == command.name
        yield Move(_target(command), certain=is_builtin)
    elif command.name in _SAME_SHELL:
        for inner in command.inner:
            yield from moves_of(inner)


def _target(command: Command) -> Word | None:
    arguments = describe(command)
    operands = arguments.operands
    if not operands:
        return _HOME if command.name in ("cd", "chdir") else None
    uses_stack = command.name == "popd" or operands[0].text.startswith(("-", "+"))
    stays = arguments.has("-n")
    if len(operands) > 1 or uses_stack or stays:
        return None
    return operands[0]
