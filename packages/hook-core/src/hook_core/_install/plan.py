"""Which entries a settings file should hold after an install or an uninstall. Pure."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from hook_core._install.entries import Entry, Place
from hook_core._runtime.request import Route
from hook_core.hooks import Package

CORE = "hook-core"

Available = Mapping[str, tuple[str, Package]]
"""This environment's packages by name, each with its reference."""


@dataclass(frozen=True, slots=True)
class _Hook:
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
    here: Place
    available: Available
    project: bool
    works: Callable[[Place], bool]

    def install(self, present: Sequence[Entry], names: Collection[str]) -> list[Entry]:
        """A package that another environment registered moves here, so it never runs twice."""
        hooks = [hook for hook in _split(present) if hook.name not in names]
        hooks += [hook for name in names for hook in self._declared(name, self.here)]
        core = [hook for hook in hooks if hook.name == CORE]
        if CORE not in names and not any(self._is_foreign(hook.place) for hook in core):
            implied = all(hook.implied for hook in core)
            hooks = [hook for hook in hooks if hook.name != CORE]
            hooks += self._declared(CORE, self.here, implied=implied)
        return self._merge(hooks)

    def uninstall(self, present: Sequence[Entry], names: Collection[str]) -> list[Entry]:
        """hook-core stays while any package needs it, in the environment of one that does."""
        hooks = _split(present)
        others = [hook for hook in hooks if hook.name != CORE and hook.name not in names]
        core = [hook for hook in hooks if hook.name == CORE]
        if CORE in names:
            core = [replace(hook, implied=True) for hook in core]
        places = [hook.place for hook in others]
        if all(hook.implied and hook.place not in places for hook in core):
            heir = next(filter(self.works, places), None)
            core = self._declared(CORE, heir, implied=True) if heir else []
        return self._merge(core + others)

    def _is_foreign(self, place: Place) -> bool:
        return place != self.here and self.works(place)

    def _declared(self, name: str, place: Place, *, implied: bool = False) -> list[_Hook]:
        reference, package = self.available[name]
        return [
            _Hook(place, name, reference, h.event, h.background, h.timeout, implied)
            for h in package.handlers
        ]

    def _merge(self, hooks: Sequence[_Hook]) -> list[Entry]:
        """One entry for each environment and event, and one for each background handler."""
        shares: dict[tuple[Place, str, str], list[_Hook]] = {}
        for hook in sorted(hooks, key=lambda hook: (hook.name != CORE, hook.name)):
            key = (hook.place, hook.event, hook.name if hook.background else "")
            shares.setdefault(key, []).append(hook)
        entries = []
        for (place, event, alone), group in shares.items():
            packages = tuple(dict.fromkeys((hook.name, hook.reference) for hook in group))
            route = Route(event, packages, bool(alone), self.project, any(h.implied for h in group))
            entries.append(Entry(place, route, max(hook.timeout or 0 for hook in group) or None))
        return entries


def _split(entries: Sequence[Entry]) -> list[_Hook]:
    return [
        _Hook(
            e.place, name, reference, r.event, r.background, e.timeout, r.implied and name == CORE
        )
        for e in entries
        for r in (e.route,)
        for name, reference in r.packages
    ]
