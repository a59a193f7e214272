"""The process that keeps our imports warm. It holds caches and nothing else.

Whatever goes wrong here, the shim gets no answer and does the work itself.
"""

import contextlib
import gc
import os
import signal
import socket
import sys
import threading
import time
from pathlib import Path

from hook_core._runtime.code_watch import CodeWatch
from hook_core._runtime.dispatch import prepare
from hook_core._runtime.request import STATUS_LINE, parse_fields
from hook_core._runtime.status_line import status_line_output
from hook_core._shim.claudenext_shim import DECLINED, DONE, END_OF_FIELDS, TAKEN
from hook_core.config import load_config

_IDLE_SECONDS = 600.0
_TICK_SECONDS = 1.0
_HUNG_SECONDS = 60


class Resident:
    """Answers on `listener` for as long as `path` is that socket, which `inode` tells."""

    def __init__(
        self, listener: socket.socket, path: Path, inode: int, idle: float = _IDLE_SECONDS
    ) -> None:
        self._listener = listener
        self._path = path
        self._inode = inode
        self._idle = idle
        self._code = CodeWatch()
        self._code.add(__package__)

    def serve(self) -> None:
        self._listener.settimeout(min(_TICK_SECONDS, self._idle))
        last_call = last_look = time.monotonic()
        while self._owns_socket():
            signal.alarm(_HUNG_SECONDS)  # The kernel ends this process if the loop ever sticks.
            with contextlib.suppress(TimeoutError):
                link, _ = self._listener.accept()
                last_call = time.monotonic()
                threading.Thread(target=self._answer, args=(link,)).start()
            now = time.monotonic()
            if now - last_call > self._idle:
                self._retire()
            if now - last_look >= _TICK_SECONDS:
                last_look = now
                if self._code.edited():
                    self._retire()
        self._listener.close()

    def _answer(self, link: socket.socket) -> None:
        with link, contextlib.suppress(Exception):
            link.settimeout(5)
            with link.makefile("rb", buffering=0) as stream:
                fields, _, payload = stream.read().partition(END_OF_FIELDS)
            # This fails when the shim gave up waiting, so its event is not handled twice.
            link.sendall(TAKEN)
            env, route = parse_fields(fields)
            if self._code.replaced() or not load_config(env).resident:
                self._retire()
                link.sendall(DECLINED)
                return
            if route.event == STATUS_LINE:
                link.sendall(status_line_output(env, payload) + DONE)
                return
            for _, reference in route.packages:
                self._code.add(reference)
            job = prepare(env, route, payload)
            if job is None:
                link.sendall(DONE)
            elif job.waits():
                link.sendall(DECLINED)
                job.run_meanwhile()
            else:
                link.sendall(job.run().stdout + DONE)

    def _owns_socket(self) -> bool:
        try:
            return os.stat(self._path).st_ino == self._inode
        except OSError:
            return False

    def _retire(self) -> None:
        if self._owns_socket():
            self._path.unlink(missing_ok=True)


if __name__ == "__main__":
    _listener = socket.socket(fileno=os.dup(0))
    os.dup2(1, 0)  # Programs that handlers start must not inherit the socket.
    gc.freeze()  # What the imports made lives for good, so no collection need walk it.
    Resident(_listener, Path(sys.argv[1]), int(sys.argv[2])).serve()
