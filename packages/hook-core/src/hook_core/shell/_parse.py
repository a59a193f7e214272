"""Putting scanner, grammar, variables and wrappers together."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from hook_core._script.model import Command, Move, Piece, Redirect, Script, Word
from hook_core._script.words import literal, make_word, unknown
from hook_core.shell._lexer import Lexer
from hook_core.shell._options import split_options
from hook_core.shell._positions import Position, locate
from hook_core.shell._reading import MOST_CHARACTERS, Block, Reading, Simple
from hook_core.shell._scanner import scan
from hook_core.shell._variables import Variables
from hook_core.shell._wrappers import Argv, Text, unwrap

_MOST_MOVES = 32
_MOST_FEEDERS = 16
_MOST_NAMES = 16
_SAME_SHELL = frozenset({"builtin", "command", "eval", "time", "source", "."})
_HOME = make_word([Piece("~", False)], "~")
_TOP = Command((), "", (0, 0))

_Feeders = Sequence[Command] | None
"""The commands whose output may reach a command's input. None when that is no pipe."""


def parse(line: str) -> Script:
    """Never raises. Several handlers may ask about one line: the answer is cached."""
    if len(line) > MOST_CHARACTERS:
        return Script((), f"it is longer than {MOST_CHARACTERS:,} characters")
    return _short_lines(line) if len(line) < 4096 else _long_line(line)


def _parse(line: str) -> Script:
    assembly = _Assembly(line.replace("\0", " "), Reading())
    if "\0" in line:
        assembly.reading.note("it holds a NUL character")
    commands = assembly.text(assembly.line, _TOP, Variables())
    return Script(tuple(commands), assembly.reading.problem)


_short_lines = functools.lru_cache(maxsize=32)(_parse)
_long_line = functools.lru_cache(maxsize=1)(_parse)


