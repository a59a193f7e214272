"""When to pulse, sound and open. It knows no toolkit."""

import math
from dataclasses import dataclass

from panel_app._model.queue import View

FADE_SECONDS = 24
_BEAT_SECONDS = 1.6
_SECONDS_BETWEEN_SOUNDS = 1


@dataclass(slots=True)
class Attention:
    _arrivals: int = 0
    _in_terminal: frozenset[str] = frozenset()
    _started: float = -math.inf
    _sounded: float = -math.inf

    def notice(self, view: View, in_terminal: frozenset[str], now: float) -> bool:
        """Whether a card has come since the last look. A new request restarts the fade."""
        new_card = view.arrivals > self._arrivals and bool(view.entries)
        if new_card or in_terminal - self._in_terminal:
            self._started = now
        if view.paused or not (view.entries or in_terminal):
            self._started = -math.inf
        self._arrivals, self._in_terminal = view.arrivals, in_terminal
        return new_card

    def may_sound(self, now: float) -> bool:
        """A burst of cards makes one sound."""
        if quiet := now - self._sounded >= _SECONDS_BETWEEN_SOUNDS:
            self._sounded = now
        return quiet

    def strength(self, now: float) -> float:
        """1 when a request has just come, and 0 once the pulse is over."""
        return max(0.0, 1 - (now - self._started) / FADE_SECONDS)

    def pulse(self, now: float) -> float:
        """How far the icon is dimmed at this instant, from 0 to 1."""
        if not (strength := self.strength(now)):
            return 0.0
        return strength * math.sin(math.pi * (now - self._started) / _BEAT_SECONDS) ** 2
