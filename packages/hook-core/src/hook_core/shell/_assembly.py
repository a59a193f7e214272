"""Making commands of what the scanner read: their places, their variables and what they run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from hook_core._script.model import Command, Move
from hook_core.programs import Argv, ShellText, unwrap
from hook_core.shell._input import Feeders, input_of
from hook_core.shell._lexer import Lexer
from hook_core.shell._moves import Moves, moves_of
from hook_core.shell._positions import Position, locate
from hook_core.shell._reading import Block, Reading
from hook_core.shell._scanner import scan
from hook_core.shell._variables import Variables, Variant

_MOST_FEEDERS = 16
_MOST_NAMES = 16
_TOP = Command((), "", (0, 0))


class _Surroundings(NamedTuple):
    """What the commands of a block take over from around it."""

    outer: Command
    variables: Variables
    assigned: Sequence[str] = ()
    """The variables that are surely set before the block starts."""
    feeders: Feeders = None


def commands_of(line: str, reading: Reading) -> list[Command]:
    return _Assembly(line, reading).text(line, _TOP, Variables())


@dataclass(frozen=True, slots=True)
class _Assembly:
    line: str
    reading: Reading

    def text(self, text: str, outer: Command, variables: Variables) -> list[Command]:
        """The commands of `text`, which take their surroundings from `outer`."""
        block = Block(text)
        with self.reading.noting_problems():
            scan(Lexer(text, self.reading, scan), block, False)
        while self.reading.later:
            with self.reading.noting_problems():
                self.reading.later.popleft()()
        feeders = () if outer.before == "|" else None
        return self._block(block, _Surroundings(outer, variables.including(block), (), feeders))

    def _block(self, block: Block, around: _Surroundings) -> list[Command]:
        commands: list[Command] = []
        moves = Moves(around.outer.moves)
        positions = locate(block, self.reading)
        names = [simple.assigned[:_MOST_NAMES] for simple in block.simples]
        pipeline: list[Command] = []
        grouped: dict[int, list[Command]] = {}
        """The commands of each group that has redirects, by the index of those."""
        for index, (simple, position) in enumerate(zip(block.simples, positions, strict=True)):
            if not (position.fed or (index and positions[index - 1].piped)):
                pipeline = []
            feeders = pipeline[-_MOST_FEEDERS:] if position.fed else around.feeders
            given = [*around.assigned, *(name for each in position.given for name in names[each])]
            base = self._placed(block, index, position, around, moves.before(position))
            variants = around.variables.variants(simple, given, self.reading)
            readings = [_with_values(base, variant) for variant in variants]
            for nested in simple.nested:
                writers = [*(feeders or ()), *grouped.get(index, readings)][-_MOST_FEEDERS:]
                fed_by = writers if nested.reads_output else feeders
                inside = _Surroundings(_holder(base), around.variables, given, fed_by)
                commands += self._block(nested, inside)
            for reading in readings:
                command = self._unwrapped(reading, feeders, around.variables)
                for move in moves_of(command):
                    moves.add(
                        Move(move.target, move.certain and len(readings) == 1), index, position
                    )
                    if position.repeated:
                        command = replace(command, caveat="it changes folder inside a loop")
                commands.append(command)
            if position.piped:
                pipeline += readings
            for group in position.redirects:
                grouped.setdefault(group, []).extend(readings)
        return commands

    def _placed(
        self,
        block: Block,
        index: int,
        position: Position,
        around: _Surroundings,
        moves: tuple[Move, ...],
    ) -> Command:
        """A simple command as it is written, in its place."""
        simple, outer = block.simples[index], around.outer
        inherited = list(outer.redirects)
        for group in position.redirects:
            inherited += block.simples[group].redirects
        caveat = simple.caveat
        if simple.counter and not around.variables.counts_only(simple.counter):
            caveat = "it evaluates arithmetic"
        return Command(
            words=tuple(simple.words),
            text=block.text[simple.start : simple.end],
            span=(simple.start, simple.end) if block.text is self.line else outer.span,
            assignments=tuple(simple.assignments),
            redirects=(*inherited, *simple.redirects),
            via=outer.via,
            moves=moves,
            before=position.before or outer.before,
            after=position.after or outer.after,
            piped=position.piped or outer.piped,
            background=position.background or outer.background,
            conditional=position.conditional or outer.conditional,
            negated=simple.negated or outer.negated,
            substituted=outer.substituted,
            guessed=outer.guessed,
            caveat=caveat,
            _inherited=len(inherited),
        )

    def _unwrapped(self, command: Command, feeders: Feeders, variables: Variables) -> Command:
        """The command, with all that it runs in turn."""
        if not (wrapped := unwrap(command.name, command.words)):
            return command
        inner: list[Command] = []
        caveat = command.caveat
        with self.reading.noting_problems():
            for found in wrapped:
                with self.reading.deeper():
                    self.reading.step(4)
                    if isinstance(found, Argv):
                        self.reading.step(len(found.words) // 4)
                        inner.append(self._unwrapped(_run_by(command, found), feeders, variables))
                        continue
                    words = found.words
                    if words is None:
                        words = input_of(command, feeders, self.reading)
                    if not all(word.known and not word.pattern for word in words):
                        caveat = "it runs text that cannot be known"
                    text = " ".join(word.text for word in words)
                    self.reading.step(len(text) // 256)
                    passed_on = Variables(variables.values, complete=False)
                    problem = self.reading.problem
                    run = self.text(text, _shell_of(command, found), passed_on)
                    if found.may_be_other and self.reading.problem != problem:
                        self.reading.problem, caveat = problem, "it types text that is not shell"
                        run = [each for each in run if each.name]
                    inner += run
        if inner or caveat != command.caveat:
            return replace(command, inner=tuple(inner), caveat=caveat)
        return command


def _with_values(command: Command, variant: Variant) -> Command:
    if variant == (command.words, command.own_redirects, False):
        return command
    return replace(
        command,
        words=variant.words,
        redirects=command.redirects[: command._inherited] + variant.redirects,
        guessed=command.guessed or variant.guessed,
    )


def _holder(owner: Command) -> Command:
    """What a substitution takes over from the command that it is in."""
    return Command(
        (),
        "",
        owner.span,
        via=owner.via,
        moves=owner.moves,
        background=owner.background,
        conditional=owner.conditional,
        substituted=True,
        guessed=owner.guessed,
    )


def _shell_of(wrapper: Command, found: ShellText) -> Command:
    """What shell text takes over from the wrapper that runs it."""
    outputs = tuple(redirect for redirect in wrapper.redirects if redirect.descriptors != (0,))
    return replace(wrapper, via=(*wrapper.via, found.via), redirects=outputs)


def _run_by(wrapper: Command, found: Argv) -> Command:
    return replace(
        wrapper,
        words=tuple(found.words),
        text=" ".join(word.source for word in found.words),
        assignments=found.assignments,
        via=(*wrapper.via, found.via),
        moves=wrapper.moves + found.moves,
        _inherited=len(wrapper.redirects),
    )
