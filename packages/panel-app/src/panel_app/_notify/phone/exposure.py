"""Whether a program on this machine could get at the token behind an Allow button."""

import base64
import contextlib
import ctypes
import socket
import sys
from collections.abc import Iterator, Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from requests.utils import get_netrc_auth

from panel_app._notify.phone.ntfy import Ntfy

ON_THIS_MACHINE = "the server runs on this machine, where its files may be readable"
_PR_SET_DUMPABLE = 4


def exposure(ntfy: Ntfy, urls: Sequence[str]) -> str:
    """Why Allow is not safe with this server; empty when it is. Raises `NtfyError`.

    `urls` are the user's other destinations, whose logins are on this machine too.
    """
    if ntfy.lets_read({}):
        return "anyone can read the topic"
    for login in dict.fromkeys(_logins(ntfy, urls)):
        if ntfy.lets_read({"Authorization": login}):
            return "a login on this machine can read the topic"
    if not ntfy.phone.local_server and is_this_machine(ntfy.phone.server):
        return ON_THIS_MACHINE
    return ""


def deny_alone(unsafety: str) -> str:
    """What an `exposure` means for the person."""
    return f"cards get Deny alone, because {unsafety}"


def hide_memory() -> bool:
    """On Linux, close this process's memory to the user's other processes. False on failure."""
    if sys.platform != "linux":
        return True
    return bool(ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, *[ctypes.c_ulong(0)] * 4) == 0)


def is_this_machine(server: str) -> bool:
    """Only one of its own addresses lets a machine bind a socket."""
    try:
        found = socket.getaddrinfo(urlsplit(server).hostname, 0, type=socket.SOCK_STREAM)
    except OSError:
        return False
    for family, _, _, _, address in found:
        with contextlib.suppress(OSError), socket.socket(family) as probe:
            probe.bind(address)
            return True
    return False


def _logins(ntfy: Ntfy, urls: Sequence[str]) -> Iterator[str]:
    """The Authorization headers for this server that config.json and `~/.netrc` would give."""
    yield from ntfy.login.values()
    if in_netrc := get_netrc_auth(ntfy.phone.server):
        yield _basic(*in_netrc)
    for url in filter(ntfy.phone.is_on_server, urls):
        parts = urlsplit(url)
        query = dict(parse_qsl(parts.query))
        user = query.get("user") or unquote(parts.username or "")
        password = query.get("pass") or query.get("password") or unquote(parts.password or "")
        if user and password:
            yield _basic(user, password)
        # ntfy takes a token as the password of an empty name.
        for secret in (query.get("token", ""), user, password):
            if secret.startswith("tk_"):
                yield _basic("", secret)


def _basic(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()
