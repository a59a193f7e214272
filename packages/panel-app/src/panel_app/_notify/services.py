"""Sending one message to one of the user's URLs, through Apprise."""

import logging
import re

import apprise
from apprise.conversion import text_to_markdown

from panel_app._model.message import Message

_SECONDS_TO_SEND = 20
_TEXT = apprise.NotifyFormat.TEXT
_DRAW_MARKDOWN = ("Discord", "Mattermost", "Zulip")
"""Apprise escapes text for each service that it knows to draw markup. These draw it unasked."""
_MENTION = re.compile(r"@(?=\w)|<(?=[!@#])")  # @everyone, <!channel>, <@U024BE7LH>
_ZERO_WIDTH_SPACE = "\u200b"
_STATUS = re.compile(r"error=([1-5]\d\d)")  # error=429, and ntfy's error=42901
_WEB_ADDRESS = "write ntfys:// in place of https:// for ntfy, or jsons:// for a webhook"
_STATUS_WORDS = {
    "401": "it refused the login",
    "403": "it refused the login or the topic",
    "404": "it does not know that address",
    "429": "it is limiting the rate",
}

logging.getLogger("apprise").propagate = False  # Its warnings quote parts of the URL.


class SendError(Exception):
    """A message was not delivered. The cause is in our own words, and has nothing of the URL."""


class Service:
    """One URL."""

    def __init__(self, url: str) -> None:
        # Else each message names an icon, which the phone would fetch from Apprise's site.
        asset = apprise.AppriseAsset(
            app_id="ClaudeNext", app_desc="ClaudeNext", image_url_mask="", image_url_logo=""
        )
        try:
            self._plugin = apprise.Apprise.instantiate(url, asset=asset)
        except Exception:  # Its message would quote the URL.
            self._plugin = None
        self.name = str(self._plugin.service_name) if self._plugin is not None else ""
        self._is_a_web_address = url.lower().startswith(("http://", "https://"))

    def send(self, message: Message) -> None:
        """Raises `SendError`."""
        if self._plugin is None and self._is_a_web_address:
            raise SendError(_WEB_ADDRESS)
        if self._plugin is None:
            raise SendError("Apprise cannot read this URL")
        sender = apprise.Apprise()
        sender.add(self._plugin)
        title, body = self._literal(message.title), self._literal(message.body)
        try:
            result = sender.notify(
                body, title, body_format=_TEXT, timeout=_SECONDS_TO_SEND, log_level=logging.WARNING
            )
        except Exception as error:
            raise SendError(f"{self.name}: Apprise failed with {type(error).__name__}") from None
        if not result:
            warnings = " ".join(entry.message for entry in result.logs())
            raise SendError(f"{self.name}: {_cause(warnings)}")

    def _literal(self, text: str) -> str:
        """`text` such that the service shows it as it is, and calls nobody."""
        text = _MENTION.sub(rf"\g<0>{_ZERO_WIDTH_SPACE}", text)
        is_sent_as_text = self._plugin is not None and self._plugin.resolve_format(_TEXT) == _TEXT
        if self.name in _DRAW_MARKDOWN and is_sent_as_text:
            return str(text_to_markdown(text))  # type: ignore[no-untyped-call]
        return text


def _cause(warnings: str) -> str:
    if status := _STATUS.search(warnings):
        return f"{_STATUS_WORDS.get(status[1], 'it refused the message')} (HTTP {status[1]})"
    if re.search("connection|timed? ?out", warnings, re.IGNORECASE):
        return "it could not be reached, or did not answer in time"
    return "it did not take the message"
