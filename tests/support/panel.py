"""Talking to a panel as a hook does, and running the real hook against one."""

import contextlib
import http.client
import json
import os
import select
import socket
import subprocess
import threading
import time

from hook_core.ledger import note_client
from hook_core.records import write
from hook_core.records.core import SessionRow, TurnRow
from panel_app._model.panel import Panel
from panel_app._model.queue import GUARD_SECONDS
from panel_app._server import Server
from panel_app._wire.presence import Presence, announced
from support.machine import SESSION, wait_for

IN_A_TERMINAL = {"CLAUDE_CODE_ENTRYPOINT": "cli", "CLAUDE_CODE_SESSION_ATTENDED": "1"}
HEADLESS = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli", "CLAUDE_CODE_SESSION_ATTENDED": "0"}
SLY = "<b>[b]x<img src=y>&amp;\x1b[2J\u202e\u200b"
"""Markup of each toolkit, an escape sequence and invisible characters."""
SHOWN = r"<b>[b]x<img src=y>&amp;\x1b[2J\u202e\u200b"


def write_session(machine, *records, session_id=SESSION, title="Fix the cart"):
    """A live session in the project, which has had a prompt and then these rows."""
    session = machine.session(session_id)
    for record in (SessionRow(project=str(machine.project)), TurnRow(title=title), *records):
        write(session, record)
    note_client(session, str(os.getpid()))


def ended_on_a_question(machine, **how):
    ending = TurnRow(state="end", excerpt="Two ways.", closing="question", question="Which one?")
    write_session(machine, ending, **how)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until_taken(press, taken):
    """Press as a person would: after a look at the card, and again if the guard was still up."""
    for _ in range(20):
        time.sleep(GUARD_SECONDS + 0.1)
        press()
        with contextlib.suppress(AssertionError):
            return wait_for(taken, 3)
    raise AssertionError("the answer was never taken")


class Wire:
    """Requests to the panel on one port."""

    def __init__(self, port):
        self.port = port
        self._connections = []

    def send(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        self._connections.append(connection)
        connection.request(method, path, body, headers)
        return connection

    def call(self, *arguments, **headers):
        return self.reply(self.send(*arguments, **headers))

    def reply(self, connection):
        with contextlib.closing(connection), connection.getresponse() as response:
            return response.status, json.loads(response.read())

    def post(self, command="make", **fields):
        body = {"tool_name": "Bash", "tool_input": {"command": command}, **fields}
        return self.send("POST", "/ask", json.dumps(body))

    def ask(self, *arguments, **fields):
        """Post a request and wait until it is in the queue."""
        before = self.status()["pending"]
        connection = self.post(*arguments, **fields)
        wait_for(lambda: self.status()["pending"] > before)
        return connection

    def answer(self, connection):
        status, body = self.reply(connection)
        assert status == 200
        return body

    def answer_by(self, press, connection):
        until_taken(press, lambda: select.select([connection.sock], [], [], 0)[0])
        return self.answer(connection)

    def status(self):
        return self.call("GET", "/status")[1]

    def wait_until_up(self):
        def up():
            with contextlib.suppress(OSError):
                return self.call("GET", "/health")[0] == 200

        wait_for(up, 60)

    def close(self):
        for connection in self._connections:
            connection.close()


class Faceless(Wire):
    """The real queue, server and lock in the test's process, on a clock that the test moves."""

    def __init__(self, env):
        self.panel, self._now = Panel(env), 0
        self.queue = self.panel.queue
        self.queue._clock = lambda: self._now
        self._stack = contextlib.ExitStack()
        server = self._stack.enter_context(Server(self.panel, 0))
        env.state_dir.mkdir(exist_ok=True)
        self._stack.enter_context(announced(env, Presence(server.port, 1, "test")))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self._stack.callback(server.shutdown)
        super().__init__(server.port)

    def cards(self, count):
        """The queue's entries, once there are so many and each can be answered."""

        def ready():
            entries = self.queue.view().entries
            pending = [entry for entry in entries if entry.awaits_hook or entry.awaits_note]
            return len(entries) == count and not pending

        wait_for(ready, 60)
        return self.queue.view().entries

    def press(self, action, entry):
        """Look at a card and press a button. Returns whether that answered it."""
        self.queue.focus(entry)
        self.queue.mark_shown(entry)
        self._now += 1
        return self.queue.answer(entry, action)

    def click(self, action, entry=None, message=""):
        entry = entry or self.cards(1)[0]
        entry.message = message
        assert self.press(action, entry)

    def close(self):
        super().close()
        self._stack.close()


class Hooks:
    """Starts the installed hook as Claude Code would, without waiting for it."""

    def __init__(self, machine):
        self._machine = machine
        self._started = []

    def start(self, command="make", event="PermissionRequest", host=IN_A_TERMINAL, **fields):
        machine = self._machine
        given = {"tool_name": "Bash", "tool_input": {"command": command}, **fields}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        hook = subprocess.Popen(
            machine.hook_argv(event), cwd=machine.project, env=machine.variables | host, **pipes
        )
        self._started.append(hook)
        with hook.stdin:
            hook.stdin.write(json.dumps(machine.payload(event, **given)).encode())
        hook.stdin = None
        return hook

    def output(self, hook):
        """What it printed, or None."""
        out, errors = hook.communicate(timeout=60)
        assert (hook.returncode, errors, self._machine.errors()) == (0, b"", "")
        return json.loads(out) if out else None

    def decision(self, hook):
        return self.output(hook)["hookSpecificOutput"]["decision"]

    def close(self):
        for hook in self._started:
            with hook:
                hook.kill()
