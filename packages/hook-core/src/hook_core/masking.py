"""Finding credentials in text, so that they reach no ledger, log, rule or report."""

import functools
import re

from hook_core._secrets import SHAPES, SecretShape

__all__ = ["has_secret", "mask", "without_heredocs"]

_MASK = "[masked]"
_HINTS = {hint for shape in SHAPES for hint in shape.hints.split()}


def mask(text: str) -> str:
    """`text` with each credential that we can recognise replaced by `[masked]`."""
    lowered = text.lower()
    found = {hint for hint in _HINTS if hint in lowered}
    if not found:
        return text
    for shape in SHAPES:
        if not found.isdisjoint(shape.hints.split()):
            text = _pattern(shape).sub(_masked, text)
    return text


@functools.cache
def _pattern(shape: SecretShape) -> re.Pattern[str]:
    return re.compile(f"(?P<before>{shape.before})(?:{shape.secret})")


def _masked(match: re.Match[str]) -> str:
    return match["before"] + _MASK


def has_secret(text: str) -> bool:
    return mask(text) != text


def without_heredocs(command: str) -> str:
    """A shell line without the bodies of its heredocs, which are file contents and are not kept.

    Of a body, only the substitutions stay, since the shell runs them.
    """
    if "<<" not in command:
        return command
    # Most callers never need the parser. A hook that does has just parsed this line, in its cache.
    from hook_core._script.model import MOST_CHARACTERS
    from hook_core.shell import parse

    command = command[:MOST_CHARACTERS]
    kept: list[str] = []
    at = 0
    for heredoc in parse(command).heredocs:
        kept.append(command[at : heredoc.start])
        kept += (f"{expansion}\n" for expansion in heredoc.expansions)
        at = heredoc.end
    return "".join(kept) + command[at:]
