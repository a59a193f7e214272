"""Text that bash accepts and zsh reads otherwise. On macOS the agent's shell is usually zsh.

A line is read as bash reads it. If it holds one of these, it is read once more as zsh does, and
the commands of both readings count. Syntax that only zsh accepts is a syntax error as it is.
"""

import re

from hook_core._patterns import regex
from hook_core._script.model import Piece, Word

AFTER_NAME = regex(
    r"(?P<modifiers>(?::[ehlrtu])++)(?![\d:\\])|(?::[aAcefFghlPqQrstuwW&]\d*)++|[^\W\x00-\x7f]\w*"
)
"""What zsh takes for a part of `$name`: `$f:r`, `$f:h2`, `$f:s/a/b/`, `$fé`. `modify` can work out
the `modifiers`."""
MODIFIED = regex(r"\$\{(?P<name>\w++)(?P<modifiers>(?::[ehlrtu])++)\}")
"""`${f:r}`, which to bash is a part of the value from the place `$r` on."""
AFTER_DOLLAR = regex(r"[=~^][=~^+]*+\w*|\+\w+|[^\W\x00-\x7f]\w*")
"""What starts an expansion only in zsh: `$=f`, `$~f`, `$^f`, `$+f`, `$é`."""
RUNS_AT_START = regex(r"""=[\w./$'"\\]|~\[""")
"""`=rm` is the path of rm, and `~[x]` calls a function."""
OWN_ESCAPE = regex(r"(?<!\\)(?:\\\\)*+\\(?![abeEfnrtv\\'\"?0-7]|[xuU][0-9a-fA-F])")
r"""An escape in `$'…'` on which the shells differ: `\z`, `\ca`, `\M-a`."""
NUMBER_GLOB = regex(r"<\d*-\d*>")
"""`key<1-9>` matches `key1`. To bash it is two redirects."""
DEFAULT_VALUE = regex(r"[\w@*]+(?:\[[^\]]*\])?:?[-+=]")
"""The start of `${name:-word}`. The word is a glob, so `*(e:command:)` there runs the command."""
ASSIGNMENT = regex(r"(?P<name>\w++)(?P<element>\[.*?\])?(?P<appends>\+?)=", re.S)
"""As bash's, but `1=a` and `é=a` are assignments too."""
SETTERS = frozenset(
    """integer float private print vared getln zparseopts zstyle zformat zregexparse setopt unsetopt
    emulate noglob nocorrect repeat -""".split()
)
"""Builtins that may set a variable, change how one expands, or run another that does."""

_RANGE = regex(r"\{(?:.|-?\d+)\.\.(?:.|-?\d+)(?:\.\.-?\d+)?\}", re.S)
_SHARED_RANGE = regex(r"\{(?:\d+\.\.\d+(?:\.\.[1-9]\d*)?|[a-z]\.\.[a-z]|[A-Z]\.\.[A-Z])\}")
_EXTENSION = regex(r"\.([^./]*)\Z")


def has_own_range(word: Word) -> bool:
    """Whether it holds a range such as `{-../}` or `{"a"..c}`, which only zsh counts through."""
    if ".." not in word.text:
        return False
    bare = "".join(piece.text if piece.is_bare else "\0" for piece in word._pieces)
    return "{" in bare and len(_RANGE.findall(word.text)) > len(_SHARED_RANGE.findall(bare))


def on_the_path(first: Piece) -> list[Piece]:
    """What the start of `=rm` becomes: a folder that we do not know, and the name in it."""
    return [Piece("$PATH", quoted=True, expands=True), first._replace(text=f"/{first.text[1:]}")]


def modify(value: str, modifiers: str) -> str:
    """A variable's value after modifiers such as the `r` of `$f:r`."""
    for letter in modifiers:
        value = _modified(value, letter)
    return value


def _modified(value: str, letter: str) -> str:
    folder, slash, name = value.rstrip("/").rpartition("/")
    extension = _EXTENSION.search(value)
    match letter:
        case "r":
            return value[: extension.start()] if extension else value
        case "e":
            return extension[1] if extension else ""
        case "t":
            return name
        case "h" if slash or value.startswith("/"):
            return folder.rstrip("/") or "/"
        case "h":
            return "."
        case "l":
            return value.lower()
    return value.upper()
