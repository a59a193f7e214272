"""What we ask of an ntfy server: to publish, to stream replies, and to refuse a read."""

import contextlib
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import orjson
import requests

from panel_app._notify.settings import PhoneSettings

_SECONDS_TO_ANSWER = 5
_SECONDS_OF_SILENCE = 60
"""The server sends a keepalive every 45 seconds, so a stream that is silent for longer is dead."""
_REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_LOUD = 4
_SILENT = 2


class NtfyError(Exception):
    """A request failed. The message has no token and no part of any response."""


@dataclass(frozen=True, slots=True)
class Button:
    """A button that posts its token to the topic for replies."""

    label: str
    token: str = field(repr=False)


class Ntfy:
    def __init__(self, phone: PhoneSettings) -> None:
        self.phone = phone
        self.login = {"Authorization": f"Bearer {phone.token}"} if phone.token else {}

    def publish(self, name: str, title: str, text: str, buttons: Sequence[Button] = ()) -> None:
        """Show a notification, in place of any that has this name. Only a question makes a sound.

        The response repeats the buttons, tokens included, so its body is never read.
        """
        message = {
            "topic": self.phone.topic,
            "sequence_id": name,
            "title": title,
            "message": text,
            "priority": _LOUD if buttons else _SILENT,
            "actions": [self._action(button) for button in buttons],
        }
        with self._request("POST", "", self.login, data=orjson.dumps(message)) as response:
            _expect_success(response, "a notification")

    def try_replies(self) -> None:
        """Do what a button does, and what the panel does to hear it. Raises `NtfyError`."""
        with self._request("POST", self.phone.replies, self.login, data="test") as response:
            _expect_success(response, "a message to the topic for replies")
        with contextlib.closing(self.replies()) as replies:
            next(replies, "")  # The server greets a stream that it has opened.

    def replies(self) -> Generator[str, None, None]:
        """Each reply that the server still has, and then new ones. A keepalive is an empty one.

        Reading them all again after a break loses none, and a token works only once.
        """
        path = f"{self.phone.replies}/json?since=all"
        with self._request("GET", path, self.login, patience=_SECONDS_OF_SILENCE) as response:
            _expect_success(response, "a read of the topic for replies")
            for line in response.iter_lines(chunk_size=1):  # A larger one waits to be filled.
                yield _text_of(line)

    def lets_read(self, login: Mapping[str, str]) -> bool:
        """Whether these headers open the cards' topic. Raises `NtfyError` if that stays unknown."""
        with self._request("GET", f"{self.phone.topic}/json?poll=1&since=1s", login) as response:
            if response.status_code in _REFUSALS:
                return False
            _expect_success(response, "the check of the topic")
            return True

    def _action(self, button: Button) -> dict[str, object]:
        return {
            "action": "http",
            "label": button.label,
            "url": f"{self.phone.server}/{self.phone.replies}",
            "method": "POST",
            "headers": self.login,
            "body": button.token,
        }

    @contextlib.contextmanager
    def _request(
        self,
        method: str,
        path: str,
        login: Mapping[str, str],
        patience: float = _SECONDS_TO_ANSWER,
        **options: Any,
    ) -> Iterator[requests.Response]:
        """No proxy and no redirect: the tokens go to the server that was approved, and no other."""
        try:
            with requests.Session() as session:
                session.trust_env = False
                with session.request(
                    method,
                    f"{self.phone.server}/{path}",
                    headers=login,
                    timeout=(_SECONDS_TO_ANSWER, patience),
                    allow_redirects=False,
                    stream=True,
                    **options,
                ) as response:
                    yield response
        except requests.exceptions.SSLError:
            raise NtfyError("the server's certificate was not accepted") from None
        except requests.RequestException:
            raise NtfyError("the server could not be reached") from None


def _expect_success(response: requests.Response, what: str) -> None:
    if response.status_code != HTTPStatus.OK:
        raise NtfyError(f"the server refused {what} (HTTP {response.status_code})")


def _text_of(line: bytes) -> str:
    with contextlib.suppress(orjson.JSONDecodeError):
        match orjson.loads(line):
            case {"event": "message", "message": str(text)}:
                return text
    return ""
