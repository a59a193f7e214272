"""The narrowest honest `Bash(…)` specifier for one command."""

from collections.abc import Sequence

from hook_core import programs
from hook_core._patterns import regex
from hook_core.permissions.judging._variables import set_variables
from hook_core.programs import Description, Effect, describe
from hook_core.shell import Command, Script, Word, parse

_LONGEST_SPECIFIER = 200
_NEEDS_NO_QUOTES = regex(r"[\w./:-]+")
_PLAIN_VALUE = regex(r"[\w./:,=@%+-]*")


def is_destructive(command: Command) -> bool:
    """Whether it, or anything that it runs, cannot be taken back or has a name that says so."""
    for found in map(describe, Script((command,)).walk()):
        if found.effects & programs.DESTRUCTIVE:
            return True
        names = [found.program, *(hint.word for hint in found.hints)]
        if Effect.DESTROYS in programs.suggested_by(" ".join(names)):
            return True
    return False


def to_allow(command: Command) -> str | None:
    """A prefix where that is safe, or else the very command. None when no rule should last."""
    if not command.name or is_destructive(command) or _runs_what_no_rule_can_name(command):
        return None
    variables = set_variables(command)
    if not all(_PLAIN_VALUE.fullmatch(each.values[0].text) for each in variables):
        return None
    start = [f"{each.name}={each.values[0].source}" for each in variables]
    if (prefix := _prefix(command, start)) and _is_safe(prefix):
        return f"{prefix}:*"
    # An exact rule for `psql` would cover any script on its input.
    if any(redirect.kind == "text" for redirect in command.redirects):
        return None
    return _written(command.words, start)


def to_deny(command: Command) -> str | None:
    """The program with its action, unless that would also deny much that is harmless."""
    if not command.name or _runs_what_no_rule_can_name(command):
        return None
    if (prefix := _prefix(command, [])) and _is_safe(prefix):
        return f"{prefix}:*"
    return _written(command.words, [])


def _runs_what_no_rule_can_name(command: Command) -> bool:
    for each in Script((command,)).walk():
        found = describe(each)
        is_a_launcher = programs.passes_words_on(each) and "xargs" not in each.inner[0].via
        if Effect.ROOT in found.effects or _runs_unseen_code(found):
            return True
        if each.inner and not is_a_launcher:
            return True
    return False


def _runs_unseen_code(found: Description) -> bool:
    """Code in an argument or on standard input, as opposed to a script that has a name."""
    runs_code = found.interprets and Effect.RUNS_CODE in found.effects
    return runs_code and not (found.script or found.wraps)


def _prefix(command: Command, start: Sequence[str]) -> str | None:
    count = programs.naming_words(command)
    return _written(command.words[:count], start) if count else None


def _is_safe(prefix: str) -> bool:
    reached = (programs.reach(command) for command in parse(prefix).commands)
    return not any(effects & programs.UNSAFE for effects in reached)


def _written(words: Sequence[Word], start: Sequence[str]) -> str | None:
    """The words as a rule names them. None when a rule would read them otherwise."""
    if not all(word.known for word in words):
        return None
    # A word may be one value of `$target` or of `{a,b}`, so its source is the second choice.
    texts = (w.text if _NEEDS_NO_QUOTES.fullmatch(w.text) else w.source for w in words)
    text = " ".join([*start, *texts])
    is_usable = len(text) <= _LONGEST_SPECIFIER and not any(mark in text for mark in "*$\n")
    return text if is_usable else None
