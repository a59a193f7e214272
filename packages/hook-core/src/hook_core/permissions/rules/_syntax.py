"""The text of a rule: `Tool` or `Tool(specifier)`."""

import functools
import re
from typing import NamedTuple

_RULE = re.compile(r"([\w*.-]+)(?:\((.+)\))?", re.S)
_RUNS_ANY_CODE = (
    r"(?:python[\d.]*|node|deno|tsx|ruby|perl|php|lua|npx|bunx|(?:npm|yarn|pnpm|bun) run"
    r"|bash|sh|zsh|fish|ssh|eval|exec|env|sudo|xargs)"
)
_BROAD = re.compile(rf"(?:\S*/)?{_RUNS_ANY_CODE}(?: -(?!m )\S*?)?(?::\*| ?\*)|\*+")


class Parsed(NamedTuple):
    tool: str
    specifier: str | None
    """None when the rule is about every use of the tool."""


@functools.lru_cache(maxsize=8192)
def parse_rule(text: str) -> Parsed | None:
    """None for text that is no rule."""
    if not (match := _RULE.fullmatch(text.strip())):
        return None
    if match[2] is None or match[2] == "*":
        return Parsed(match[1], None)
    return Parsed(match[1], re.sub(r"\\([()\\])", r"\1", match[2]))


def write_rule(tool: str, specifier: str) -> str:
    return "{}({})".format(tool, re.sub(r"[()\\]", r"\\\g<0>", specifier))


def is_broad(text: str) -> bool:
    """Whether an allow rule lets any code run. Auto mode drops such rules."""
    rule = parse_rule(text)
    if rule is None or rule.tool != "Bash":
        return False
    return rule.specifier is None or bool(_BROAD.fullmatch(rule.specifier.strip()[:200]))
