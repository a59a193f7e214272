"""How hard a deny or ask rule looks at a command: past paths, global options and flag order."""

import fnmatch
import functools
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from hook_core import programs
from hook_core._patterns import regex
from hook_core._script.words import literal
from hook_core.permissions.rules._command_rules import TextPattern, is_literal, text_pattern
from hook_core.permissions.rules._shape import Shape, rule_shape, shape_of
from hook_core.permissions.rules._subject import Subject, fold
from hook_core.permissions.rules._wildcard import matches, prefixes
from hook_core.shell import Command, parse

_HOME = regex(r"^\$(?:HOME|\{HOME\})(?=/|$)")
_STAR_BEFORE_FLAG = regex(r"([^-*][^*]*|)\*(-.+)")
"""`push*--force*`, where the first star stands for whole words."""
_STAR_BEFORE_PROGRAM = regex(r"\*\w+")
_MOST_WORDS = 2000
_LONGEST_GLOB = 200


class Match(IntEnum):
    """How well a rule fits a command."""

    NO = 0
    POSSIBLE = 1
    """It depends on something that cannot be known, such as a variable."""
    LIKELY = 2
    """It matches if an option that we do not know takes a value."""
    YES = 3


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
    action: str = ""
    """Its first action, if that has a row. A command with another such action cannot fit."""

    def match(self, subject: Subject) -> Match:
        if self.action and not self.anywhere and subject.sure_action not in ("", self.action):
            return Match.NO
        if any(self.text.matches(text) for text in subject.texts):
            return Match.YES
        names_flags = self.shape is not None and bool(self.shape.flags)
        if not names_flags and self.text.matches(subject.unquoted):
            return Match.YES
        found = Match.NO
        if self.shape and self._same_program(subject):
            found = self._by_shape(self.shape, subject)
        by_text = self.shape is None or self.anywhere
        if by_text and subject.open_ended and any(map(self._may_start, subject.known_starts)):
            return max(found, Match.POSSIBLE)
        return found

    def _may_start(self, text: str) -> bool:
        start = self.text.forms[0][0]
        return start.startswith(text) or text.startswith(start)

    def _same_program(self, subject: Subject) -> bool:
        folder, _, name = self.program.rpartition("/")
        if fold(name) != subject.name:
            return False
        is_on_the_path = folder.startswith("/") and folder.endswith("bin")
        if not folder or is_on_the_path:
            return True
        given = posixpath.normpath(subject.command.words[0].text)
        return f"/{given}".endswith(f"/{posixpath.normpath(self.program)}")

    def _by_shape(self, rule: Shape, subject: Subject) -> Match:
        habits = programs.habits_of(subject.name)
        own, *restated = subject.shapes
        if not rule.operands and subject.interpreter_shape:
            own = subject.interpreter_shape
        if any(self._fits(rule, given, subject) for given in (own, *restated)):
            return Match.YES
        if habits.takes_paths and self._fits(_tidied(rule), _tidied(own), subject):
            return Match.YES
        if self._fits(rule, _without_possible_values(own), subject):
            return Match.POSSIBLE if habits.options_are_known else Match.LIKELY
        return Match.POSSIBLE if _could_fit(rule, subject) else Match.NO

    def _fits(self, rule: Shape, given: Shape, subject: Subject) -> bool:
        cut_short = {flag for flag in rule.flags if subject.written.may_be_short_for(flag)}
        for wanted in rule.flags - cut_short:
            if not any(matches(wanted, flag) for flag in given.spellings):
                return False
        if self.exact:
            return _fits_exactly(rule, given, cut_short)
        if not all(_has_value(given, option, wanted) for option, wanted in rule.values):
            return False
        # In `http -m POST`, the rule's own operand may be its option's value.
        pairs = zip(rule.follows, rule.operands, strict=True)
        loose = [operand for option, operand in pairs if not _has_value(given, option, operand)]
        return any(
            self._operands_fit(rule, each, given, subject) for each in (rule.operands, loose)
        )

    def _operands_fit(
        self, rule: Shape, wanted: Sequence[str], given: Shape, subject: Subject
    ) -> bool:
        if self.open_tail and programs.habits_of(subject.name).unordered and "*" not in wanted:
            return all(any(_names(each, word) for word in given.operands) for each in wanted)
        steps: list[Callable[[str], object] | None] = []
        for operand in wanted:
            # A `*` stands for something, unless that may have been one of the flags.
            if operand != "*" or not rule.flags:
                steps.append(functools.partial(_names, operand))
            if operand == "*":
                steps.append(None)
        ends = prefixes(steps, given.operands[:_MOST_WORDS])
        return bool(ends) if self.open_tail else len(given.operands) in ends


def _names(wanted: str, operand: str) -> bool:
    return operand == programs.EVERY or matches(wanted, operand)


