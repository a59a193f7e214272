"""Regular expressions that are compiled when they are first used.

Judging one command needs a few of the hundred that the parser, the programs and the rules define.
Compiling them all on import would be a sixth of `claudenext check`, and of a hook with no resident.
"""

import re
from typing import cast


class _Deferred:
    def __init__(self, expression: str, flags: int) -> None:
        self._source = (expression, flags)

    def __getattr__(self, name: str) -> object:
        """Called once for each name, after which the compiled pattern's own method is found."""
        attribute = getattr(re.compile(*self._source), name)
        setattr(self, name, attribute)
        return attribute


def regex(expression: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile` for a module's constant. Call its methods; `re`'s functions do not take it."""
    return cast(re.Pattern[str], _Deferred(expression, flags))
