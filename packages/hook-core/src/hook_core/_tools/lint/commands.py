"""Whether one `Bash(…)` specifier covers every command that another names."""

import functools
import re

from hook_core.permissions.judging import hazard
from hook_core.permissions.rules import Match, Subject, chain, program_of, text_pattern
from hook_core.shell import Command, parse

_ANYTHING = "\udfff"
"""No rule holds a lone surrogate. A wildcard that matches it matches anything in its place."""
_GIT_ELSEWHERE = re.compile(r"git .*?(?<= )(?:-[Cc] |--git-dir|--work-tree)")
"""git with another folder or other settings, which count only where a rule names them."""


def text_covers(wide: str, narrow: str) -> bool:
    """Whether `wide` matches every text that `narrow` does, as Claude Code reads both."""
    return all(map(text_pattern(wide).matches, _samples(narrow, lenient=False)))


def _restriction_matches(wide: str, samples: list[str]) -> bool:
    pattern = text_pattern(wide, lenient=True)
    return all(pattern.matches(_as_typed(sample)) for sample in samples)


def _samples(specifier: str, *, lenient: bool) -> list[str]:
    """Texts that stand for all which a specifier matches."""
    return [_ANYTHING.join(runs) for runs in text_pattern(specifier, lenient=lenient).forms]


def _as_typed(text: str) -> str:
    """An allow rule's pattern has a NUL for each escaped space."""
    return text.replace("\0", " ")


def allow_covers(wide: str, narrow: str) -> bool:
    """Whether one allow rule permits all that another does.

    One that spells out a substitution, a list or `find -delete` does what no prefix can.
    """
    if wide == narrow:
        return True
    if not text_covers(wide, narrow):
        return False
    if "*" in narrow and text_covers(narrow, wide):
        return True
    if _GIT_ELSEWHERE.match(narrow) and " -" not in wide:
        return not narrow.startswith("git -")
    has_wildcard = len(text_pattern(narrow).forms[-1]) > 1
    if has_wildcard:
        return True
    commands = parse(narrow).commands
    return len(commands) == 1 and _is_ordinary(commands[0])


def _is_ordinary(command: Command) -> bool:
    return not hazard(command) and all(word.known for word in command.words)


def restriction_covers(wide: str, narrow: str) -> bool:
    """Whether one deny or ask rule covers another, as Claude Code reads them and as we do."""
    if not text_covers(wide, narrow):
        return False
    if not _restriction_matches(wide, _samples(narrow, lenient=True)):
        return False
    # Only a rule that names its program looks past the program's options.
    return bool(program_of(wide)) or not program_of(narrow)


def restriction_shadows(wide: str, allow: str) -> bool:
    """Whether a deny or ask rule matches every command that an allow rule does."""
    if _restriction_matches(wide, _samples(allow, lenient=False)):
        return True
    lines, is_open = _starts(allow)
    if not lines or (is_open and not wide.endswith("*")):
        return False
    return all(_matches(wide, line) for line in lines)


def _starts(allow: str) -> tuple[list[str], bool]:
    """Lines that stand for the rule, and whether more words may follow them."""
    head, *rest = text_pattern(allow).forms[-1]
    if not rest:
        return [_as_typed(head)], False
    words = _as_typed(head.rpartition(" ")[0])
    if not words:
        return [], True
    return [words, f"{words} _"], True


def _matches(specifier: str, line: str) -> bool:
    rule = chain(specifier)
    return any(
        rule.match(subjects, at, line) is Match.YES
        for subjects in _siblings(line)
        for at in range(len(subjects))
    )


@functools.lru_cache(maxsize=8)
def _siblings(line: str) -> list[list[Subject]]:
    """The commands of a line in groups: its own, and those that each of them runs."""
    script = parse(line)
    if script.problem:
        return []
    groups = [script.commands, *(command.inner for command in script.walk())]
    return [[Subject(command) for command in group] for group in groups if group]
