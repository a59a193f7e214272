"""Which commands of a line push, open or merge. Pure, and light enough for the resident."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hook_core import programs, shell

_SHIPPING = {("git", "push"), ("gh", "pr", "create"), ("gh", "pr", "merge"), ("gh", "api")}
_MOST_STEPS = 20


class Step(NamedTuple):
    """One command that ships."""

    command: shell.Command
    does: programs.Description
    switches_after: bool
    """The line goes on to another branch."""

    @property
    def is_certain(self) -> bool:
        """Whether the line's success is this command's."""
        command = self.command
        is_guarded = command.conditional or "||" in (command.before, command.after)
        return not is_guarded and not command.piped


def shipping_steps(line: str) -> list[Step]:
    commands = list(_run_here(shell.parse(line).commands))
    switches = [place for place, (_, does) in enumerate(commands) if _switches_branch(does)]
    last_switch = max(switches, default=-1)
    steps = [
        Step(command, does, switches_after=place < last_switch)
        for place, (command, does) in enumerate(commands)
        if (does.program, *does.action) in _SHIPPING and not does.has("--help", "-h")
    ]
    return steps[:_MOST_STEPS]


def _run_here(
    commands: Iterable[shell.Command],
) -> Iterator[tuple[shell.Command, programs.Description]]:
    """Each command, less those that run on another machine, whose checkout we cannot see."""
    for command in commands:
        does = programs.describe(command)
        yield command, does
        if not (does.hosts or does.contained):
            yield from _run_here(command.inner)


def _switches_branch(does: programs.Description) -> bool:
    return does.action[-1:] in (("checkout",), ("switch",))
