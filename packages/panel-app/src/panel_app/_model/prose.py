"""The agent's Markdown as words to take in at a glance."""

import re

_MARKS = re.compile(
    r"`(?P<code>[^`]+)`"
    r"|(?<![\w*])\*\*(?=\w|`)"  # Bold begins.
    r"|(?<=[^\s*/])\*\*(?![\w*/])"  # Bold ends.
    r"|(?:^|(?<= ))#{2,6} |^# "
)
"""As in `## Summary **Done.**`, but not in `2 ** 8`, `src/**` or `#12`."""


def without_marks(excerpt: str) -> str:
    """Without the marks of headings, bold and code. All else stays as it was written."""
    return _MARKS.sub(lambda found: found["code"] or "", excerpt)
