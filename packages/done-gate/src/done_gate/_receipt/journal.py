"""A session's facts by type, each with its place. Places give the order; the clock never does."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter
from typing import Any, TypeVar

from done_gate._changes.drift import START, Drift
from done_gate._events import Change, Fact, Probe, Prompt, Shipped
from done_gate._paths import role
from done_gate._receipt.series import Checks
from done_gate._settings import Settings
from hook_core.records.gate import PartRow

__all__ = ["START", "Journal"]

_Fact = TypeVar("_Fact", bound=Fact)


class Journal:
    def __init__(self, settings: Settings, facts: Iterable[Fact] = ()) -> None:
        self.settings = settings
        self.length = 0
        self.turn = START
        """Where the user last spoke."""
        self.turn_before = START
        self.revision = 0
        """Rises with each fact that can alter what is known of the code."""
        self.settled: list[int] = []
        """The places of the probes whose outcomes came late, in the order in which they came."""
        self.drift = Drift()
        self.checks = Checks(settings)
        self._by_type: dict[type, list[tuple[int, Any]]] = {Probe: []}
        self._by_action: dict[str, list[tuple[int, Shipped]]] = {}
        self._probe_slots: dict[str, int] = {}
        self.extend(facts)

    def extend(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            self._add(self.length, fact)
            self.length += 1

    def all(self, kind: type[_Fact], after: int = START) -> list[tuple[int, _Fact]]:
        """The facts of one type that come after a place, oldest first."""
        if after == START:
            return self._by_type.get(kind, [])
        return self.between(kind, after, self.length)

    def between(self, kind: type[_Fact], after: int, until: int) -> list[tuple[int, _Fact]]:
        found = self._by_type.get(kind, [])
        first, last = (bisect_right(found, place, key=itemgetter(0)) for place in (after, until))
        return found[first:last]

    def shipped(self, action: str) -> list[tuple[int, Shipped]]:
        return self._by_action.get(action, [])

    def user_said(self, flag: str, after: int = START) -> bool:
        return any(flag in prompt.said for _, prompt in self.all(Prompt, after))

    def _add(self, place: int, fact: Fact) -> None:
        if isinstance(fact, Change) and not self._counts(fact.path):
            return
        if isinstance(fact, Probe | Change | PartRow):
            self.revision += 1
        if isinstance(fact, Prompt) and fact.human:
            self.turn_before, self.turn = self.turn, place
        if isinstance(fact, Shipped):
            self._by_action.setdefault(fact.action, []).append((place, fact))
        if isinstance(fact, Change):
            self.drift.add(place, fact)
        if isinstance(fact, Probe):
            if self._settles_an_earlier(fact):
                return
            self.checks.add(place, fact)
        self._by_type.setdefault(type(fact), []).append((place, fact))

    def _counts(self, path: str) -> bool:
        return role(self.settings.relative(path)) != "inert" and not self.settings.exempts(path)

    def _settles_an_earlier(self, probe: Probe) -> bool:
        """A late outcome belongs to the code that its run started on, and so takes that place."""
        if not probe.id:
            return False
        probes = self._by_type[Probe]
        slot = self._probe_slots.setdefault(probe.id, len(probes))
        if slot == len(probes):
            return False
        place, earlier = probes[slot]
        probes[slot] = (place, probe)
        self.checks.remove(place, earlier)
        self.checks.add(place, probe)
        self.settled.append(place)
        return True
