"""Handling an event in the hook's own process, and starting the resident for the next one."""

import contextlib
import os
import socket
import stat
import subprocess
import sys
from dataclasses import dataclass, replace

from filelock import FileLock

from hook_core._runtime.dispatch import Output, prepare
from hook_core._runtime.redo import RedoneSession
from hook_core._runtime.request import STATUS_LINE, Route, parse_fields
from hook_core._shim.claudenext_shim import TAKEN, socket_name
from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.files import make_private_dir
from hook_core.log import log_error

_WAKE_THE_SESSION = 2
_SECONDS_TO_LOAD_WHEN_BUSY = 2


@dataclass(frozen=True, slots=True)
class Attempt:
    """How the shim's attempt to have the resident answer went."""

    asked_at: float
    failure: OSError | None
    """None when the resident declined, or was not asked."""
    loading: float
    """The seconds that our imports then took, which tell how busy the machine is."""

    @property
    def got_stuck(self) -> bool:
        return isinstance(self.failure, ChildProcessError)

    @property
    def was_late(self) -> bool:
        return self.got_stuck or isinstance(self.failure, TimeoutError | BlockingIOError)

    @property
    def may_have_written(self) -> bool:
        return self.got_stuck or isinstance(
            self.failure, ConnectionAbortedError | ConnectionResetError
        )


def run(fields: bytes, payload: bytes, attempt: Attempt) -> int:
    """Print the answer and return the exit status."""
    env, route = parse_fields(fields)
    try:
        if attempt.failure and load_config(env).resident:
            with contextlib.suppress(OSError):
                _start_resident(env, attempt)
        output = _answer(env, route, payload, attempt)
    except Exception as error:
        log_error(env, f"dispatch failed on {route.event}", error)
        return 0
    sys.stdout.buffer.write(output.stdout)
    sys.stdout.buffer.flush()
    if output.wake and route.background:
        sys.stderr.buffer.write(output.wake.encode(errors="replace"))
        sys.stderr.buffer.flush()
        return _WAKE_THE_SESSION
    return 0


def _answer(env: Environment, route: Route, payload: bytes, attempt: Attempt) -> Output:
    if route.event == STATUS_LINE:
        from hook_core._runtime.status_line import status_line_output  # No hook pays for it.

        return Output(status_line_output(env, payload))
    job = prepare(env, route, payload)
    if job is None:
        return Output()
    if attempt.may_have_written:
        session = RedoneSession.since(job.event.session, attempt.asked_at)
        job = replace(job, event=replace(job.event, session=session))
    return job.run()


def _start_resident(env: Environment, attempt: Attempt) -> None:
    """Bind the socket here and hand it over, so that the next call can already queue on it."""
    folder = make_private_dir(env.state_dir / "run")
    if stat.S_IMODE(folder.stat().st_mode) != 0o700:
        folder.chmod(0o700)
    name = socket_name()
    with (
        FileLock(folder / "start.lock", mode=0o600).acquire(0),
        contextlib.chdir(folder),
        socket.socket(socket.AF_UNIX) as listener,
    ):
        if _is_working(name, attempt):
            return
        with contextlib.suppress(FileNotFoundError):
            os.unlink(name)  # A resident that has lost its socket exits.
        listener.bind(name)
        os.chmod(name, 0o600)
        listener.listen(256)
        identity = str(os.stat(name).st_ino)
        subprocess.Popen(
            [sys.executable, "-I", "-m", "hook_core._runtime.resident", folder / name, identity],
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={"MALLOC_ARENA_MAX": "1"},  # Else glibc keeps a heap for each busy thread.
            start_new_session=True,
        )


def _is_working(name: str, attempt: Attempt) -> bool:
    """Whether a resident listens on the socket `name` and should be kept.

    One that is late on a busy machine must be. Its successor would be later still, among hooks
    that all do their own work, and be replaced in its turn without end. So it gets a second
    chance, in proportion to how slow this process has found the machine.
    """
    if attempt.got_stuck and attempt.loading < _SECONDS_TO_LOAD_WHEN_BUSY:
        return False
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(max(0.2, 3 * attempt.loading))
        probe.connect(name)
        if not attempt.was_late:
            return True  # Another hook has just started it.
        probe.shutdown(socket.SHUT_WR)
        return probe.recv(1) == TAKEN
    return False
