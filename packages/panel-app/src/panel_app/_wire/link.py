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


class Link:
    """Raises `OSError` when the panel is gone and `WireError` when it makes no sense."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._socket = socket.socket()
        self._reply = b""

    def __enter__(self) -> "Link":
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def send(self, request: Request) -> None:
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
            f"POST /ask HTTP/1.0\r\nHost: 127.0.0.1:{panel.port}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._socket.sendall(head.encode() + body)

    def add_note(self, note: Note) -> None:
        """It goes down the open connection, where nobody but this hook can reword the card."""
        with contextlib.suppress(OSError):
            self._socket.sendall(orjson.dumps({"note": note}) + b"\n")

    def receive(self, seconds: float) -> Answer | None:
        """None while the person has not answered. HTTP/1.0: the reply ends with the connection."""
        while select.select([self._socket], [], [], seconds)[0]:
            chunk = b""
            with contextlib.suppress(ConnectionResetError):
                chunk = self._socket.recv(65536)
            self._reply += chunk
            if not chunk or len(self._reply) > _LARGEST_REPLY:
                head, _, body = self._reply.partition(b"\r\n\r\n")
                if head.split()[1:2] != [b"200"]:
                    raise ConnectionError("the panel gave no answer")
                return Answer.parse(body)
        return None
