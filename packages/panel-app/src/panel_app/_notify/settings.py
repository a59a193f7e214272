"""The `notify` section of the user's config.json, and the folder of what notifications store."""

import hashlib
import re
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from hook_core.environment import Environment
from hook_core.settings import FLAG, TEXTS, Layer, Section, ValueType

NEEDS = ("permission", "error", "failure", "answer", "refusal")
DEFAULT_KINDS = (*NEEDS, "finished", "pull")
KINDS = (*DEFAULT_KINDS, "offer")

_SERVER = re.compile(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?/?", re.ASCII)
"""`https://ntfy.example.org` or `http://10.0.0.2:8080`. ntfy cannot be served under a path."""
_TOPIC = re.compile(r"[\w-]{1,64}", re.ASCII)  # ntfy's own rule.
_TOKEN = re.compile(r"\w+", re.ASCII)  # tk_3gd7d2yftt4b8ixyfe9mnmro88o76
_LONGEST_WAIT = 86400


def _matching(pattern: re.Pattern[str], wanted: str) -> ValueType:
    def read(value: Any) -> str | None:
        fits = isinstance(value, str) and pattern.fullmatch(value)
        return value.rstrip("/") if fits else None

    return ValueType(wanted, read)


_TOPIC_NAME = _matching(_TOPIC, "at most 64 letters, digits, - and _")


@dataclass(frozen=True, slots=True)
class PhoneSettings:
    """The ntfy server through which a phone answers cards."""

    server: Annotated[str, _matching(_SERVER, "an address like https://ntfy.example.org")] = ""
    topic: Annotated[str, _TOPIC_NAME] = ""
    """Carries the cards. Only the phone may be able to read it."""
    replies: Annotated[str, _TOPIC_NAME] = ""
    """Carries the answers, and may be open to all."""
    token: Annotated[str, _matching(_TOKEN, "an ntfy access token, which starts with tk_")] = ""
    """For a server that lets nobody publish without one."""
    local_server: Annotated[bool, FLAG] = False
    """The person vouches that a server on this machine runs under another account."""

    @property
    def fingerprint(self) -> str:
        return digest(repr(astuple(self)))

    def is_on_server(self, url: str) -> bool:
        """Whether an Apprise URL leads to this ntfy server."""
        try:
            given, server = urlsplit(url), urlsplit(self.server)
            same_host = (given.hostname, given.port) == (server.hostname, server.port)
        except ValueError:
            return False
        return given.scheme in ("ntfy", "ntfys") and same_host

    def is_on_topic(self, url: str) -> bool:
        return self.is_on_server(url) and self.topic in urlsplit(url).path.split("/")


PHONE_SECTION = Section("notify.phone", PhoneSettings)


def _phone(value: Any) -> PhoneSettings | None:
    loaded = PHONE_SECTION.decode(value)
    phone = loaded.values
    is_whole = phone.server and phone.topic and phone.replies
    return phone if is_whole and phone.topic != phone.replies and not loaded.problems else None


def _kinds(value: Any) -> tuple[str, ...] | None:
    names = value if isinstance(value, list) else [value]
    return tuple(names) if all(name in KINDS for name in names) else None


def _seconds(value: Any) -> float | None:
    return value if type(value) in (int, float) and 0 <= value <= _LONGEST_WAIT else None


_PHONE = ValueType('an object with a "server", a "topic" and another topic for "replies"', _phone)
_KINDS = ValueType(f"a list of some of {', '.join(KINDS)}", _kinds)
_SECONDS = ValueType(f"a number from 0 to {_LONGEST_WAIT}", _seconds)


@dataclass(frozen=True, slots=True)
class Settings:
    """What is told, to whom, and how soon."""

    desk: Annotated[bool, FLAG] = True
    urls: Annotated[tuple[str, ...], TEXTS] = ()
    """Apprise's URLs. They hold secrets, so they are never shown or stored."""
    after_seconds: Annotated[float, _SECONDS] = 60
    long_turn_seconds: Annotated[float, _SECONDS] = 60
    on: Annotated[tuple[str, ...], _KINDS] = DEFAULT_KINDS
    details: Annotated[bool, FLAG] = False
    phone: Annotated[PhoneSettings | None, _PHONE] = None


SECTION = Section("notify", Settings, layer=Layer.USER)


def load_settings(env: Environment) -> Settings:
    return SECTION.load(env).values


def notify_dir(env: Environment) -> Path:
    return env.state_dir / "notify"


def digest(text: str) -> str:
    """A name to store in place of a text that must not be stored."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
