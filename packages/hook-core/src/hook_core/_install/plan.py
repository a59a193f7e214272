"""Which entries a settings file should hold after an install, an uninstall or mending. Pure."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from hook_core._install.client import TESTED
from hook_core._runtime.entries import Entry, Place
from hook_core._runtime.request import CORE, Route
from hook_core.hooks import Package

Available = Mapping[str, tuple[str, Package]]
"""This environment's packages by name, each with its reference."""


@dataclass(frozen=True, slots=True)
class _Share:
    """One package's share of an entry."""

    place: Place
    name: str
    reference: str
    event: str
    background: bool
    timeout: int | None
    implied: bool


@dataclass(frozen=True, slots=True)
class Planner:
    """Plans for one settings file, as seen from the environment `here`."""

    here: Place
    available: Available
    project: bool
    works: Callable[[Place], bool]
    client_knows: Callable[[str], bool] = TESTED.knows
    """Whether an event may be written. Entries for any other are removed."""

    def install(self, present: Sequence[Entry], names: Collection[str]) -> list[Entry]:
        """A package that another environment registered moves here, so it never runs twice."""
        shares = [share for share in self._mended(present) if share.name not in names]
        shares += [share for name in names for share in self._declared(name, self.here)]
        core = [share for share in shares if share.name == CORE]
        if CORE not in names and not any(self._is_foreign(share.place) for share in core):
            implied = all(share.implied for share in core)
            shares = [share for share in shares if share.name != CORE]
            shares += self._declared(CORE, self.here, implied=implied)
        return self._merge(shares)

    def uninstall(self, present: Sequence[Entry], names: Collection[str]) -> list[Entry]:
        """hook-core stays while any package needs it, in the environment of one that does."""
        shares = _split(present)
        others = [share for share in shares if share.name != CORE and share.name not in names]
        core = [share for share in shares if share.name == CORE]
        if CORE in names:
            core = [replace(share, implied=True) for share in core]
        places = [share.place for share in others]
        if all(share.implied and share.place not in places for share in core):
            heir = next(filter(self.works, places), None)
            core = self._declared(CORE, heir, implied=True) if heir else []
        return self._merge(core + others)

    def mend(self, present: Sequence[Entry]) -> list[Entry]:
        """The same packages in the same places, with the entries that they now need."""
        return self._merge(self._mended(present))

    def _mended(self, present: Sequence[Entry]) -> list[_Share]:
        shares = _split(present)
        own = {share.name: share.implied for share in shares if self._is_own(share)}
        kept = [share for share in shares if not self._is_own(share)]
        for name, implied in own.items():
            kept += self._declared(name, self.here, implied=implied)
        return kept

    def _is_own(self, share: _Share) -> bool:
        """Whether it runs a package of this environment, whose handlers we can therefore list."""
        reference, _ = self.available.get(share.name, (None, None))
        return share.place == self.here and share.reference == reference

    def _is_foreign(self, place: Place) -> bool:
        return place != self.here and self.works(place)

    def _declared(self, name: str, place: Place, *, implied: bool = False) -> list[_Share]:
        reference, package = self.available[name]
        return [
            _Share(place, name, reference, h.event, h.background, h.timeout, implied)
            for h in package.handlers
        ]

    def _merge(self, shares: Sequence[_Share]) -> list[Entry]:
        """One entry for each environment and event, and one for each package in the background."""
        groups: dict[tuple[Place, str, str], list[_Share]] = {}
        for share in sorted(shares, key=lambda share: (share.name != CORE, share.name)):
            if self.client_knows(share.event):
                apart = share.name if share.background else ""
                groups.setdefault((share.place, share.event, apart), []).append(share)
        return [self._entry(group) for group in groups.values()]

    def _entry(self, group: Sequence[_Share]) -> Entry:
        first = group[0]
        route = Route(
            first.event,
            tuple(dict.fromkeys((share.name, share.reference) for share in group)),
            background=first.background,
            project=self.project,
            implied=any(share.implied for share in group),
        )
        timeouts = [share.timeout for share in group if share.timeout]
        return Entry(first.place, route, max(timeouts, default=None))


def _split(entries: Sequence[Entry]) -> list[_Share]:
    shares = []
    for entry in entries:
        place, route, timeout = entry.place, entry.route, entry.timeout
        for name, reference in route.packages:
            implied = route.implied and name == CORE
            shares.append(
                _Share(place, name, reference, route.event, route.background, timeout, implied)
            )
    return shares
