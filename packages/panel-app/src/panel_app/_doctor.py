"""panel-app's lines in `claudenext doctor`."""

import http.client
import socket
from collections.abc import Iterator

from hook_core.config import load_config
from hook_core.display import short_path
from hook_core.environment import Environment
from hook_core.hooks import Finding
from panel_app._autostart import entry_path
from panel_app._wire.presence import Presence, running_panel


def diagnose(env: Environment) -> Iterator[Finding]:
    port, running = load_config(env).port, running_panel(env)
    if running:
        yield _of_running(running, port)
    elif _is_taken(port):
        file = short_path(env.state_dir / "config.json", env.home)
        detail = f"another program has port {port}, so the panel cannot start"
        yield Finding("panel", "problem", detail, f'Set "port" to a free one in {file}.')
    else:
        detail = "not running, so Claude Code asks in its terminal alone"
        at_login = "" if entry_path(env).exists() else ", and `panel-app autostart on` to keep it"
        yield Finding("panel", "note", detail, f"Run `panel-app`{at_login}.")


def _of_running(panel: Presence, wanted_port: int) -> Finding:
    where, restart = f"on port {panel.port}", "Quit the panel and run `panel-app` again."
    if not _is_healthy(panel.port):
        return Finding("panel", "problem", f"process {panel.pid} does not answer {where}", restart)
    if panel.port != wanted_port:
        return Finding("panel", "note", f'running {where}, but "port" is {wanted_port}', restart)
    return Finding("panel", "ok", f"running {where}")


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
