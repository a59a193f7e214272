"""A webhook on loopback, to which the notifier sends word of sessions that end on an error."""

import contextlib
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil

from support.machine import wait_for

_SESSION = "unlucky"
_SECONDS_TO_ARRIVE, _SECONDS_TO_REPEAT = 60, 4


class Inbox:
    """The next hook that needs a notifier starts one, so a killed one is not restarted here."""

    def __init__(self, machine):
        self._machine = machine
        self._messages = messages = []

        class Webhook(BaseHTTPRequestHandler):
            def log_message(self, *_): ...

            def do_POST(self):
                messages.append(self.rfile.read(int(self.headers["Content-Length"])))
                self.send_response(200)
                self.end_headers()

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Webhook)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def settings(self):
        url = f"json://127.0.0.1:{self._server.server_port}/"
        return {"urls": [url], "on": ["error"], "afterSeconds": 0, "desk": False}

    def notifiers(self):
        return self._machine.running("panel_app._notify.away")

    def kill(self):
        """Returns how many notifiers there were."""
        found = self.notifiers()
        for process in found:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        wait_for(lambda: not set(found) & set(self.notifiers()))
        return len(found)

    def messages_for_an_error(self):
        """End a turn on an error, and count what the next two notifiers send."""
        self.kill()
        self._machine.fire("SessionStart", session_id=_SESSION)
        self._machine.fire("UserPromptSubmit", session_id=_SESSION, prompt="Go on.")
        self._machine.fire("StopFailure", session_id=_SESSION, error="rate_limit")
        with contextlib.suppress(AssertionError):
            wait_for((self._machine.state_dir / "notify/told.json").exists, _SECONDS_TO_ARRIVE)
        self.kill()
        self._machine.fire("Stop", session_id="another")
        time.sleep(_SECONDS_TO_REPEAT)
        for session in (_SESSION, "another"):
            self._machine.fire("SessionEnd", session_id=session)
        return len(self._messages)

    def close(self):
        self.kill()
        self._server.shutdown()
        self._server.server_close()
