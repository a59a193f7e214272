"""Becoming the one panel: the port, the lock and the threads that serve them."""

import contextlib
import os
import resource
import threading
from collections.abc import Callable, Iterator

from filelock import FileLock

from hook_core.display import short_path
from hook_core.environment import Environment
from hook_core.files import make_private_dir
from panel_app._model.panel import Panel
from panel_app._notify.in_panel import Notifications
from panel_app._server import Server
from panel_app._wire.presence import Presence, announced, running_panel

FAILED = 2
"""The exit status of a panel that could not start."""
READY_VARIABLE = "CLAUDENEXT_PANEL_READY"
"""Names a pipe on which whoever started the panel waits to hear that it is up."""
_OPEN_FILES = 4096
"""One for each card. macOS starts a program with 256."""


class CannotStart(Exception):
    """The panel cannot start. The message gives the cause and the fix."""


class AlreadyRunning(Exception):
    """Another panel holds the lock."""

    def __init__(self, presence: Presence) -> None:
        self.presence = presence


@contextlib.contextmanager
def serving(env: Environment, face: str) -> Iterator[Panel]:
    """The panel, taking cards and following sessions. Raises `AlreadyRunning` or `CannotStart`."""
    panel = Panel(env)
    _allow_many_files()
    with contextlib.ExitStack() as stack:
        with FileLock(make_private_dir(env.state_dir) / "panel-start.lock", mode=0o600):
            if other := running_panel(env):
                raise AlreadyRunning(other)
            server = stack.enter_context(_bind(panel))
            stack.enter_context(announced(env, Presence(server.port, os.getpid(), face)))
        # With a long interval the thread sleeps until a request comes. It ends with the process.
        threading.Thread(target=server.serve_forever, args=(3600,), daemon=True).start()
        notifications = stack.enter_context(contextlib.closing(Notifications(panel)))
        yield stack.enter_context(watching(panel, notifications.step))


@contextlib.contextmanager
def watching(panel: Panel, after_look: Callable[[], None] = lambda: None) -> Iterator[Panel]:
    panel.refresh()
    watcher = threading.Thread(target=panel.watch, args=(after_look,), daemon=True)
    watcher.start()
    try:
        yield panel
    finally:
        panel.close()
        watcher.join()


def report_ready() -> None:
    if pipe := os.environ.pop(READY_VARIABLE, ""):
        with contextlib.suppress(OSError), open(int(pipe), "wb") as file:
            file.write(b"+")


def _allow_many_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, _OPEN_FILES), hard))


def _bind(panel: Panel) -> Server:
    port, env = panel.surroundings.config.port, panel.env
    try:
        return Server(panel, port)
    except OSError as error:
        file = short_path(env.state_dir / "config.json", env.home)
        raise CannotStart(
            f"the panel cannot listen on port {port} ({error.strerror}). "
            f'Set "port" to a free one in {file}, and start it again.'
        ) from error
