"""What the watcher can tell about the Claude Code process that started it."""

import itertools
import os
import select
import stat
from collections.abc import Mapping
from functools import cached_property

import psutil


class Client:
    """The process that the hook's `CLAUDE_PID` names. Without one, the hook's parent stands in."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        given = variables.get("CLAUDE_PID", "")
        self._pid = int(given) if given.isdecimal() else 0
        self._parent = os.getppid()

    def is_running(self) -> bool:
        """Whether it still lives. One that was killed sends no signal and no SessionEnd."""
        if not self._pid:
            return os.getppid() == self._parent
        try:
            os.kill(self._pid, 0)
        except ProcessLookupError:
            return False
        except (OverflowError, PermissionError):
            return os.getppid() == self._parent
        return True

    def is_leaving(self) -> bool:
        """Whether it has had its last prompt, and only waits for its hooks before it exits.

        `claude -p` takes one prompt, unless a program streams them to it until its input ends.
        """
        if {"-p", "--print"}.isdisjoint(self._arguments):
            return False
        return self._input_format() == "text" or self._input_has_ended()

    @cached_property
    def _arguments(self) -> list[str]:
        try:
            return list(psutil.Process(self._pid).cmdline()) if self._pid else []
        except (psutil.Error, OverflowError):
            return []

    def _input_format(self) -> str:
        words = [word for argument in self._arguments for word in argument.split("=", 1)]
        for option, value in itertools.pairwise(words):
            if option == "--input-format":
                return value
        return "text"

    def _input_has_ended(self) -> bool:
        """Whether its input has no writer left. Only Linux shows that, and not of a socket.

        The pipe is never read, so no prompt is taken from the client.
        """
        flags = os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY
        try:
            descriptor = os.open(f"/proc/{self._pid}/fd/0", flags)
        except OSError:
            return False
        try:
            if stat.S_ISREG(os.fstat(descriptor).st_mode):
                return True
            poller = select.poll()
            poller.register(descriptor, select.POLLHUP)
            return bool(poller.poll(0))
        finally:
            os.close(descriptor)
