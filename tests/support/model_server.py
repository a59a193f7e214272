"""A Messages API on loopback, for the real SDK to talk to."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def message(*content, stop_reason="tool_use"):
    usage = {"input_tokens": 1, "output_tokens": 1}
    about = {"id": "msg_1", "type": "message", "role": "assistant", "model": "mock", "usage": usage}
    return about | {"content": list(content), "stop_reason": stop_reason}


def tool_use(name, **given):
    return {"type": "tool_use", "id": "toolu_1", "name": name, "input": given}


def _error(kind):
    return {"type": "error", "error": {"type": kind, "message": "from the mock"}}


FAILURES = {
    "refusal": (200, message({"type": "text", "text": "No."}, stop_reason="refusal")),
    "prose": (200, message({"type": "text", "text": "Looks fine."}, stop_reason="end_turn")),
    "no content": (200, {"stop_reason": "tool_use"}),
    "another tool": (200, message(tool_use("other", decision="refuse", reason="x"))),
    "not json": (200, "<html>"),
    "401": (401, _error("authentication_error")),
    "429": (429, _error("rate_limit_error")),
    "529": (529, _error("overloaded_error")),
    "hang": (200, "hang"),
    "drip": (200, "drip"),
}


class ModelServer(ThreadingHTTPServer):
    """Gives `reply`, a status and a body, to every request."""

    daemon_threads = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply = FAILURES["529"]
        self.requests = []
        self.closing = threading.Event()
        self.variables = {
            "ANTHROPIC_API_KEY": "dummy-key",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }

    def answer(self, tool, **given):
        self.reply = 200, message(tool_use(tool, **given))

    @property
    def sent_text(self):
        return self.requests[-1]["messages"][0]["content"]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_): ...

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(
            body | {"path": self.path, "key": self.headers["Authorization"]}
        )
        status, reply = self.server.reply
        if reply == "hang":
            self.server.closing.wait()
            return
        with contextlib.suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After", "3600")
            self.end_headers()
            while reply == "drip" and not self.server.closing.wait(0.05):
                self.wfile.write(b" ")
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())


@contextlib.contextmanager
def serving(monkeypatch):
    """A running server that the SDK in this process is pointed at."""
    with ModelServer() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
