"""The text of a rule: `Tool` or `Tool(specifier)`."""

import functools
import re
from typing import NamedTuple

from hook_core._patterns import regex

_RULE = regex(r"([\w*.-]+)(?:\((.+)\))?", re.S)  # `Read`, `mcp__s__*`, `Bash(make:*)`
_ESCAPED = regex(r"\\([()\\])")
_NEEDS_ESCAPE = regex(r"[()\\]")

_DROPPED_IN_AUTO_MODE = (
    r"python[\d.]*|node|deno|tsx|ruby|perl|php|lua|npx|bunx|(?:npm|yarn|pnpm|bun) run"
    r"|bash|sh|zsh|fish|ssh|eval|exec|env|sudo|xargs"
)
"""Claude Code's own list, which we must mirror. `programs` knows more that run any code."""
_BROAD = regex(
    rf"""
    (?:\S*/)?(?:{_DROPPED_IN_AUTO_MODE.replace(" ", "[ ]")})  # `python3`, `/bin/sh`
    (?:[ ]-(?!m[ ])\S*?)?                                     # ` -c`, but not ` -m pytest`
    (?::\*|[ ]?\*)                                            # `:*`, ` *` or `*`
    |\*+
    """,
    re.VERBOSE,
)


class ParsedRule(NamedTuple):
    """A rule's two parts."""

    tool: str
    specifier: str | None
    """What stands in the brackets, without its escapes. None for every use of the tool."""


@functools.lru_cache(maxsize=8192)
def parse_rule(text: str) -> ParsedRule | None:
    """The parts of a rule such as `Bash(make:*)`; None for text that is no rule."""
    match = _RULE.fullmatch(text.strip())
    if not match:
        return None
    tool, specifier = match.groups()
    if specifier is None or specifier == "*":
        return ParsedRule(tool, None)
    return ParsedRule(tool, _ESCAPED.sub(r"\1", specifier))


def write_rule(tool: str, specifier: str) -> str:
    """The text that `parse_rule` reads as these parts."""
    escaped = _NEEDS_ESCAPE.sub(r"\\\g<0>", specifier)
    return f"{tool}({escaped})"


def is_broad(text: str) -> bool:
    """Whether this is an allow rule that auto mode drops, because it lets any code run."""
    rule = parse_rule(text)
    if rule is None or rule.tool != "Bash":
        return False
    return rule.specifier is None or bool(_BROAD.fullmatch(rule.specifier.strip()[:200]))
