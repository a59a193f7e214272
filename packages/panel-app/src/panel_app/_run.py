"""The process that stays: `python -m panel_app._run FACE THEME [demo]`.

`panel-app` turns into it once its arguments are read, so that the command-line libraries and the
matcher, a fifth of the memory, are not kept all day. Nothing here may import them.
"""

import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable

from hook_core.display import visible
from hook_core.environment import Environment
from hook_core.log import log_error
from panel_app._model.panel import Panel
from panel_app._start import FAILED, AlreadyRunning, CannotStart, serving
from panel_app._wire.presence import Presence, lock_path

_SECONDS_BETWEEN_CHECKS = 3


def main(face: str, theme: str, demo: str = "") -> None:
    env = Environment.current()
    threading.Thread(target=_quit_once_uninstalled, daemon=True).start()
    try:
        with _demo_panel() if demo else serving(env, face) as panel:
            _load_face(face)(panel, theme, bool(demo))
    except AlreadyRunning as running:
        _point_to(env, running.presence)
    except (CannotStart, OSError) as error:
        print(f"Error: {visible(str(error))}", file=sys.stderr)
        sys.exit(FAILED)
    except Exception as error:
        log_error(env, "the panel failed", error)
        raise


def _quit_once_uninstalled() -> None:
    """End the panel when its environment is gone. One miss may be an upgrade in progress."""
    misses = 0
    while misses < 2:
        time.sleep(_SECONDS_BETWEEN_CHECKS)
        misses = 0 if os.path.exists(sys.executable) else misses + 1
    os.kill(os.getpid(), signal.SIGTERM)


def _demo_panel() -> contextlib.AbstractContextManager[Panel]:
    from panel_app._demo import demo_panel

    return demo_panel()


def _load_face(face: str) -> Callable[[Panel, str, bool], None]:
    if face == "terminal":
        # Over SSH these often claim 16 colours, in which a diff is grey. All have 256.
        if os.environ.get("TERM") in ("xterm", "screen") and "COLORTERM" not in os.environ:
            os.environ.setdefault("TEXTUAL_COLOR_SYSTEM", "256")
        from panel_app._faces.terminal.app import run_terminal

        return run_terminal
    try:
        from panel_app._faces.desktop.app import run_desktop
    except ImportError as error:
        fix = "Install that, or run the panel with `--terminal`."
        raise CannotStart(f"the desktop panel cannot load ({error}). {fix}") from error
    return run_desktop


def _point_to(env: Environment, running: Presence) -> None:
    where = "in another terminal" if running.face == "terminal" else "on your desktop"
    with contextlib.suppress(OSError):
        os.utime(lock_path(env))  # The desktop panel shows its window when it sees this.
    print(f"The panel is already running {where} (process {running.pid}, port {running.port}).")


if __name__ == "__main__":
    main(*sys.argv[1:])
