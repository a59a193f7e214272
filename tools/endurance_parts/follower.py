"""One more session, whose pull request the monitor's watcher follows through the storm."""

import contextlib
import subprocess

from support.github_data import URL, check, commit, pull
from support.monitoring import start_watcher

_SESSION = "follower"
_WOKE = 2
_SECONDS_TO_WAKE, _SECONDS_TO_LOOK = 120, 3


class Follower:
    """After each kill it ends another turn, which is what starts a watcher."""

    def __init__(self, machine, github):
        self._machine, self._github = machine, github
        self.early_exits = []
        github.put(pull(commit(check(state="IN_PROGRESS"))))
        machine.fire("SessionStart", session_id=_SESSION)
        call = {"tool_input": {"command": "gh pr create --fill"}, "tool_response": {"stdout": URL}}
        machine.fire("PostToolUse", session_id=_SESSION, tool_name="Bash", **call)
        self._start()

    def _start(self):
        self._watcher = start_watcher(self._machine, session_id=_SESSION)

    def close(self):
        with self._watcher as watcher:
            watcher.kill()

    def kill(self):
        if (status := self._watcher.poll()) is not None:
            self.early_exits.append(f"exit status {status}: {self._watcher.stderr.read()}")
        self.close()
        self._start()

    def wakes_for_a_failure(self):
        """Fail the check, and count how often this watcher and the next one wake the session."""
        self._github.put(pull(commit(check(state="FAILURE"))))
        self.kill()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._watcher.wait(_SECONDS_TO_WAKE)
        wakes = int(self._watcher.returncode == _WOKE)
        self.close()
        self._start()
        with contextlib.suppress(subprocess.TimeoutExpired):
            wakes += int(self._watcher.wait(_SECONDS_TO_LOOK) == _WOKE)
        self.close()
        self._machine.fire("SessionEnd", session_id=_SESSION)
        return wakes
