"""A real ntfy server on loopback, and a phone that reads it and presses its buttons.

`python ntfy.py PORT FILE` is such a phone in a process of its own: it adds each notification to
FILE, and presses every Allow. It imports nothing of ours, so it can run beside the real client.
"""

import http.client
import json
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

PASSWORD = "secret"
PHONE_TOKEN = "tk_" + "p" * 29
DESK_TOKEN = "tk_" + "d" * 29
_HASH = "$2a$10$sTzL6e5XV2aCOBuS8baC2.LuUcneIrtBTLkNzT01RQ4WCz4XKjc2S"
"""`ntfy user hash` of the password."""
_PHONE_ADDRESS = "127.0.0.2"
"""Its own, since ntfy can mix up the logins of requests that come from one address at once."""


class Server:
    """Only the phone reads `cards`. `replies` and `open` are open, and `shut` takes a login."""

    def __init__(self, program, folder, port, **options):
        self.port = port
        self.address = f"http://127.0.0.1:{port}"
        self._process = None
        folder.mkdir()
        config = {
            "listen-http": f"127.0.0.1:{port}",
            "cache-file": str(folder / "cache.db"),
            "auth-file": str(folder / "users.db"),
            "auth-default-access": "deny-all",
            "auth-users": [f"phone:{_HASH}:user", f"desk:{_HASH}:user"],
            "auth-tokens": [f"phone:{PHONE_TOKEN}", f"desk:{DESK_TOKEN}"],
            "auth-access": [
                "phone:*:read-only",
                "phone:replies:read-write",
                "desk:shut:write-only",
                "*:cards:write-only",
                "*:replies:read-write",
                "*:open:read-write",
            ],
            "visitor-request-limit-exempt-hosts": f"127.0.0.1,{_PHONE_ADDRESS}",
            **options,
        }
        self.config_file = folder / "server.yml"
        self.config_file.write_text(json.dumps(config))
        self.argv = [str(program), "serve", "--config", str(self.config_file)]

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(self.argv, env={}, **quiet)
        _wait_for_port(self.port)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def url(self, topic="open", login=""):
        """For Apprise. Without `mode=private`, a slip here could name the public server."""
        return f"ntfy://{login}127.0.0.1:{self.port}/{topic}?mode=private"

    def phone_settings(self, **changes):
        settings = {"server": self.address, "topic": "cards", "replies": "replies"}
        return settings | {"localServer": True} | changes

    def messages(self, topic="cards"):
        return read(self.port, topic)

    def reply(self, text):
        assert request(f"{self.address}/replies", "POST", text)[0] == 200


def request(url, method="GET", body=None, headers=None, source="127.0.0.1"):
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    connection = http.client.HTTPConnection(parts.netloc, timeout=20, source_address=(source, 0))
    try:
        connection.request(method, f"{parts.path}?{parts.query}", body, headers or {})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def read(port, topic):
    """All that the phone would have been sent."""
    login = {"Authorization": f"Bearer {PHONE_TOKEN}"}
    url = f"http://127.0.0.1:{port}/{topic}/json?poll=1"
    status, text = request(url, headers=login, source=_PHONE_ADDRESS)
    assert status == 200, text
    return [json.loads(line) for line in text.splitlines()]


def buttons(message):
    return {action["label"]: action for action in message.get("actions", ())}


def press(message, label):
    """Make the request that the app makes."""
    action = buttons(message)[label]
    assert request(action["url"], action["method"], action["body"], action.get("headers"))[0] == 200


def _wait_for_port(port):
    for _ in range(1500):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise AssertionError("ntfy did not start")


def _allow_everything(port, record):
    _wait_for_port(port)
    heard = 0
    while True:
        for message in read(port, "cards")[heard:]:
            heard += 1
            with record.open("a") as file:
                print(json.dumps(message), file=file)
            if "Allow" in buttons(message):
                press(message, "Allow")
        time.sleep(0.2)


if __name__ == "__main__":
    _allow_everything(int(sys.argv[1]), Path(sys.argv[2]))