@dataclass(frozen=True, slots=True)
class _Assembly:
    line: str
    reading: Reading

    def text(self, text: str, outer: Command, variables: Variables) -> list[Command]:
        """The commands of `text`, which take their surroundings from `outer`."""
        block, reading = Block(text), self.reading
        with reading.noting_problems():
            scan(Lexer(text, reading, scan), block, False)
        while reading.later:
            with reading.noting_problems():
                reading.later.popleft()()
        return self._block(block, outer, variables.including(block))

    def _block(
        self, block: Block, outer: Command, variables: Variables, assigned: Sequence[str] = ()
    ) -> list[Command]:
        """`assigned` names the variables that are surely set before the block starts."""
        commands: list[Command] = []
        moved: list[tuple[int, Position, Move]] = []
        moves_at: dict[object, tuple[Move, ...]] = {}
        feeders: list[Command] = []
        in_pipeline = False
        names = [simple.assigned for simple in block.simples]
        for index, position in enumerate(locate(block, self.reading)):
            simple = block.simples[index]
            key = (len(moved), position.shells, position.given)
            if key not in moves_at:
                moves_at[key] = (*outer.moves, *_moves_before(position, moved))
            moves = moves_at[key]
            around = [r for group in position.redirects for r in block.simples[group].redirects]
            base = self._place(block, simple, position, outer, moves, around)
            if simple.counter and not variables.counts_only(simple.counter):
                base = replace(base, caveat="it evaluates arithmetic")
            given = [*assigned, *(n for i in position.given for n in names[i][:_MOST_NAMES])]
            for nested in simple.nested:
                commands += self._block(nested, _holder(base), variables, given)
            if not position.fed and not in_pipeline:
                feeders = []
            in_pipeline = position.piped
            fed = feeders[-_MOST_FEEDERS:] if position.fed or outer.before == "|" else None
            variants = variables.variants(simple, given, self.reading)
            for words, redirects, guessed in variants:
                command = base
                if words != base.words or redirects != base.own_redirects or guessed:
                    redirects = base.redirects[: base._inherited] + redirects
                    guessed |= base.guessed
                    command = replace(base, words=words, redirects=redirects, guessed=guessed)
                command = self._unwrapped(command, fed, variables)
                for move in _moves_of(command):
                    if position.repeated:
                        command = replace(command, caveat="it changes folder inside a loop")
                    if len(moved) <= _MOST_MOVES:
                        sure = move.certain and len(variants) == 1
                        target = move.target if len(moved) < _MOST_MOVES else None
                        moved.append(
                            (index, position if target else Position(), Move(target, sure))
                        )
                commands.append(command)
            if position.piped:
                feeders.append(commands[-1])
        return commands

    def _place(
        self,
        block: Block,
        simple: Simple,
        position: Position,
        outer: Command,
        moves: tuple[Move, ...],
        around: Sequence[Redirect],
    ) -> Command:
        return Command(
            words=tuple(simple.words),
            text=block.text[simple.start : simple.end],
            span=(simple.start, simple.end) if block.text is self.line else outer.span,
            assignments=tuple(simple.assignments),
            redirects=(*outer.redirects, *around, *simple.redirects),
            via=outer.via,
            moves=moves,
            before=position.before or outer.before,
            after=position.after or outer.after,
            piped=position.piped or outer.piped,
            background=position.background or outer.background,
            conditional=position.conditional or outer.conditional,
            substituted=outer.substituted,
            guessed=outer.guessed,
            caveat=simple.caveat,
            _inherited=len(outer.redirects) + len(around),
        )

    def _unwrapped(self, command: Command, fed: _Feeders, known: Variables) -> Command:
        inner: list[Command] = []
        caveat = command.caveat
        with self.reading.noting_problems():
            for found in unwrap(command.name, command.words):
                with self.reading.deeper():
                    self.reading.step(4)
                    if isinstance(found, Argv):
                        self.reading.step(len(found.words) // 4)
                        inner.append(self._unwrapped(_run_by(command, found), fed, known))
                        continue
                    words = _shell_text(found, command, fed)
                    if not all(word.known and not word.pattern for word in words):
                        caveat = "it runs text that cannot be known"
                    text = " ".join(word.text for word in words)
                    self.reading.step(len(text) // 256)
                    redirects = tuple(r for r in command.redirects if r.descriptors != (0,))
                    outer = replace(command, via=(*command.via, found.via), redirects=redirects)
                    inner += self.text(text, outer, Variables(known.values, complete=False))
        if inner or caveat != command.caveat:
            return replace(command, inner=tuple(inner), caveat=caveat)
        return command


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


def _shell_text(found: Text, shell: Command, fed: _Feeders) -> Sequence[Word]:
    if found.words is not None:
        return found.words
    if given := [r for r in shell.redirects if r.descriptors == (0,)]:
        if given[-1].kind == "text":
            return [given[-1].target]
        return [unknown("$(…)")] if given[-1].target.live else []
    if fed is None:
        return []
    words = [word for feeder in fed for word in (*_printed_by(feeder), literal("\n"))]
    return words if 0 < len(fed) < _MOST_FEEDERS else [*words, unknown("$(…)")]


def _printed_by(feeder: Command) -> Sequence[Word]:
    """What a command before a pipe prints, where its words alone say so."""
    if feeder.name == "cat" and len(feeder.words) == 1:
        if texts := [r.target for r in feeder.redirects if r.kind == "text"]:
            return texts[-1:]
    elif feeder.name in ("echo", "printf"):
        found = split_options(feeder.words[1:])
        if feeder.name == "echo" and not found.has("-e"):
            return found.operands
        # Escapes and formats are not worked out, so the text is only part of what may run.
        gap = " " if feeder.name == "echo" else "\n"
        text = gap.join(word.text for word in found.operands).replace("\\n", "\n")
        return [literal(text), unknown("\n$(…)")]
    return [unknown("$(…)")]


def _moves_before(
    position: Position, moved: Sequence[tuple[int, Position, Move]]
) -> Iterator[Move]:
    for index, where, move in moved:
        if position.shells[: len(where.shells)] == where.shells:
            yield Move(move.target, move.certain and index in position.given)


def _moves_of(command: Command) -> Iterator[Move]:
    name = command.name
    if name in ("cd", "pushd", "popd"):
        found = split_options(command.words[1:])
        operands = found.operands
        plain = len(operands) == 1 and name != "popd" and operands[0].text[:1] not in ("-", "+")
        plain &= not found.has("-n")  # `pushd -n` stays where it is.
        target = operands[0] if plain else _HOME if name == "cd" and not operands else None
        yield Move(target, not command.via and command.words[0].text == name)
    elif name in _SAME_SHELL:
        for inner in command.inner:
            yield from _moves_of(inner)
