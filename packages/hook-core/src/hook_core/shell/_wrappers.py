"""What a command runs in turn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hook_core._script.model import Assignment, Move, Piece, Word
from hook_core._script.words import literal, make_word, tail, unknown
from hook_core.shell._options import split_options
from hook_core.shell._wrapper_table import (
    AFTER_MARKER,
    GIT_VALUED,
    SCRIPT_OPTIONS,
    SHELLS,
    WRAPPERS,
    Wrapper,
)

_PROGRAMS = frozenset(key[0] for key in WRAPPERS)
_PYTHON = re.compile(r"python[\d.]*")
_ASSIGNMENT = re.compile(r"([^=]*+)=(?!=\d)")  # `env` takes any name, and `tool==1` is a version.
_GIT_FILTERS = tuple(f"--{kind}-filter" for kind in "env tree index parent msg commit".split())
_STDIN = ("-", "/dev/stdin", "/dev/fd/0")


@dataclass(frozen=True, slots=True)
class Argv:
    """A command given as words."""

    via: str
    words: Sequence[Word]
    assignments: tuple[Assignment, ...] = ()
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class Text:
    """Shell text, in words that are joined by spaces. None: whatever is on standard input."""

    via: str
    words: Sequence[Word] | None


def unwrap(name: str, words: Sequence[Word]) -> Iterator[Argv | Text]:
    arguments = words[1:]
    if name in SHELLS or name in ("source", "."):
        yield from _shell(name, arguments)
    elif name == "eval":
        yield Text(name, arguments[1:] if arguments and arguments[0].text == "--" else arguments)
    elif name == "trap":
        operands = split_options(arguments).operands
        if len(operands) > 1 and operands[0].text != "-":
            yield Text(name, operands[:1])
    elif name == "git":
        yield from _git(words)
    elif name in SCRIPT_OPTIONS:
        found = split_options(arguments, SCRIPT_OPTIONS[name], anywhere=True)
        yield from (Text(name, [text]) for text in found.values(*SCRIPT_OPTIONS[name]))
    elif name in AFTER_MARKER:
        yield from _after_marker(name, arguments)
    elif name in _PROGRAMS:
        yield from _from_table(name, arguments)
    elif _PYTHON.fullmatch(name):
        yield from _module(arguments)
    elif name.startswith("=") and words[0].live:
        yield Argv("=", [tail(words[0], 1), *arguments])


def _from_table(name: str, arguments: Sequence[Word]) -> Iterator[Argv | Text]:
    for key, wrapper in WRAPPERS.items():
        if key[0] == name:
            yield from _wrapped(key, wrapper, arguments)


def _wrapped(key: tuple[str, ...], wrapper: Wrapper, rest: Sequence[Word]) -> Iterator[Argv | Text]:
    via, scripts, folders = " ".join(key), wrapper.script.split(), wrapper.folder.split()
    splitting = ["-S", "--split-string"] if via == "env" else []
    valued = [*wrapper.valued.split(), *scripts, *folders, *splitting]
    moves: list[Move] = []
    # Options may stand before each word of `uv tool run`, and after flock's file.
    for own in (*key[1:], *[None] * wrapper.skip, ""):
        found = split_options(
            rest, valued, attached=wrapper.attached.split(), abbreviated=wrapper.gnu
        )
        rest = found.operands
        if found.has(*wrapper.inert.split()) or (own and not (rest and rest[0].text == own)):
            return
        moves += [Move(folder, True) for folder in found.values(*folders)]
        yield from (Text(via, [text]) for text in found.values(*scripts))
        if split := found.values(*splitting):
            yield Text(via, [literal("env"), *split, *map(_requoted, rest)])
            return
        rest = rest if own == "" else rest[1:]
    if via.endswith("xargs"):
        marks = [mark.text for mark in found.values("-I", "-J", "-i", "--replace")]
        rest = _with_blanks(rest, marks or ["{}"] * found.has("-i", "--replace"))
    if wrapper.lines:
        lines = split_options(rest, valued, anywhere=True)
        yield from (Text(via, [text]) for text in (*lines.operands, *lines.values(*scripts)))
    elif wrapper.joins:
        yield Text(via, rest)
    else:
        yield from _command(via, rest, tuple(moves))


def _command(via: str, words: Sequence[Word], moves: tuple[Move, ...] = ()) -> Iterator[Argv]:
    assignments: list[Assignment] = []
    start = int(via == "env" and bool(words) and words[0].text == "-")
    while start < len(words) and (match := _ASSIGNMENT.match(words[start].text)):
        assignments.append(Assignment(match[1], (tail(words[start], match.end()),)))
        start += 1
    if words := words[start:]:
        # A package runner's `tool@1.2` runs `tool`.
        if words[0].known and (match := re.fullmatch(r"([\w.-]+)(?:@|==)[^/]*", words[0].text)):
            words = [literal(match[1]), *words[1:]]
        yield Argv(via, words, tuple(assignments), moves)


def _shell(name: str, arguments: Sequence[Word]) -> Iterator[Text]:
    index, letters = 0, ""
    while index < len(arguments) and re.match(r"[-+].", text := arguments[index].text):
        index += 1
        if text == "--":
            break
        if text.startswith("--"):
            index += text in ("--rcfile", "--init-file")
            letters += "c" * (text == "--command")
        else:
            letters += text
            if text.startswith("+") and "n" in text:  # It undoes `-n`, with which nothing runs.
                letters = letters.replace("n", "")
            index += text.count("o") + text.count("O")
    first = arguments[index] if index < len(arguments) else None
    if "n" in letters or any(word.text in ("--version", "--help") for word in arguments[:index]):
        return
    if "c" in letters:
        yield Text(name, [first] if first else [unknown("$1")])
    elif first is None or first.text in _STDIN or "s" in letters:
        yield Text(name, None)
    elif first.source.startswith("<("):
        yield Text(name, [unknown("$(…)")])


def _after_marker(name: str, arguments: Sequence[Word]) -> Iterator[Argv]:
    if name == "mise" and not any(word.text in ("exec", "x") for word in arguments[:3]):
        return
    command: list[Word] | None = None
    for word in (*arguments, literal(";")):
        if command is None:
            command = [] if word.text in AFTER_MARKER[name] else None
        elif word.text == ";" or (word.text == "+" and command and command[-1].text == "{}"):
            yield from _command(name, _with_blanks(command, ["{}"]))
            command = None
        else:
            command.append(word)


def _module(arguments: Sequence[Word]) -> Iterator[Argv]:
    for index, word in enumerate(arguments[:8]):
        if match := re.match(r"-[BbdEIOqSsuvP]*m", word.text):
            attached = [tail(word, match.end())] if word.text[match.end() :] else []
            yield from _command("python -m", [*attached, *arguments[index + 1 :]])
        after_option = index and arguments[index - 1].text in ("-W", "-X")
        if match or word.text == "-c" or not (word.text.startswith("-") or after_option):
            return


def _git(words: Sequence[Word]) -> Iterator[Argv | Text]:
    found = split_options(words[1:], GIT_VALUED)
    action, *rest = found.operands or [literal("")]
    for setting in found.values("-c"):
        key, _, value = setting.text.partition("=")
        if key.lower() == f"alias.{action.text.lower()}":
            text = tail(setting, len(key) + 1 + value.startswith("!"))
            start = [] if value.startswith("!") else [literal("git")]
            yield Text("git", [*start, text, *map(_requoted, rest)])
    if action.text == "rebase":
        steps = split_options(rest, ("-x", "--exec"), anywhere=True).values("-x", "--exec")
        yield from (Text("git rebase", [step]) for step in steps)
    elif action.text == "filter-branch":
        steps = split_options(rest, _GIT_FILTERS, anywhere=True).values(*_GIT_FILTERS)
        yield from (Text("git filter-branch", [step]) for step in steps)
    elif action.text == "bisect" and rest and rest[0].text == "run":
        yield from _command("git bisect", rest[1:])
    elif action.text == "submodule":
        operands = split_options(rest).operands
        if operands and operands[0].text == "foreach":
            yield Text("git submodule", split_options(operands[1:]).operands)


def _requoted(word: Word) -> Word:
    return literal(word.source)


def _with_blanks(words: Sequence[Word], marks: Sequence[str]) -> list[Word]:
    """A word with a placeholder in it is filled in later, so it cannot be known."""
    return [
        make_word([Piece(word.text, True, True)], word.source, word.live)
        if any(mark in word.text for mark in marks)
        else word
        for word in words
    ]
