"""Text that reaches the agent in the user's name. Much of it is the client's own."""

import re
from typing import Literal, NamedTuple

Speaker = Literal["person", "shell", "task", "teammate", "interrupt", "summary", "client"]
"""`shell` is a command that the person ran with `!`. `task` tells that background work has ended.
`summary` stands for the conversation before a compaction. `client` is any other text of its own."""

_OPENINGS: tuple[tuple[Speaker, tuple[str, ...]], ...] = (
    ("task", ("<task-notification",)),
    ("teammate", ("<teammate-message",)),
    ("shell", ("<bash-input",)),
    ("interrupt", ("[Request interrupted",)),
    ("client", ("<local-command", "<bash-std", "<system-reminder", "<ide_", "Stop hook feedback:")),
)
_CONTEXT = r"(?s)(?:\s*<(ide_\w+|system-reminder)>.*?</\1>)+"
"""As in `<ide_opened_file>The user opened cart.py</ide_opened_file>`."""
_NOTICE_FIELD = re.compile(r"<(task-id|output-file|summary)>([^<]*)</")
_CLOSING_STATUS = re.compile(r"exit code (\d{1,3})\)?$")
"""As in `Background command "make" completed (exit code 0)`."""


class EndedTask(NamedTuple):
    """Claude Code's word that a background command or agent has ended."""

    task: str
    file: str
    """Its output."""
    status: int | None


def speaker_of(text: str) -> Speaker:
    opening = text.lstrip()
    return next((speaker for speaker, marks in _OPENINGS if opening.startswith(marks)), "person")


def without_context(prompt: str) -> str:
    """What follows the blocks that an editor or the client puts first, if anything does."""
    context = re.match(_CONTEXT, prompt) if prompt.lstrip().startswith("<") else None
    rest = prompt[context.end() :] if context else ""
    return rest if rest.strip() else prompt


def ended_tasks(text: str) -> list[EndedTask]:
    found = []
    for notice in text.split("<task-notification>")[1:]:
        fields = dict(reversed(_NOTICE_FIELD.findall(notice)))
        closing = _CLOSING_STATUS.search(fields.get("summary", ""))
        status = int(closing[1]) if closing else None
        found.append(EndedTask(fields.get("task-id", ""), fields.get("output-file", ""), status))
    return found
