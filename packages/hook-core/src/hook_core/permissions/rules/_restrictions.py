"""How hard a deny or ask rule looks at a command: past paths, global options and flag order."""

import fnmatch
import functools
import itertools
import posixpath
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from hook_core.permissions.rules._command_rules import TextPattern, spellings, text_pattern
from hook_core.permissions.rules._programs import INTERPRETER, TAKE_PATHS, UNORDERED, VALUED
from hook_core.permissions.rules._shape import Shape, shape_of
from hook_core.permissions.rules._wildcard import matches, prefixes
from hook_core.shell import Command, parse

_HOME = re.compile(r"^\$(?:HOME|\{HOME\})(?=/|$)")
_STAR_BEFORE_FLAG = re.compile(r"([^-*][^*]*|)\*(-.+)")
_MOST_WORDS = 2000


class Match(IntEnum):
    NO = 0
    POSSIBLE = 1
    """It depends on something that cannot be known, such as a variable."""
    LIKELY = 2
    """It matches if an option that we do not know takes a value."""
    YES = 3


def fold(name: str) -> str:
    """macOS finds `RM` on its usual file system."""
    return name.lower() if sys.platform == "darwin" else name


class Subject:
    """A command, prepared once for all the rules that look at it."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.name = fold(command.name)
        arguments = command.words[1:]
        self.texts = {command.text}
        self.unquoted = " ".join([self.name, *command.argv[1:]])
        """Here a word of a quoted message looks like an argument."""
        if command.words:
            self.texts.update(spellings((), command.words))
            self.texts.add(f"{self.name} {spellings((), arguments)[1]}".rstrip())

    @functools.cached_property
    def shape(self) -> Shape:
        return shape_of(self.name, self.command.argv[1:])

    @functools.cached_property
    def open_ended(self) -> bool:
        return any(not word.known for word in self.command.words) or "xargs" in self.command.via

    @functools.cached_property
    def known_starts(self) -> list[str]:
        """Its text up to the first word that cannot be known."""
        if self.command.assignments or not self.name or not self.command.words[0].known:
            return [""]
        first, *rest = itertools.takewhile(lambda word: word.known, self.command.words)
        starts = [(first.source, *(w.source for w in rest)), (self.name, *(w.text for w in rest))]
        return [" ".join(start) for start in starts]

    @functools.cached_property
    def behind(self) -> list["Subject"]:
        """Itself, and what it runs in its own place in a pipeline, as `sudo` does."""
        inner = self.command.inner
        return [self, *(Subject(inner[0]).behind if len(inner) == 1 else ())]


@dataclass(frozen=True, slots=True)
class Restriction:
    """One command of a deny or ask rule."""

    text: TextPattern
    program: str = ""
    shape: Shape | None = None
    """None when the rule can only be matched as text."""
    exact: bool = False
    open_tail: bool = False
    anywhere: bool = False
    """It starts with `*`, so that its text may also turn up in another program's arguments."""

    def match(self, subject: Subject) -> Match:
        if any(self.text.matches(text) for text in subject.texts):
            return Match.YES
        if not (self.shape and self.shape.flags) and self.text.matches(subject.unquoted):
            return Match.YES
        by_text = self.shape is None or self.anywhere
        doubt = by_text and subject.open_ended and any(map(self._may_start, subject.known_starts))
        found = self._by_shape(self.shape, subject) if self.shape else Match.NO
        return max(found, Match.POSSIBLE if doubt else Match.NO)

    def _may_start(self, text: str) -> bool:
        start = self.text.forms[0][0]
        return start.startswith(text) or text.startswith(start)

    def _by_shape(self, rule: Shape, subject: Subject) -> Match:
        if not self._same_program(subject):
            return Match.NO
        given = subject.shape
        if not rule.operands and INTERPRETER.fullmatch(subject.name):
            given = replace(given, spellings=given.own_flags)
        if self._fits(rule, given, given.operands):
            return Match.YES
        if subject.name in TAKE_PATHS:
            tidy = replace(rule, operands=[o if "*" in o else _tidy(o) for o in rule.operands])
            if self._fits(tidy, given, [_tidy(operand) for operand in given.operands]):
                return Match.YES
        pairs = zip(given.operands, given.follows, strict=True)
        if self._fits(rule, given, [operand for operand, option in pairs if not option]):
            return Match.POSSIBLE if subject.name in VALUED else Match.LIKELY
        return Match.POSSIBLE if self._could_fit(rule, subject) else Match.NO

    def _same_program(self, subject: Subject) -> bool:
        folder, _, name = self.program.rpartition("/")
        if fold(name) != subject.name:
            return False
        if not folder or (folder.startswith("/") and folder.endswith("bin")):
            return True
        wanted, path = posixpath.normpath(self.program), subject.command.words[0].text
        return f"/{posixpath.normpath(path)}".endswith(f"/{wanted}")

    def _fits(self, rule: Shape, given: Shape, operands: Sequence[str]) -> bool:
        if not all(any(matches(wanted, flag) for flag in given.spellings) for wanted in rule.flags):
            return False
        if self.exact:
            others = given.late_flags if rule.operands else given.flags
            same = rule.operands == list(operands) and rule.values <= given.values
            return same and others <= rule.flags
        values = given.values | set(zip(given.follows, given.operands, strict=True))

        def has(option: str, wanted: str) -> bool:
            return any(option == name and matches(wanted, value) for name, value in values)

        if not all(has(*pair) for pair in rule.values):
            return False
        # In `curl -X POST`, the rule's own operand may be its option's value.
        pairs = list(zip(rule.follows, rule.operands, strict=True))
        loose = [operand for option, operand in pairs if not (option and has(option, operand))]
        return any(self._operands_fit(rule, wanted, operands) for wanted in (rule.operands, loose))

    def _operands_fit(self, rule: Shape, wanted: Sequence[str], given: Sequence[str]) -> bool:
        if self.open_tail and self.program.rpartition("/")[2] in UNORDERED and "*" not in wanted:
            return all(any(matches(each, word) for word in given) for each in wanted)
        steps: list[Callable[[str], object] | None] = []
        for operand in wanted:
            # A `*` stands for something, unless that may have been one of the flags.
            steps += [functools.partial(matches, operand)] * (operand != "*" or not rule.flags)
            steps += [None] * (operand == "*")
        ends = prefixes(steps, given[:_MOST_WORDS])
        return bool(ends) if self.open_tail else len(given) in ends

    def _could_fit(self, rule: Shape, subject: Subject) -> bool:
        words, tokens = subject.command.words[1:], [*rule.operands, *rule.flags]
        globs = [word.pattern for word in words[:_MOST_WORDS] if word.pattern]
        blanks = {word.text for word in words if not word.known or word.pattern}
        globbed = any(len(g) > 200 or fnmatch.fnmatchcase(t, g) for g in globs for t in tokens)
        if not (subject.open_ended or globbed or len(words) > _MOST_WORDS):
            return False
        # Without quotes even an option's value can turn into several words.
        leading = next((n for n, word in enumerate(words) if word.text in blanks), len(words))
        known = shape_of(subject.name, [word.text for word in words[:leading]])
        for wanted, option, given, before in zip(
            rule.operands, rule.follows, known.operands, known.follows, strict=False
        ):
            if "*" in wanted or option or before or subject.name in UNORDERED:
                break
            if wanted != given:
                return False
        return True


