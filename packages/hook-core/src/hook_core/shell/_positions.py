"""Where each simple command stands in its block: its operators, and what surely ran before it."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from hook_core._script.model import Operator
from hook_core.shell._grammar import Chain, Compound, Node, Pipeline, tree_of
from hook_core.shell._reading import Block, Reading, Unreadable

_IN_ORDER = frozenset({"group", "subshell", "loop body"})
"""Their statements run one after another, and the last one's status is theirs."""
_REPEATED = frozenset({"for", "while", "function"})
_CONDITIONAL = frozenset({"loop body", "branch", "function"})
_MOST_GIVEN = 64
_LONGEST_REMEMBERED = 24


class Position(NamedTuple):
    before: Operator = ""
    after: Operator = ""
    piped: bool = False
    fed: bool = False
    """Its input is a pipe, its own or that of a group around it."""
    background: bool = False
    conditional: bool = False
    repeated: bool = False
    """It may run again in the same shell."""
    shells: tuple[int, ...] = ()
    """A number for each of the subshells around it."""
    given: frozenset[int] = frozenset()
    """The assignments and changes of folder that surely succeeded before it."""
    redirects: tuple[int, ...] = ()
    """The redirects of the groups around it."""


_LOST = Position(";", ";", conditional=True)
"""All that can be said of a command in a line that does not parse."""
_ALONE = (Position(),)


class _Shape(NamedTuple):
    """All of a block that positions turn on. Most lines have one of a few shapes."""

    skeleton: tuple[str | int, ...]
    closers: tuple[tuple[int, int], ...]
    assigns: tuple[bool, ...]
    """For each simple command, whether it surely assigns."""
    moves: tuple[bool, ...]
    """For each, whether it changes the folder."""


def locate(block: Block, reading: Reading) -> Sequence[Position]:
    """One position for each of the block's simple commands, even after a syntax error."""
    if block.is_one_command or not block.skeleton:
        return _ALONE * len(block.simples)
    if not reading.problem:
        assigns = tuple([simple.surely_assigns for simple in block.simples])
        moves = tuple([simple.changes_folder for simple in block.simples])
        shape = _Shape(tuple(block.skeleton), tuple(block.closers.items()), assigns, moves)
        is_short = len(block.skeleton) <= _LONGEST_REMEMBERED
        try:
            return _remembered(shape) if is_short else _positions(shape)
        except Unreadable as error:
            reading.note(str(error))
    return [_LOST] * len(block.simples)


def _positions(shape: _Shape) -> tuple[Position, ...]:
    walk = _Walk(shape)
    walk.place(tree_of(shape.skeleton, dict(shape.closers)), Position())
    return tuple(walk.positions)


_remembered = functools.lru_cache(maxsize=128)(_positions)


class _Walk:
    def __init__(self, shape: _Shape) -> None:
        self.shape = shape
        self.positions = [_LOST] * len(shape.assigns)
        self.subshells = itertools.count()

    def place(self, node: Node, position: Position) -> None:
        if isinstance(node, int):
            self.positions[node] = position
        elif isinstance(node, Chain):
            self._chain(node, position)
        elif isinstance(node, Pipeline):
            self._pipeline(node, position)
        else:
            self._statements(node, self._inside(node, position))

    def _chain(self, chain: Chain, outer: Position) -> None:
        operators = [outer.before, *chain.operators, outer.after]
        position = outer
        for count, member in enumerate(chain.members):
            before, after = operators[count : count + 2]
            # In `a || b && c`, b runs when a failed, and c may run when b did not.
            is_fallback = count > 0 and before == "||"
            if is_fallback:
                position = outer
            self.place(member, position._replace(before=before, after=after))
            if not is_fallback:
                position = self._following(member, position, succeeded=True)

    def _pipeline(self, pipeline: Pipeline, position: Position) -> None:
        *feeders, last = pipeline.members
        for member in feeders:
            self.place(member, position._replace(after="|", piped=True))
            position = position._replace(before="|", fed=True)
        self.place(last, position)

    def _inside(self, compound: Compound, position: Position) -> Position:
        if compound.redirects is not None:
            self.positions[compound.redirects] = position
            position = position._replace(redirects=(*position.redirects, compound.redirects))
        if compound.kind == "subshell":
            shells = (*position.shells, next(self.subshells))
            position = position._replace(shells=shells, repeated=False)
        if compound.kind in _CONDITIONAL:
            position = position._replace(conditional=True)
        if compound.kind in _REPEATED:
            position = position._replace(repeated=True)
        return position

    def _statements(self, compound: Compound, position: Position) -> None:
        in_order = compound.kind in _IN_ORDER
        for count, (node, background) in enumerate(compound.statements, start=1):
            if background:
                self.place(node, position._replace(after="&", background=True))
                position = position._replace(before="&")
                continue
            ends_it = in_order and count == len(compound.statements)
            self.place(node, position if ends_it else position._replace(after=";"))
            position = position._replace(before=";")
            if in_order or compound.kind == "for":
                position = self._following(node, position, succeeded=False)

    def _following(self, node: Node, position: Position, *, succeeded: bool) -> Position:
        """`position`, for what runs only after `node` has. A `cd` counts only if it `succeeded`."""
        if not isinstance(node, int) or len(position.given) >= _MOST_GIVEN:
            return position
        if self.shape.assigns[node] or (succeeded and self.shape.moves[node]):
            return position._replace(given=position.given | {node})
        return position
