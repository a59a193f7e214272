"""Whether one `Bash(…)` specifier covers every command that another names."""

import functools
import re

from hook_core.permissions.judging import hazard
from hook_core.permissions.rules import Match, Subject, chain, program_of, text_pattern
from hook_core.shell import Command, parse

_ANYTHING = "\udfff"
"""No rule holds a lone surrogate. A wildcard that matches it matches anything in its place."""


def text_covers(wide: str, narrow: str, *, lenient: tuple[bool, bool] = (False, False)) -> bool:
    pattern = text_pattern(wide, lenient=lenient[0])
    forms = text_pattern(narrow, lenient=lenient[1]).forms
    texts = (_ANYTHING.join(runs) for runs in forms)
    return all(pattern.matches(_as_typed(text) if lenient[0] else text) for text in texts)


def _as_typed(text: str) -> str:
    """An allow rule's pattern has a NUL for each escaped space."""
    return text.replace("\0", " ")


def allow_covers(wide: str, narrow: str) -> bool:
    """A rule that spells out a substitution, a list or `find -delete` does what no prefix can."""
    if wide == narrow or not text_covers(wide, narrow):
        return wide == narrow
    if "*" in narrow and text_covers(narrow, wide):
        return True
    # git's options for another folder or other settings count only where the rule names them.
    if re.match(r"git .*?(?<= )(?:-[Cc] |--git-dir|--work-tree)", narrow) and " -" not in wide:
        return not narrow.startswith("git -")
    if len(text_pattern(narrow).forms[-1]) > 1:
        return True
    commands = parse(narrow).commands
    return len(commands) == 1 and _is_ordinary(commands[0])


def _is_ordinary(command: Command) -> bool:
    return not hazard(command) and all(word.known for word in command.words)


def restriction_covers(wide: str, narrow: str) -> bool:
    """Both are deny or ask rules. It must hold for Claude Code's reading and for our harder one."""
    if not (text_covers(wide, narrow) and text_covers(wide, narrow, lenient=(True, True))):
        return False
    # Only a rule that names its program looks past the program's options.
    return bool(program_of(wide)) or not program_of(narrow)


def restriction_shadows(wide: str, allow: str) -> bool:
    """Whether a deny or ask rule matches every command that an allow rule does."""
    if text_covers(wide, allow, lenient=(True, False)):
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
    return [words, f"{words} _"] if words else [], True


def _matches(specifier: str, line: str) -> bool:
    rule = chain(specifier)
    return any(
        rule.match(subjects, at, line) is Match.YES
        for subjects in _siblings(line)
        for at in range(len(subjects))
    )


@functools.lru_cache(maxsize=8)
def _siblings(line: str) -> list[list[Subject]]:
    script = parse(line)
    groups = [] if script.problem else [script.commands, *(c.inner for c in script.walk())]
    return [[Subject(command) for command in group] for group in groups if group]
