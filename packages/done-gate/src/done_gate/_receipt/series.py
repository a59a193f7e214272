"""A session's checks, with the runs that are alike kept together."""

import dataclasses
from bisect import bisect_left, insort
from collections.abc import Iterable
from operator import attrgetter, itemgetter

from done_gate._events import Probe
from done_gate._settings import Settings

Series = list[tuple[int, Probe]]
"""The runs of one check with one outcome, oldest first, each with its place."""

_OF_THE_OCCASION = frozenset("at when agent call id detail passed failed skipped failures".split())
_likeness = attrgetter(
    *(field.name for field in dataclasses.fields(Probe) if field.name not in _OF_THE_OCCASION)
)
_place = itemgetter(0)


class Checks:
    def __init__(self, settings: Settings) -> None:
        self.run_by_name: set[str] = set()
        """The names of the files that were run as programs, or given to one."""
        self._settings = settings
        self._series: dict[object, Series] = {}

    @property
    def series(self) -> Iterable[Series]:
        return self._series.values()

    def add(self, place: int, probe: Probe) -> None:
        if probe.check == "run":
            self.run_by_name.update(word.rpartition("/")[2] for word in probe.command.split())
        if self.counts(probe):
            insort(self._series.setdefault(_likeness(probe), []), (place, probe), key=_place)

    def remove(self, place: int, probe: Probe) -> None:
        if not self.counts(probe):
            return
        series = self._series[_likeness(probe)]
        del series[bisect_left(series, place, key=_place)]
        if not series:
            del self._series[_likeness(probe)]

    def counts(self, probe: Probe) -> bool:
        """Running any program is no check, unless it compiles the code or the user says so."""
        if probe.check != "run" or probe.exact:
            return True
        if probe.also:
            return probe.outcome == "pass"
        return any(probe.command.startswith(command) for _, command in self._settings.probes)
