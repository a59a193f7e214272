"""Which runs are of the present code."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from done_gate._changes.drift import Drift, FileHistory
from done_gate._receipt.bearing import Scales
from done_gate._receipt.reach import Run
from done_gate._receipt.series import Series


class _Outdated(NamedTuple):
    """A series whose runs all stay stale for as long as one file does not go back."""

    ends: Series
    file: FileHistory
    runs: Sequence[Run]


class Presence:
    """It holds for as long as its scales do."""

    def __init__(self, drift: Drift, scales: Scales) -> None:
        self._drift, self._scales = drift, scales
        self._outdated: dict[int, _Outdated] = {}
        """By the place of the series' first run."""

    def as_of_now(self, run: Run) -> Run:
        is_stale = run.probe.baseline or self._changed_under(run) or self._was_tidied(run)
        return run._replace(present=not is_stale)

    def telling(self, series: Series) -> Sequence[Run]:
        """Its first run, its last, and its last on the present code. The others add nothing."""
        ends, start = [series[0], series[-1]], series[0][0]
        known = self._outdated.get(start)
        if known and known.file.is_in_a_new_state and known.ends == ends:
            return known.runs
        runs = {place: self._scales.run_of(place, probe) for place, probe in ends}
        *earlier, last = runs.values()
        file = self._changed_under(last)
        if file and file.is_in_a_new_state:
            self._outdated[start] = _Outdated(ends, file, (*earlier, last))
        elif present := self._last_present(series, last):
            runs.update((run.place, self.as_of_now(run)) for run in earlier)
            runs[present.place] = present
        return tuple(runs.values())

    def _last_present(self, series: Series, run: Run) -> Run | None:
        """A file that makes a run stale does so for all before it, back to when it was as now."""
        while file := self._changed_under(run):
            earlier = bisect_left(series, file.last_as_now(run.place), key=itemgetter(0))
            if not earlier:
                return None
            run = self._scales.run_of(*series[earlier - 1])
        return None if run.probe.baseline or self._was_tidied(run) else run._replace(present=True)

    def _changed_under(self, run: Run) -> FileHistory | None:
        """Any file that differs from when it ran, and bears on it."""
        for file in self._drift.touched_since(run.place):
            difference = file.since(run.place)
            if difference and self._scales.weigh(difference, run):
                return file
        return None

    def _was_tidied(self, run: Run) -> bool:
        """A comment or a formatter may be just what the linter wanted."""
        if run.probe.outcome != "fail" or run.probe.check == "test":
            return False
        files = self._drift.touched_since(run.place)
        tidied = (file.path for file in files if file.last_cosmetic > run.place)
        return any(self._scales.by_place(path, run) for path in tidied)
