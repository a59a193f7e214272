"""Going to a session: bringing up the terminal that it runs in.

The terminal is found from the client's live process, when it is asked for. Nothing is stored,
since ids of windows and panes are given out again once they have closed.
"""

from hook_core.environment import Environment
from hook_core.focus._seat import FocusError, seat_of
from hook_core.focus._terminals import bring_up
from hook_core.ledger import Session
from hook_core.overview import mark_seen

__all__ = ["FocusError", "focus_session"]


def focus_session(env: Environment, session_id: str) -> str:
    """Bring up the session's terminal, and mark the session as seen. May take a few seconds.

    Returns a sentence about where it went. Raises `FocusError`, whose text is for the person too.
    """
    session = Session.of(env, session_id)
    pid = session.client_pid()
    if pid is None and session.is_live():
        raise FocusError("Claude Code did not say which process this session runs in.")
    if pid is None:
        raise FocusError(
            f"The session has closed. To go on with it, run `claude --resume {session.id}` in its "
            f"folder. `claudenext seen {session.id[:8]}` takes it off the list."
        )
    went = bring_up(seat_of(pid))
    mark_seen(session)
    return went
