"""A notification."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Message:
    """A title and a body, with no secret that we know of, and no control character."""

    title: str
    body: str
    session_id: str = ""
    """Empty when it is about several."""

    def for_terminal(self) -> str:
        """As OSC 9, which most terminals know. Some take a leading digit for a command."""
        text = " · ".join((self.title, *self.body.splitlines()))
        return f"\x1b]9;Claude Code: {text}\a"
