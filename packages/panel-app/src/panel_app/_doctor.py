"""panel-app's lines in `claudenext doctor`."""

import http.client
import socket
from collections.abc import Iterator

from hook_core.config import load_config
from hook_core.display import short_path
from hook_core.environment import Environment
from hook_core.hooks import Finding
from panel_app._autostart import entry_path
from panel_app._notify.doctor import diagnose as diagnose_notifications
from panel_app._wire.presence import Presence, running_panel


def diagnose(env: Environment) -> Iterator[Finding]:
    port = load_config(env).port
    if running := running_panel(env):
        yield _of_running(running, port)
    else:
        yield _of_absent(env, port)
    yield from diagnose_notifications(env)


def _of_running(panel: Presence, wanted_port: int) -> Finding:
    restart = "Quit the panel and run `claudenext panel` again."
    if not _is_healthy(panel.port):
        detail = f"process {panel.pid} does not answer on port {panel.port}"
        return Finding("panel", "problem", detail, restart)
    if panel.port != wanted_port:
        detail = f'running on port {panel.port}, but "port" is {wanted_port}'
        return Finding("panel", "note", detail, restart)
    return Finding("panel", "ok", f"running on port {panel.port}")


def _of_absent(env: Environment, port: int) -> Finding:
    if _is_taken(port):
        file = short_path(env.state_dir / "config.json", env.home)
        detail = f"another program has port {port}, so the panel cannot start"
        return Finding("panel", "problem", detail, f'Set "port" to a free one in {file}.')
    fix = "Run `claudenext panel`."
    if not entry_path(env).exists():
        fix = "Run `claudenext panel`, and `claudenext autostart on` to keep it."
    return Finding("panel", "note", "not running, so Claude Code asks in its terminal alone", fix)


def _is_healthy(port: int) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=2)
    try:
        connection.request("GET", "/health")
        return b"ClaudeNext" in connection.getresponse().read(200)
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def _is_taken(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return True
    return False
