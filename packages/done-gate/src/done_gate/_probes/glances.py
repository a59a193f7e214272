"""The commonest lines, which only show files, reduced to short commands that many lines share.

Hardly two such lines are the same. But whether these programs do more than look turns on their
options alone, and each option speaks for itself. So none of the lines needs a parse of its own.
"""

import re

_PROGRAM = r"cat|cd|echo|find|grep|head|ls|pwd|tail|wc|git (?:add|diff|log|show|status)"
_BARE = r"[\w./:@%+,*?~^=-]++"
_QUOTED = r"""'[^'\0]*+'|"(?:[^"\\$`\0]++|\\[^\n\0])*+\""""
_WORD = re.compile(rf"(?!=)(?:{_BARE}|{_QUOTED})++(?![<>])")
"""One in which the shell expands nothing but a glob or `~`."""
_COMMAND = re.compile(
    rf"(?P<program>{_PROGRAM})(?P<words>(?: ++{_WORD.pattern})*+)(?: 2>(?:&1|/dev/null))? *+"
    r"(?:\Z|(?:&&|\|\|?|;|\n)[ \n]*+(?!\Z))"
)


def stand_ins(line: str) -> set[str]:
    """Commands such as `grep -rn x`: if all of them only look, so does the line.

    Empty for a line with any other program or syntax.
    """
    found: set[str] = set()
    at = 0
    while at < len(line):
        if not (command := _COMMAND.match(line, at)):
            return set()
        options = [word for word in _WORD.findall(command["words"]) if _is_option(word)]
        found.update(f"{command['program']} {option} x" for option in options or [""])
        at = command.end()
    return found


def _is_option(word: str) -> bool:
    return word.lstrip("'\"").startswith("-")
