"""Sessions that are over, and may still have news: a run of `claude -p` ends with its turn."""

from collections.abc import Sequence

from hook_core.environment import Environment
from hook_core.ledger import Session, sessions
from hook_core.overview import Follower, Summary

_SECONDS_TO_LOOK_BACK = 600
_SECONDS_TO_KEEP = 2 * 86400


class JustEnded:
    """Keeps the last summary of each session that has left the overview."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._listed: set[str] | None = None
        self._ended: dict[str, Summary] = {}

    def beside(self, listed: Sequence[Summary], now: float) -> list[Summary]:
        """The sessions that have ended, given those that the overview lists now."""
        before = self._recent(now) if self._listed is None else self._listed
        self._listed = {session.id for session in listed}
        for session_id in before - self._listed:
            self._ended[session_id] = Follower(Session.of(self._env, session_id)).read()
        self._ended = {
            session_id: session
            for session_id, session in self._ended.items()
            if session_id not in self._listed and now - session.active_at < _SECONDS_TO_KEEP
        }
        return list(self._ended.values())

    def _recent(self, now: float) -> set[str]:
        """At the first look: those that may have ended while this process was starting."""
        since = now - _SECONDS_TO_LOOK_BACK
        return {session.id for session in sessions(self._env) if session.last_active() > since}
