"""Opening, closing and pruning session folders."""

import contextlib
import shutil
import time

from hook_core.config import load_config
from hook_core.environment import Environment
from hook_core.files import make_private_dir
from hook_core.hooks import Event
from hook_core.ledger import Session, sessions

_MOST_SESSIONS = 1000
_MOST_BYTES = 256 << 20


def open_session(event: Event) -> None:
    pid = event.env.variables.get("CLAUDE_PID", "")
    with contextlib.suppress(OSError):
        make_private_dir(event.session.folder)
        event.session._client.touch(0o600)
        event.session._client.write_text(pid)
    event.session.append(
        "session",
        state="start",
        source=event.text("source") or None,
        project=event.env.project_dir,
        transcript=event.text("transcript_path"),
    )


def ensure_open(event: Event) -> None:
    """Hooks that are installed into a running session never see its start."""
    if not event.session._client.exists():
        open_session(event)


def close_session(event: Event) -> None:
    event.session.append("session", state="end", reason=event.text("reason"))
    with contextlib.suppress(OSError):
        event.session._client.unlink()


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