def _fits_exactly(rule: Shape, given: Shape, cut_short: set[str]) -> bool:
    """A rule without a wildcard allows for global options, and for nothing else."""
    flags = given.late_flags if rule.operands else given.flags
    others = {flag for flag in flags if not any(long.startswith(flag) for long in cut_short)}
    has_its_operands = len(rule.operands) == len(given.operands) and all(
        map(_names, rule.operands, given.operands)
    )
    return has_its_operands and rule.values <= given.values and others <= rule.flags


def _has_value(given: Shape, option: str, wanted: str) -> bool:
    values = given.values | given.possible_values
    return any(option == name and matches(wanted, value) for name, value in values)


def _without_possible_values(shape: Shape) -> Shape:
    """As if each option that stands before an operand took it for its value."""
    pairs = zip(shape.operands, shape.follows, strict=True)
    operands = [operand for operand, option in pairs if not option]
    values = shape.values | shape.possible_values
    return replace(shape, operands=operands, follows=[""] * len(operands), values=values)


def _tidied(shape: Shape) -> Shape:
    """With one spelling for each path."""
    return replace(shape, operands=[_tidy(operand) for operand in shape.operands])


def _tidy(path: str) -> str:
    if not path or "*" in path:
        return path
    return posixpath.normpath(_HOME.sub("~", path))


def _could_fit(rule: Shape, subject: Subject) -> bool:
    """Whether a variable or a glob among the arguments could make the command fit."""
    words = subject.command.words[1:]
    if not (subject.open_ended or len(words) > _MOST_WORDS or _a_glob_fits(rule, subject)):
        return False
    if programs.habits_of(subject.name).unordered:
        return True
    # Without quotes even an option's value can turn into several words.
    blanks = (index for index, word in enumerate(words) if not word.known or word.pattern)
    known = shape_of(programs.as_written(subject.name, words[: next(blanks, len(words))]))
    for index, (wanted, given) in enumerate(zip(rule.operands, known.operands, strict=False)):
        if "*" in wanted or rule.follows[index] or known.follows[index]:
            break
        if wanted != given:
            return False
    return True


def _a_glob_fits(rule: Shape, subject: Subject) -> bool:
    globs = [word.pattern for word in subject.command.words[1:_MOST_WORDS] if word.pattern]
    return any(
        len(glob) > _LONGEST_GLOB or fnmatch.fnmatchcase(word, glob)
        for glob in globs
        for word in (*rule.operands, *rule.flags)
    )


@dataclass(frozen=True, slots=True)
class Chain:
    """A whole specifier: one command, or several with operators, as in `curl * | sh`."""

    links: tuple[tuple[str, Restriction], ...]
    line: TextPattern | None = None

    def match(self, subjects: Sequence[Subject], at: int, line: str) -> Match:
        """How the rule fits the commands that start at `subjects[at]`."""
        if self.line and at == 0 and self.line.matches(line):
            return Match.YES
        if at + len(self.links) > len(subjects):
            return Match.NO
        found = Match.YES
        for offset, (operator, restriction) in enumerate(self.links):
            subject = subjects[at + offset]
            if not found or (offset and subject.command.before != operator):
                return Match.NO
            readings = subject.behind if len(self.links) > 1 else [subject]
            found = min(found, max(map(restriction.match, readings)))
        return found


@functools.lru_cache(maxsize=8192)
def chain(specifier: str) -> Chain:
    """A deny or ask rule's specifier, compiled."""
    specifier = specifier.strip()
    suffix = ":*" if specifier.endswith(":*") else ""
    script = parse(specifier.removesuffix(suffix)[:4096])
    commands = [each for each in script.commands if not (each.substituted or each.zsh_only)]
    whole = text_pattern(specifier, lenient=True)
    if script.problem or not commands or is_literal(specifier):
        return Chain((("", Restriction(whole)),), whole)
    if len(commands) == 1:
        return Chain((("", _restriction(commands[0], specifier)),))
    *leading, last = commands
    links = [(command.before, _restriction(command, command.text)) for command in leading]
    return Chain((*links, (last.before, _restriction(last, last.text + suffix))), whole)


def _restriction(command: Command, specifier: str) -> Restriction:
    text = text_pattern(specifier, lenient=True)
    program, *words = command.argv or [""]
    anywhere = bool(_STAR_BEFORE_PROGRAM.fullmatch(program))
    if not (command.name or anywhere) or command.assignments or command.redirects:
        return Restriction(text)
    program = program.removeprefix("*")
    arguments = [part for word in words for part in _apart(word)]
    if arguments[-1:] == ["*"]:
        arguments.pop()
    found = programs.as_written(fold(command.name or program), tuple(map(literal, arguments)))
    ends_on_a_flag = bool(arguments) and arguments[-1].startswith("-")
    return Restriction(
        text,
        program,
        rule_shape(found),
        exact="*" not in specifier,
        open_tail=specifier.endswith("*") or ends_on_a_flag,
        anywhere=anywhere,
        action=found.action[0] if found.action else "",
    )


def _apart(word: str) -> list[str]:
    match = _STAR_BEFORE_FLAG.fullmatch(word)
    return [part for part in (match[1], "*", match[2]) if part] if match else [word]
