"""How much a changed file bears on the result of a run."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

from done_gate._changes.drift import Difference
from done_gate._events import ABSENT, Change, Probe
from done_gate._paths import is_aside, is_prose, is_test, is_within, language, own_language, role
from done_gate._receipt.journal import Journal
from done_gate._receipt.parts import Parts
from done_gate._receipt.reach import Run

_EMBEDDED = ("c", "rust")
"""Code in these is often built into a program in another language."""


class Bearing(enum.IntEnum):
    NONE = 0
    FAINT = 1
    """The receipt can no longer vouch for the run, but nobody is at fault for citing it."""
    POSSIBLE = 2
    """The run may be stale."""
    SURE = 3
    """The session's own change to source code that the run ran on."""


_BY_AUTHOR = {
    "edit": Bearing.SURE,
    "guess": Bearing.POSSIBLE,
    "git": Bearing.POSSIBLE,
    "tool": Bearing.FAINT,
    "other": Bearing.FAINT,
}


class _Habits(NamedTuple):
    """What tells a throwaway script from the project's code."""

    created: set[str]
    run_by_name: set[str]


class Scales:
    """Weighs differences against the runs of one session."""

    def __init__(self, journal: Journal, parts: Parts) -> None:
        self._settings, self._parts = journal.settings, parts
        self._habits = _habits(journal.all(Change), journal.all(Probe))

    def weigh(self, difference: Difference, run: Run) -> Bearing:
        """The least of what the file's place, its kind and its author allow."""
        by_place = self.by_place(difference.path, run)
        if not by_place:
            return by_place
        return min(by_place, self._by_kind(difference, run), _BY_AUTHOR[difference.by])

    def by_place(self, path: str, run: Run) -> Bearing:
        """As if the file were source code that the session edited."""
        reach, part = run.reach, self._parts.of(path)
        if part.checkout != reach.checkout and not reach.vague:
            return Bearing.NONE
        is_inside = not path or part in reach.parts or reach.holds(path)
        if not reach.speaks(path):
            return Bearing.FAINT if is_inside and language(path) in _EMBEDDED else Bearing.NONE
        if is_inside:
            return Bearing.SURE
        # A part may use the code of the part around it.
        is_around = any(is_within(own.folder, part.folder) for own in reach.parts)
        return Bearing.FAINT if is_around else Bearing.NONE

    def reaches(self, path: str, run: Run) -> bool:
        """Whether a run is one of the file's part, in its language or in one that builds it in."""
        bearing = self.by_place(path, run)
        return bearing == Bearing.SURE or (bool(bearing) and not run.reach.speaks(path))

    def is_throwaway(self, path: str) -> bool:
        """Whether the session made the file and ran it by itself, to try something out."""
        is_new = path in self._habits.created
        return is_new and path.rpartition("/")[2] in self._habits.run_by_name

    def _by_kind(self, difference: Difference, run: Run) -> Bearing:
        path, check = self._settings.relative(difference.path), run.probe.check
        kind = role(path)
        if kind == "tooling" or (check == "build" and is_test(path)):
            return Bearing.NONE
        if difference.removed and difference.path in self._habits.created:
            return self._of_a_removed_file(difference.path, run)
        is_glue = not own_language(path) and run.probe.language not in ("", language(path))
        if kind == "data" and (difference.created or is_prose(path)) and not is_test(path):
            return Bearing.FAINT  # It is likelier to be a report or a note than an input.
        if kind == "data" or (path and is_glue) or is_aside(path):
            return Bearing.POSSIBLE if check == "test" else Bearing.FAINT
        if difference.created and self.is_throwaway(difference.path):
            return Bearing.POSSIBLE
        return Bearing.SURE

    def _of_a_removed_file(self, path: str, run: Run) -> Bearing:
        """Clearing away one's own scratch file keeps a pass good, and may well mend a failure."""
        nothing_needs_it = self.is_throwaway(path) or is_test(self._settings.relative(path))
        if nothing_needs_it and run.probe.outcome != "fail":
            return Bearing.NONE
        return Bearing.FAINT


def _habits(changes: Sequence[tuple[int, Change]], probes: Sequence[tuple[int, Probe]]) -> _Habits:
    first = {change.path: change for _, change in reversed(changes)}
    created = {path for path, change in first.items() if change.before == ABSENT}
    programs = {probe.command for _, probe in probes if probe.check == "run"} if created else ()
    words = {word.rpartition("/")[2] for command in programs for word in command.split()}
    return _Habits(created, words)
