"""How hard a deny or ask rule looks at a command: past paths, global options and flag order."""

import fnmatch
import functools
import posixpath
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from hook_core.permissions._command_rules import TextPattern, spellings, text_pattern
from hook_core.permissions._programs import NO_BUNDLES, SYNONYMS, VALUED
from hook_core.permissions._wildcard import matches, prefixes
from hook_core.shell import Command, parse

_BUNDLE = re.compile(r"-[A-Za-z0-9]{1,20}")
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


@dataclass(slots=True)
class _Shape:
    """A command's, or a rule's, arguments with their order taken out where it does not count."""

    operands: list[str] = field(default_factory=list)
    follows: list[str] = field(default_factory=list)
    """For each operand, the option just before it, whose value it might be."""
    flags: set[str] = field(default_factory=set)
    late_flags: set[str] = field(default_factory=set)
    """Those after the first operand. The others may be global options."""
    values: set[tuple[str, str]] = field(default_factory=set)


def _shape(name: str, arguments: Sequence[str], *, rule: bool = False) -> _Shape:
    shape, valued, synonyms = _Shape(), VALUED.get(name, frozenset()), SYNONYMS.get(name, {})
    rest, last = iter(arguments), ""
    for word in rest:
        toolchain = name == "cargo" and word.startswith("+") and not shape.operands
        if word == "--" and not rule:
            shape.operands += (operands := list(rest))
            shape.follows += [""] * len(operands)
        elif not toolchain and (not word.startswith("-") or word == "-" or " " in word[:3]):
            if not shape.operands:
                valued = VALUED.get(f"{name} {word}", valued if name != "git" else frozenset())
                synonyms = SYNONYMS.get(f"{name} {word}", synonyms)
            shape.operands.append(word)
            shape.follows.append(last)
            last = ""
        else:
            flags, value = _flags(word, valued, name not in NO_BUNDLES, rule)
            if value is None and flags[-1] in valued:
                value = next(rest, "")
            flags = [synonyms.get(flag, flag) for flag in flags]
            shape.flags.update(flags)
            shape.late_flags.update(flags if shape.operands else ())
            shape.values.update([] if value is None else [(flags[-1], value)])
            last = flags[-1] if value is None else ""
    return shape


def _flags(
    word: str, valued: frozenset[str], bundles: bool, rule: bool
) -> tuple[list[str], str | None]:
    if bundles and word not in valued and (match := _BUNDLE.match(word)):
        flags = ["-" + letter for letter in match[0][1:]]
        for count, flag in enumerate(flags, start=1):
            if flag in valued:
                return flags[:count], word[count + 1 :] or None
        is_word = rule and (len(flags) > 4 or len(set(flags)) < len(flags))
        if not is_word and word[match.end() :] in ("", "*"):
            return flags, None
        if not rule and word[match.end()] == ".":  # As in `sed -i.bak`.
            return flags, word[match.end() :]
    flag, equals, value = word.partition("=")
    return [flag], value if equals else None


class Subject:
    """A command, prepared once for all the rules that look at it."""

    def __init__(self, command: Command) -> None:
        self.command = command
        self.name = fold(command.name)
        arguments = command.argv[1:]
        texts = [command.text, *spellings((), command.words), " ".join([self.name, *arguments])]
        self.texts = set(texts) if command.words else {command.text}

    @functools.cached_property
    def shape(self) -> _Shape:
        return _shape(self.name, self.command.argv[1:])

    @functools.cached_property
    def open_ended(self) -> bool:
        return any(not word.known for word in self.command.words) or "xargs" in self.command.via


@dataclass(frozen=True, slots=True)
class Restriction:
    """One command of a deny or ask rule."""

    text: TextPattern
    program: str = ""
    shape: _Shape | None = None
    """None when the rule can only be matched as text."""
    exact: bool = False
    open_tail: bool = False

    def match(self, subject: Subject) -> Match:
        if any(self.text.matches(text) for text in subject.texts):
            return Match.YES
        if self.shape is None:
            return Match.POSSIBLE if subject.open_ended else Match.NO
        if not self._same_program(subject):
            return Match.NO
        rule, given = self.shape, subject.shape
        if self._fits(rule, given, given.operands):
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

    def _fits(self, rule: _Shape, given: _Shape, operands: Sequence[str]) -> bool:
        if not all(any(matches(wanted, flag) for flag in given.flags) for wanted in rule.flags):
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

    def _operands_fit(self, rule: _Shape, wanted: Sequence[str], given: Sequence[str]) -> bool:
        steps: list[Callable[[str], object] | None] = []
        for operand in wanted:
            # A `*` stands for something, unless that may have been one of the flags.
            steps += [functools.partial(matches, operand)] * (operand != "*" or not rule.flags)
            steps += [None] * (operand == "*")
        ends = prefixes(steps, given[:_MOST_WORDS])
        return bool(ends) if self.open_tail else len(given) in ends

    def _could_fit(self, rule: _Shape, subject: Subject) -> bool:
        words, tokens = subject.command.words[1:], [*rule.operands, *rule.flags]
        globs = [word.pattern for word in words[:_MOST_WORDS] if word.pattern]
        blanks = {word.text for word in words if not word.known or word.pattern}
        globbed = any(len(g) > 200 or fnmatch.fnmatchcase(t, g) for g in globs for t in tokens)
        if not (subject.open_ended or globbed or len(words) > _MOST_WORDS):
            return False
        # Without quotes even an option's value can turn into several words.
        leading = next((n for n, word in enumerate(words) if word.text in blanks), len(words))
        known = _shape(subject.name, [word.text for word in words[:leading]])
        for wanted, option, given, before in zip(
            rule.operands, rule.follows, known.operands, known.follows, strict=False
        ):
            if "*" in wanted or option or before:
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
            found = min(found, restriction.match(subjects[at + offset]))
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
    if not command.name or command.assignments or command.redirects:
        return Restriction(text)
    program, *arguments = command.argv
    if arguments[-1:] == ["*"]:
        arguments.pop()
    shape = _shape(fold(command.name), arguments, rule=True)
    starred = "*" in specifier
    ends_open = specifier.endswith("*") or (bool(arguments) and arguments[-1].startswith("-"))
    return Restriction(text, program, shape, not starred, ends_open)
