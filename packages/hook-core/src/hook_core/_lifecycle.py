"""Opening, closing and pruning session folders."""

import contextlib
import shutil
import time

from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.hooks import Event
from hook_core.ledger import Session, forget_client, is_open, note_client, sessions
from hook_core.records import write
from hook_core.records.core import SessionRow

_MOST_SESSIONS = 1000
_MOST_BYTES = 256 << 20


def open_session(event: Event) -> None:
    with contextlib.suppress(OSError):
        note_client(event.session, event.env.variables.get("CLAUDE_PID", ""))
    start = SessionRow(
        state="start",
        source=event.cause,
        project=str(event.env.project_dir),
        transcript=event.transcript,
        title=event.session_title,
    )
    write(event.session, start)


def ensure_open(event: Event) -> None:
    """Hooks that are installed into a running session never see its start."""
    if not is_open(event.session):
        open_session(event)


def close_session(event: Event) -> None:
    write(event.session, SessionRow(state="end", reason=event.cause))
    forget_client(event.session)


def prune(env: Environment) -> None:
    """Remove ended sessions that are too old, or that newer ones leave no room for."""
    oldest = time.time() - load_config(env).keep_days * 86400
    used = 0
    for count, session in enumerate(sessions(env)):
        with contextlib.suppress(OSError):
            used += _size(session)
            touched = session.last_active() or session.folder.stat().st_mtime
            crowded = count >= _MOST_SESSIONS or used > _MOST_BYTES
            if (touched < oldest or crowded) and not session.is_live():
                shutil.rmtree(session.folder)


def _size(session: Session) -> int:
    return sum(file.stat().st_size for file in session.folder.iterdir())
