"""`Bash(…)` rules that are scraps of a script, or that cannot match what they seem to."""

import re

from hook_core._tools.lint.model import Fault, Flaw
from hook_core.display import visible
from hook_core.permissions import Kind
from hook_core.shell import parse

_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|select|function|break|continue"
    r"|EO[FLT]|[{}])(?![^\s;)<>|&\"])"
)
_NO_PROGRAM = re.compile(r"[#)|&;]|--?\w|__NEW_LINE_|\w+\(\)")
_QUOTED = re.compile(r"""\\.|'[^']*+'|"(?:[^"\\]|\\.)*+\"""", re.S)
_PLAIN = re.compile(r"""[\w./:@+-]++(?: (?:[\w ./:@+=,~-]|'[^']*+'|"[^"$`\\]*+")*+)?""")
"""A whole command, as nearly every rule is, which need not be parsed to know it."""
_HEREDOC = re.compile(r"(?<!<)<<(?!<)")
_STAR = re.compile(r"(?<!\\)\*")
_PARAMETER = re.compile(r"(?:run_in_background|dangerouslyDisableSandbox|timeout|description):\S")
_EARLY_PREFIX = re.compile(r"([\w ./-]+):\*[ ,]")
_HAS_COLONS = re.compile(r"\b(?:run|yarn|pnpm|rake|rails|task|artisan|mvn|gradlew?|scp|rsync)\b")
"""Commands whose arguments have colons of their own, as in `npm run test:* --watch`."""


def command_flaw(specifier: str, kind: Kind) -> Flaw | None:
    stem = specifier.removesuffix(":*")
    if kind == "allow" and (scrap := _scrap(stem, exact=stem == specifier)):
        return Flaw(Fault.JUNK, f"It is {scrap}, left by an approval.", "Remove it.")
    if (early := _EARLY_PREFIX.match(specifier)) and not _HAS_COLONS.search(early[1]):
        reason = "`:*` makes a prefix only at the end of a rule. Here the colon is plain text."
        return Flaw(Fault.IGNORED, reason, "Use ` *` there, and one rule for each command.")
    if stem != specifier and _STAR.search(_QUOTED.sub("", stem)):
        reason = "Before a final `:*`, Claude Code reads `*` as a plain star."
        wildcard = stem if stem.endswith("*") else f"{stem} *"
        return Flaw(Fault.IGNORED, reason, f"Write Bash({wildcard}).")
    if not stem.isascii() and visible(bare := _QUOTED.sub("", stem)) != bare:
        reason = "It has an invisible character, as text pasted from a web page may."
        return Flaw(Fault.IGNORED, reason, "Type the rule again.")
    if kind != "allow":
        return None
    if _PARAMETER.match(stem):
        reason = "Only deny and ask rules can name a parameter."
        return Flaw(Fault.IGNORED, reason, "Name a command, or remove the rule.")
    if re.match(r"(?:\w+=\S* )*\w+=[^\s*]*\*\S* ", stem):
        reason = "A `*` in a variable's value also matches spaces, and so other commands."
        return Flaw(Fault.IGNORED, reason, "Give the variable one exact value.")
    if _spans_commands(stem, exact="*" not in specifier):
        reason = "Claude Code matches each command of such a line alone, so this matches none."
        return Flaw(Fault.IGNORED, reason, "Write one rule for each command.")
    return None


def _scrap(stem: str, *, exact: bool) -> str:
    if _KEYWORD.match(stem):
        return "a piece of a loop, a condition or another block"
    if _NO_PROGRAM.match(stem):
        return "a piece of a script that starts with no command"
    if "\n" in stem:
        return "a whole heredoc" if _HEREDOC.search(stem) else "a text of several lines"
    # A wildcard may stand for the closing quote, or for the rest of a heredoc.
    if _STAR.search(_QUOTED.sub("", stem)) or stem == "[[" or _PLAIN.fullmatch(stem):
        return ""
    if _HEREDOC.search(_QUOTED.sub("", stem)):
        return "the start of a heredoc"
    script = parse(stem)
    if script.problem:
        return "an unfinished piece of shell"
    runs = any(command.words and not command.substituted for command in script.commands)
    return "an assignment without a command" if exact and not runs else ""


def _spans_commands(stem: str, *, exact: bool) -> bool:
    """An exact rule does match a whole line of `&&`, `||` and `;`, though not one with a pipe."""
    if not re.search("[|&;]", stem) or (script := parse(stem)).problem:
        return False
    own = [command for command in script.commands if not command.substituted]
    return len({c.span for c in own}) > 1 and (not exact or any(c.piped for c in own))
