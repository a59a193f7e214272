"""Starting and stopping the notifier: the one process that sends news to the user's URLs.

It holds an flock on `notify/notifier.lock`, which has its process id.
"""

import contextlib
import fcntl
import functools
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from hook_core.environment import Environment
from hook_core.files import make_private_dir
from panel_app._notify.settings import notify_dir

_MODULE = "panel_app._notify.away"
_TRIES_FOR_THE_LOCK = 5
"""A hook that is only having a look holds it for an instant."""


def is_running(env: Environment) -> bool:
    with contextlib.suppress(OSError), _lock_path(env).open("rb") as file:
        return not _try_to_lock(file.fileno(), fcntl.LOCK_SH)
    return False


def ensure_running(env: Environment) -> None:
    """Start the notifier unless one runs. It is not waited for."""
    if is_running(env):
        return
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", _MODULE, str(env.state_dir)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env=own_variables(env),
        start_new_session=True,
    )
    threading.Thread(target=process.wait, daemon=True).start()  # So that no zombie is left.


def own_variables(env: Environment) -> dict[str, str]:
    """The notifier's whole environment, which is the same whoever starts it."""
    path = env.variables.get("PATH", os.defpath)
    return {"HOME": str(env.home), "CLAUDENEXT_HOME": str(env.state_dir), "PATH": path}


def stop(env: Environment) -> bool:
    """End the notifier. False if none was running."""
    with contextlib.suppress(OSError, ValueError):
        if is_running(env):
            os.kill(int(_lock_path(env).read_text()), signal.SIGTERM)
            return True
    return False


@contextlib.contextmanager
def as_the_only_one(env: Environment) -> Iterator[bool]:
    """Holds the lock. Yields False if another notifier has it."""
    make_private_dir(notify_dir(env))
    with open(_lock_path(env), "a", opener=functools.partial(os.open, mode=0o600)) as file:
        for _ in range(_TRIES_FOR_THE_LOCK):
            if _try_to_lock(file.fileno(), fcntl.LOCK_EX):
                file.truncate(0)
                print(os.getpid(), file=file, flush=True)
                yield True
                return
            time.sleep(0.02)
        yield False


def _try_to_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _lock_path(env: Environment) -> Path:
    return notify_dir(env) / "notifier.lock"