@dataclass(frozen=True, slots=True)
class Chain:
    """A whole specifier: one command, or several with operators, as in `curl * | sh`."""

    links: tuple[tuple[str, Restriction], ...]
    line: TextPattern | None = None

    def match(self, subjects: Sequence[Subject], at: int, line: str) -> Match:
        """How the rule fits the commands that start at `subjects[at]`."""
        if self.line and at == 0 and self.line.matches(line):
            return Match.YES
        found = Match.YES if at + len(self.links) <= len(subjects) else Match.NO
        for offset, (operator, restriction) in enumerate(self.links):
            if not found or (offset and subjects[at + offset].command.before != operator):
                return Match.NO
            subject = subjects[at + offset]
            readings = subject.behind if len(self.links) > 1 else [subject]
            found = min(found, max(map(restriction.match, readings)))
        return found


@functools.lru_cache(maxsize=8192)
def chain(specifier: str) -> Chain:
    specifier = specifier.strip()
    suffix = ":*" if specifier.endswith(":*") else ""
    script = parse(specifier.removesuffix(suffix)[:4096])
    commands = [command for command in script.commands if not command.substituted]
    whole = text_pattern(specifier, lenient=True)
    if script.problem or not commands:
        return Chain((("", Restriction(whole)),), whole)
    if len(commands) == 1:
        return Chain((("", _restriction(commands[0], specifier)),))
    tails = [""] * (len(commands) - 1) + [suffix]
    links = [(c.before, _restriction(c, c.text + t)) for c, t in zip(commands, tails, strict=True)]
    return Chain(tuple(links), whole)


def _restriction(command: Command, specifier: str) -> Restriction:
    text = text_pattern(specifier, lenient=True)
    program, *words = command.argv or [""]
    anywhere = bool(re.fullmatch(r"\*\w+", program))
    if not (command.name or anywhere) or command.assignments or command.redirects:
        return Restriction(text)
    program = program.removeprefix("*")
    arguments = [part for word in words for part in _apart(word)]
    if arguments[-1:] == ["*"]:
        arguments.pop()
    shape = shape_of(fold(command.name or program), arguments, rule=True)
    starred = "*" in specifier
    ends_open = specifier.endswith("*") or (bool(arguments) and arguments[-1].startswith("-"))
    return Restriction(text, program, shape, not starred, ends_open, anywhere)


def _apart(word: str) -> list[str]:
    """In `git push*--force*` the first star stands for whole words."""
    match = _STAR_BEFORE_FLAG.fullmatch(word)
    return [part for part in (match[1], "*", match[2]) if part] if match else [word]


def _tidy(path: str) -> str:
    return posixpath.normpath(_HOME.sub("~", path)) if path else path
