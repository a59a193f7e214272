"""Lines for the user from the watcher, which has no screen. A later hook shows them."""

import contextlib

from hook_core.display import visible
from hook_core.ledger import Session
from hook_core.masking import mask

_FILE = "monitor.note"


def leave_note(session: Session, text: str) -> None:
    path = session.folder / _FILE
    with contextlib.suppress(OSError):
        path.touch(0o600)
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"gh-monitor: {visible(mask(text))}\n")


def leave_note_once(session: Session, text: str) -> None:
    if session.first_time(f"gh-monitor {text}"):
        leave_note(session, text)


def take_notes(session: Session) -> str:
    """The lines that have not been shown yet."""
    path = session.folder / _FILE
    try:
        text = path.read_text("utf-8")
        path.unlink()
    except OSError:
        return ""
    return text.strip()
