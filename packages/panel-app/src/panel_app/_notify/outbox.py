"""When news goes to one destination: once, after a wait, and a burst together. Pure."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from panel_app._notify.news import News

_SECONDS_TO_GATHER = 1.5
"""How long the first piece of a burst waits for the rest."""
_SECONDS_UNTIL_STALE = 3600
"""News that has been due for so long, as when notifications are first set up, is not sent."""
_SECONDS_TO_REMEMBER = 2 * 86400


@dataclass(slots=True)
class Outbox:
    """What one destination has been told, and when it may next be told more."""

    told: dict[str, float] = field(default_factory=dict)
    """Each piece's key, with its time."""
    quiet_until: float = -math.inf

    def waiting(self, news: Iterable[News], after: float, now: float) -> list[News]:
        """The pieces that are still to be told, now or later."""
        oldest = now - after - _SECONDS_UNTIL_STALE
        return [piece for piece in news if piece.key not in self.told and piece.since > oldest]

    def due(self, news: Iterable[News], after: float, now: float) -> list[News]:
        """What to send now in one message: all of each session that has waited `after` seconds."""
        waiting = self.waiting(news, after, now)
        ripe = [piece for piece in waiting if now - piece.since >= after]
        is_gathered = any(now - piece.since >= after + _SECONDS_TO_GATHER for piece in ripe)
        if now < self.quiet_until or not is_gathered:
            return []
        sessions = {piece.session.id for piece in ripe}
        return [piece for piece in waiting if piece.session.id in sessions]

    def close(self, pieces: Sequence[News], now: float) -> None:
        """Never offer these again."""
        recent = {key: at for key, at in self.told.items() if now - at < _SECONDS_TO_REMEMBER}
        self.told = recent | {piece.key: piece.since for piece in pieces}
