"""How the client was started: the flags on its command line that bear on rules."""

import functools
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from hook_core.environment import Environment

_ALL_SCOPES = frozenset({"user", "project", "local"})
_DISALLOWED = ("--disallowedTools", "--disallowed-tools")
_FLAGS = ("--setting-sources", "--settings", "--managed-settings", "--restricted", *_DISALLOWED)
_LISTED_RULE = re.compile(r"[^\s,(]+(?:\([^)]*\))?")  # Two in `Bash(git push:*), Edit`.


@dataclass(frozen=True, slots=True)
class Launch:
    """The flags of one start of the client. The defaults are those of a plain `claude`."""

    is_known: bool = True
    """False when there is a client, and its command line could not be read."""
    scopes: frozenset[str] = _ALL_SCOPES
    """Which of the user's, the project's and the local settings it loads."""
    settings: tuple[str, ...] = ()
    """The values of `--settings`: JSON, or the name of a file."""
    managed_settings: tuple[str, ...] = ()
    denied: tuple[str, ...] = ()
    """The rules of `--disallowedTools`."""


def launch_of(env: Environment) -> Launch:
    """The launch of the client that runs us. Outside any client it is a plain one."""
    pid = env.variables.get("CLAUDE_PID")
    if pid is None:
        return Launch(is_known="CLAUDE_CODE_ENTRYPOINT" not in env.variables)
    argv = _command_line(int(pid)) if pid.isdecimal() else []
    # A process that sets its own title blanks its arguments.
    is_blanked = len(argv) > 1 and not any(argv[1:])
    if not argv or is_blanked:
        return Launch(is_known=False)
    return _parse(tuple(argv[1:]))


def _command_line(pid: int) -> list[str]:
    """A process's arguments; empty when it is gone or hidden from us."""
    return command_line_in_proc(pid) if sys.platform == "linux" else command_line_by_psutil(pid)


def command_line_in_proc(pid: int) -> list[str]:
    """Linux's way, which spares a cold hook the import of psutil."""
    try:
        with open(f"/proc/{pid}/cmdline", "rb", buffering=0) as file:
            return os.fsdecode(file.read()).split("\0")[:-1]
    except OSError:
        return []


def command_line_by_psutil(pid: int) -> list[str]:
    import psutil

    try:
        return list(psutil.Process(pid).cmdline())
    except (psutil.Error, OSError, OverflowError):
        return []


@functools.lru_cache(maxsize=16)
def _parse(arguments: tuple[str, ...]) -> Launch:
    scopes = _ALL_SCOPES
    settings: list[str] = []
    managed_settings: list[str] = []
    denied: list[str] = []
    # A flag's name may also be another flag's value. So no flag undoes an earlier one here.
    for flag, values in _flags(arguments):
        if flag == "--restricted":
            scopes = frozenset()
        elif flag == "--setting-sources":
            scopes &= {name.strip() for value in values[:1] for name in value.split(",")}
        elif flag == "--settings":
            settings += values[:1]
        elif flag == "--managed-settings":
            managed_settings += values[:1]
        else:
            denied += _LISTED_RULE.findall(" ".join(values))
    return Launch(True, scopes, tuple(settings), tuple(managed_settings), tuple(denied))


def _flags(arguments: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Each flag of interest, with its `=value` or else the words up to the next flag."""
    for at, argument in enumerate(arguments):
        flag, equals, value = argument.partition("=")
        if flag not in _FLAGS:
            continue
        following = takewhile(lambda word: not word.startswith("-"), arguments[at + 1 :])
        yield flag, [value] if equals else list(following)
