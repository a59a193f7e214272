"""The hook's end of one `POST /ask`, held open until there is an answer."""

import contextlib
import select
import socket

import orjson

from hook_core.environment import Environment
from panel_app._wire.messages import LARGEST_REQUEST, Answer, Note, Request, WireError
from panel_app._wire.presence import running_panel

_SECONDS_TO_SEND = 5
_LARGEST_REPLY = 1 << 20
_CHUNK = 1 << 16


class Link:
    """One connection to the running panel.

    It raises `OSError` when the panel is gone, and `WireError` when it makes no sense.
    """

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._socket = socket.socket()
        self._reply = b""

    def __enter__(self) -> "Link":
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def send(self, request: Request, route: str = "/ask") -> None:
        body = request.encode()
        if len(body) > LARGEST_REQUEST:
            raise WireError("the call is too large for a card")
        if not (panel := running_panel(self._env)):
            raise ConnectionError("no panel runs")
        self._socket.settimeout(_SECONDS_TO_SEND)
        self._socket.connect(("127.0.0.1", panel.port))
        # The port is a stranger's if the panel went between the look and the call.
        if running_panel(self._env) != panel:
            raise ConnectionError("the panel has gone")
        head = (
            f"POST {route} HTTP/1.0\r\nHost: 127.0.0.1:{panel.port}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._socket.sendall(head.encode() + body)

    def add_note(self, note: Note) -> None:
        """Reword the card. The note goes down this connection, so no other caller can."""
        with contextlib.suppress(OSError):
            self._socket.sendall(orjson.dumps({"note": note}) + b"\n")

    def receive(self, seconds: float) -> Answer | None:
        """The person's answer, or None if there is none within `seconds`."""
        while self._has_data(seconds):
            chunk = b""
            with contextlib.suppress(ConnectionResetError):
                chunk = self._socket.recv(_CHUNK)
            self._reply += chunk
            # In HTTP/1.0 the reply ends with the connection.
            if not chunk or len(self._reply) > _LARGEST_REPLY:
                return _answer_in(self._reply)
        return None

    def _has_data(self, seconds: float) -> bool:
        readable, _, _ = select.select([self._socket], [], [], seconds)
        return bool(readable)


def _answer_in(reply: bytes) -> Answer:
    head, _, body = reply.partition(b"\r\n\r\n")
    match head.split():
        case [_, b"200", *_]:
            return Answer.parse(body)
    raise ConnectionError("the panel gave no answer")
