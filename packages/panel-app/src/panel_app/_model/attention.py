"""When to pulse, sound and open. It knows no toolkit."""

import math
from dataclasses import dataclass

from panel_app._model.view import View

FADE_SECONDS = 24
_BEAT_SECONDS = 1.6
_SECONDS_BETWEEN_SOUNDS = 1


@dataclass(slots=True)
class Attention:
    """What the panel has already called the person to, and how long ago."""

    _arrivals: int = 0
    _needing: frozenset[str] = frozenset()
    _started: float = -math.inf
    _sounded: float = -math.inf

    def notice(self, view: View, now: float) -> bool:
        """Whether a card has come since the last look. Any new need restarts the pulse."""
        queue = view.queue
        new_card = queue.arrivals > self._arrivals and bool(queue.entries)
        needing = frozenset(session.id for session in view.sessions if session.needs_you)
        if new_card or needing - self._needing:
            self._started = now
        if queue.paused or not view.headline.count:
            self._started = -math.inf
        self._arrivals = queue.arrivals
        self._needing = needing
        return new_card

    def may_sound(self, now: float) -> bool:
        """Whether to sound now. A burst of cards makes one sound."""
        if now - self._sounded < _SECONDS_BETWEEN_SOUNDS:
            return False
        self._sounded = now
        return True

    def strength(self, now: float) -> float:
        """1 when a need has just come, and 0 once the pulse is over."""
        return max(0.0, 1 - (now - self._started) / FADE_SECONDS)

    def pulse(self, now: float) -> float:
        """How far the icon is dimmed at this instant, from 0 to 1."""
        strength = self.strength(now)
        if not strength:
            return 0.0
        beats = (now - self._started) / _BEAT_SECONDS
        return strength * math.sin(math.pi * beats) ** 2
