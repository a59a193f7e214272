"""Building the commands that a wrapper runs. The families' own wrappers use these too."""

from collections.abc import Iterator, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Assignment, Move, Piece, Word
from hook_core._script.words import literal, make_word, tail
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Argv

_ASSIGNMENT = regex(r"([^=]*+)=(?!=\d)")
"""`A=1`. env takes any name, and `tool==1` is a version."""
_VERSIONED_TOOL = regex(r"([\w.-]+)(?:@|==)[^/]*")
"""`tool@1.2`, which a package runner starts as `tool`."""


def via_of(found: Invocation) -> str:
    return " ".join((found.program, *found.action))


def argv_of(found: Invocation, words: Sequence[Word], via: str = "") -> Iterator[Argv]:
    """The command that `words` make, if any, with its leading assignments and its folder."""
    assignments: list[Assignment] = []
    for word in words:
        if not (match := _ASSIGNMENT.match(word.text)):
            break
        assignments.append(Assignment(match[1], (tail(word, match.end()),)))
    if not (words := words[len(assignments) :]):
        return
    if words[0].known and (match := _VERSIONED_TOOL.fullmatch(words[0].text)):
        words = [literal(match[1]), *words[1:]]
    moves = tuple(Move(folder, certain=True) for folder in found.values_of_role("folder"))
    yield Argv(via or via_of(found), words, tuple(assignments), moves)


def after_markers(found: Invocation, *markers: str) -> Iterator[Argv]:
    """The commands that follow a marker such as `-exec`, each up to a `;` or the end."""
    command: list[Word] | None = None
    for word in (*found.arguments, literal(";")):
        if command is None:
            if word.text in markers:
                command = []
            continue
        ends_a_batch = word.text == "+" and bool(command) and command[-1].text == "{}"
        if word.text == ";" or ends_a_batch:
            yield from argv_of(found, with_blanks(command, ["{}"]), found.program)
            command = None
        else:
            command.append(word)


def requoted(word: Word) -> Word:
    """A word that goes into shell text as it was typed, quotes and all."""
    return literal(word.source)


def with_blanks(words: Sequence[Word], marks: Sequence[str]) -> list[Word]:
    """A word with a placeholder in it is filled in later, so it cannot be known."""
    return [_blank(word) if any(mark in word.text for mark in marks) else word for word in words]


def _blank(word: Word) -> Word:
    return make_word([Piece(word.text, quoted=True, expands=True)], word.source, word.live)


def words_from(first: Word, found: Invocation) -> tuple[Word, ...]:
    """The arguments from one of the operands on, options and all."""
    start = next(index for index, word in enumerate(found.arguments) if word is first)
    return found.arguments[start:]
