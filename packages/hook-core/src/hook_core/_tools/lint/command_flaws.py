"""`Bash(…)` rules that are scraps of a script, or that cannot match what they seem to."""

import re

from hook_core._tools.lint.model import Fault, Flaw
from hook_core.display import visible
from hook_core.permissions import Kind
from hook_core.permissions.rules import write_rule
from hook_core.shell import parse

_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|select|function|break|continue"
    r"|EO[FLT]|[{}])(?![^\s;)<>|&\"])"
)
"""`fi` and `do echo`, but not `file` or `do-release`."""
_NO_PROGRAM = re.compile(r"[#)|&;]|--?\w|__NEW_LINE_|\w+\(\)")  # `# note`, `--force`, `f()`
_QUOTED = re.compile(r"""\\.|'[^']*+'|"(?:[^"\\]|\\.)*+\"""", re.S)
_PLAIN = re.compile(r"""[\w./:@+-]++(?: (?:[\w ./:@+=,~-]|'[^']*+'|"[^"$`\\]*+")*+)?""")
"""A whole command, as nearly every rule is, which need not be parsed to know it."""
_HEREDOC = re.compile(r"(?<!<)<<(?!<)")
_STAR = re.compile(r"(?<!\\)\*")
_PARAMETER = re.compile(r"(?:run_in_background|dangerouslyDisableSandbox|timeout|description):\S")
_STAR_IN_VALUE = re.compile(r"(?:\w+=\S* )*\w+=[^\s*]*\*\S* ")  # `TOKEN=* make`
_EARLY_PREFIX = re.compile(r"([\w ./-]+):\*[ ,]")  # `npm:* push`
_HAS_COLONS = re.compile(r"\b(?:run|yarn|pnpm|rake|rails|task|artisan|mvn|gradlew?|scp|rsync)\b")
"""Commands whose arguments have colons of their own, as in `npm run test:* --watch`."""


def command_flaw(specifier: str, kind: Kind) -> Flaw | None:
    """The flaw of a `Bash(…)` specifier."""
    if kind != "allow":
        return _unmatchable(specifier)
    if scrap := _scrap(specifier):
        return Flaw(Fault.JUNK, f"It is {scrap}, left by an approval.")
    return _unmatchable(specifier) or _unfit_to_allow(specifier)


def _unmatchable(specifier: str) -> Flaw | None:
    early = _EARLY_PREFIX.match(specifier)
    if early and not _HAS_COLONS.search(early[1]):
        reason = "`:*` makes a prefix only at the end of a rule. Here the colon is plain text."
        return Flaw(Fault.IGNORED, reason, "Use ` *` there, and one rule for each command.")
    if specifier.endswith(":*") and (flaw := _prefix_flaw(specifier.removesuffix(":*"))):
        return flaw
    unquoted = _QUOTED.sub("", specifier)
    if not specifier.isascii() and visible(unquoted) != unquoted:
        reason = "It has an invisible character, as text pasted from a web page may."
        return Flaw(Fault.IGNORED, reason, "Type the rule again.")
    return None


def _prefix_flaw(stem: str) -> Flaw | None:
    """Claude Code takes all before a final `:*` as it stands, stars and a last space included."""
    has_star = _has_wildcard(stem)
    if stem.endswith(" "):
        reason = "With a space before its final `:*`, Claude Code matches it to no command."
        fix = (
            "Leave out the space for a prefix. For an argument with a leading colon, end in `:**`."
        )
        # `git push * :*` is about `git push origin :branch`. As a prefix it would be every push.
        return Flaw(Fault.IGNORED, reason, fix, _rules(f"{stem}:**") if has_star else ())
    if not has_star:
        return None
    reason = "Before a final `:*`, Claude Code reads `*` as a plain star."
    # A last ` *` is optional only when it is the rule's one wildcard, so this takes two rules.
    meant = _rules(stem) if stem.endswith("*") else _rules(stem, f"{stem} *")
    return Flaw(Fault.IGNORED, reason, "Use ` *` in place of the `:*`.", meant)


def _unfit_to_allow(specifier: str) -> Flaw | None:
    stem = specifier.removesuffix(":*")
    if _PARAMETER.match(stem):
        reason = "Only deny and ask rules can name a parameter."
        return Flaw(Fault.IGNORED, reason, "Name a command, or remove the rule.")
    if _STAR_IN_VALUE.match(stem):
        reason = "A `*` in a variable's value also matches spaces, and so other commands."
        return Flaw(Fault.IGNORED, reason, "Give the variable one exact value.")
    if _spans_commands(stem, exact="*" not in specifier):
        reason = "Claude Code matches each command of such a line alone, so this matches none."
        fix = "Remove it. A rule for one of its commands allows that command in any line."
        return Flaw(Fault.IGNORED, reason, fix)
    return None


def _rules(*specifiers: str) -> tuple[str, ...]:
    return tuple(write_rule("Bash", specifier) for specifier in specifiers)


def _has_wildcard(text: str) -> bool:
    return bool(_STAR.search(_QUOTED.sub("", text)))


def _scrap(specifier: str) -> str:
    """What piece of a script this is; empty when it is a command."""
    stem = specifier.removesuffix(":*")
    if _KEYWORD.match(stem):
        return "a piece of a loop, a condition or another block"
    if _NO_PROGRAM.match(stem):
        return "a piece of a script that starts with no command"
    if "\n" in stem:
        return "a whole heredoc" if _HEREDOC.search(stem) else "a text of several lines"
    # A wildcard may stand for the closing quote, or for the rest of a heredoc.
    if _has_wildcard(stem) or stem == "[[" or _PLAIN.fullmatch(stem):
        return ""
    if _HEREDOC.search(_QUOTED.sub("", stem)):
        return "the start of a heredoc"
    script = parse(stem)
    if script.problem:
        return "an unfinished piece of shell"
    is_exact = stem == specifier
    runs_something = any(command.words and not command.substituted for command in script.commands)
    return "an assignment without a command" if is_exact and not runs_something else ""


def _spans_commands(stem: str, *, exact: bool) -> bool:
    """An exact rule does match a whole line of `&&`, `||` and `;`, though not one with a pipe."""
    if not any(mark in stem for mark in "|&;"):
        return False
    script = parse(stem)
    commands = [command for command in script.commands if not command.substituted]
    if script.problem or len({command.span for command in commands}) < 2:
        return False
    return not exact or any(command.piped for command in commands)
