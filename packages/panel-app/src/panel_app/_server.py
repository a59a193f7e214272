"""The panel's loopback server. It takes requests in; no route answers one."""

import contextlib
import socket
import socketserver
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

import orjson

from hook_core.log import log_error
from hook_core.masking import mask
from panel_app._model.entry import Entry
from panel_app._model.panel import Panel
from panel_app._wire.messages import LARGEST_REQUEST, PASS, Json, Note, Request, WireError, load

_LONGEST_NOTE = 1 << 16
_SECONDS_TO_DRAIN = 1
_MOST_TO_DRAIN = 4 * LARGEST_REQUEST
_CHUNK = 1 << 16
_MOST_DIGITS = 12
_OUR_HOSTS = ("127.0.0.1", "localhost")


class Server(socketserver.ThreadingTCPServer):
    """A thread for each request, which a card holds until it is answered.

    It is not an `HTTPServer`, whose look-up of the host's name can stall a start for seconds.
    """

    daemon_threads = True
    allow_reuse_address = True
    request_queue_size = 1024

    def __init__(self, panel: Panel, port: int) -> None:
        self.panel = panel
        self.explainer = ThreadPoolExecutor(1)
        """Apart from the requests' threads, so that a card is up before its note is."""
        super().__init__(("127.0.0.1", port), _Handler)
        self.port: int = self.socket.getsockname()[1]

    def explain(self, entry: Entry) -> None:
        """Add the explainer's note to a card that came without one.

        Our own hook brings its note, so most panels never load the parser.
        """
        from hook_core.permissions import ToolCall
        from panel_app._hook.notes import offline_note

        request, env = entry.request, self.panel.env
        call = ToolCall(request.tool_name, request.tool_input, env.cwd / request.cwd)
        variables = {**env.variables, "CLAUDE_PROJECT_DIR": request.project or request.cwd}
        note = offline_note(call, replace(env, variables=variables))
        if note and not entry.note:
            self.panel.queue.annotate(entry, note)
        entry.awaits_note = False

    def server_close(self) -> None:
        super().server_close()
        self.explainer.shutdown(cancel_futures=True)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(error := sys.exception(), OSError):
            log_error(self.panel.env, "the panel failed on a request", error)


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, cause: str) -> None:
        super().__init__(cause)
        self.status = status


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 10
    """For reading a request, not for its answer."""

    def do_GET(self) -> None:
        try:
            self._check_origin()
            reply = self._route()
        except _Refusal as refusal:
            self.send_error(refusal.status, str(refusal))
        except WireError as error:
            self.send_error(HTTPStatus.BAD_REQUEST, str(error))
        else:
            self._send(HTTPStatus.OK, reply)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_GET

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self.request_version = "HTTP/1.0"  # Or a garbled first line would get no status.
        if code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            code = HTTPStatus.BAD_REQUEST  # An unknown method or version is the caller's fault.
        self._send(code, {"decision": "pass", "error": message or ""})
        self._drain()

    def _drain(self) -> None:
        """Read what is still arriving: closing on it would reset the connection, reply and all."""
        self.connection.shutdown(socket.SHUT_WR)
        self.connection.settimeout(_SECONDS_TO_DRAIN)
        for _ in range(_MOST_TO_DRAIN // _CHUNK):
            if not self.rfile.read(_CHUNK):
                break

    def log_message(self, format: str, *args: Any) -> None: ...

    def _check_origin(self) -> None:
        host = self.headers.get("Host", "").lower().removesuffix(f":{self.server.port}")
        from_a_browser = "Origin" in self.headers
        if from_a_browser or host not in _OUR_HOSTS:
            raise _Refusal(HTTPStatus.FORBIDDEN, "only local programs may call the panel")

    def _route(self) -> Json:
        match self.command, self.path.partition("?")[0]:
            case "POST", "/ask":
                return self._ask(Request.parse(self._body()))
            case "POST", "/announce":
                return self._announce(Request.parse(self._body()))
            case "GET", "/health":
                return {"ok": True, "app": "ClaudeNext"}
            case "GET", "/status":
                return self._status()
        raise _Refusal(HTTPStatus.NOT_FOUND, "no such route")

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "")
        if not (length.isascii() and length.isdigit()):
            raise WireError("Content-Length is required")
        if len(length) > _MOST_DIGITS or int(length) > LARGEST_REQUEST:
            cause = f"a request may hold {LARGEST_REQUEST >> 20} MiB"
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
        return self.rfile.read(int(length))

    def _announce(self, request: Request) -> Json:
        """Show a card ahead of its hook, until the hook adopts it or the caller hangs up."""
        panel = self.server.panel
        entry = panel.admit(request, self._wake, awaits_hook=True)
        if entry:
            try:
                self.rfile.read(1)
            finally:
                panel.queue.withdraw_unless_adopted(entry)
        return PASS.to_json()

    def _ask(self, request: Request) -> Json:
        """Hold a card. Only the socket is waited on: hanging up and `_wake` both end the read."""
        panel, queue = self.server.panel, self.server.panel.queue
        self.connection.settimeout(None)
        entry = queue.adopt(request, self._wake)
        entry = entry or panel.admit(request, self._wake, awaits_note=request.note is None)
        if not entry:
            return PASS.to_json()
        try:
            if entry.awaits_note:
                self.server.explainer.submit(self.server.explain, entry)
            while line := self.rfile.readline(_LONGEST_NOTE):
                with contextlib.suppress(WireError):
                    if note := Note.parse(load(line).get("note")):
                        queue.annotate(entry, note)
        finally:
            queue.withdraw(entry)
        return (entry.answer or PASS).to_json()

    def _wake(self) -> None:
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RD)

    def _status(self) -> Json:
        view = self.server.panel.queue.view()
        current = None
        if entry := view.focused:
            current = {
                "tool_name": entry.request.tool_name,
                "session_id": entry.request.session_id,
                "summary": mask(entry.card.summary),
            }
        return {
            "pending": len(view.entries),
            "paused": view.paused,
            "decisions": view.decisions,
            "current": current,
        }

    def _send(self, status: int, reply: Json) -> None:
        body = orjson.dumps(reply)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
