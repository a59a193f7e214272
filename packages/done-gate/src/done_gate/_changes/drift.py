"""How the code at an earlier moment differs from the code now."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from done_gate._events import ABSENT, Change

START = -1
"""The place before the first fact."""

_SUREST_FIRST = ("edit", "guess", "tool", "git", "other")
_OWN = ("edit", "guess", "tool")


class Difference(NamedTuple):
    """A file whose meaning is not what it was."""

    path: str
    by: str
    """The author, among those of its changes, that is most surely this session."""
    place: int
    """Where it last changed."""
    created: bool
    removed: bool

    @property
    def is_own(self) -> bool:
        return self.by in _OWN


class FileHistory:
    """One file's changes, and the states that it has been in.

    A change takes one content away and puts another in its place. A file is as it was when all
    that cancels out, so an edit that was undone, in any order and by any means, leaves no trace.
    Its state is therefore the sum of what was put in, less the sum of what was taken away.
    """

    def __init__(self, path: str, *, created: bool) -> None:
        self.path = path
        self.created = created
        """It did not exist when the session began."""
        self.last_cosmetic = START
        """A linter may see such a change, and a test cannot."""
        self.is_in_a_new_state = False
        """It exists, and it is not as it was at any earlier moment."""
        self.places: list[int] = []
        self._state = 0
        self._moments: dict[int, list[int]] = {0: [0]}
        """For each state, after how many changes the file was in it."""
        self._real_places: list[int] = []
        self._real: list[Change] = []

    def add(self, place: int, change: Change) -> None:
        self.places.append(place)
        self._state += hash(change.after) - hash(change.before)
        self._moments.setdefault(self._state, []).append(len(self.places))
        if change.cosmetic:
            self.last_cosmetic = place
        else:
            self._real_places.append(place)
            self._real.append(change)
        exists = bool(self._real) and self._real[-1].after != ABSENT
        self.is_in_a_new_state = exists and len(self._moments[self._state]) == 1

    def since(self, place: int) -> Difference | None:
        """What is left of its changes after a place."""
        as_now = self._moments[self._state]
        then = bisect_right(self.places, place)
        arrival = as_now[bisect_left(as_now, then)]
        if arrival == then:
            return None
        start = bisect_right(self._real_places, place)
        end = bisect_right(self._real_places, self.places[arrival - 1])
        if start == end:
            return None
        by = self._surest_author(range(start, end))
        created, removed = self._real[start].before == ABSENT, self._real[end - 1].after == ABSENT
        return Difference(self.path, by, self._real_places[end - 1], created, removed)

    def last_as_now(self, place: int) -> int:
        """Where it last left its present state, before a place. `START` if it was never in it."""
        as_now = self._moments[self._state]
        earlier = bisect_left(as_now, bisect_right(self.places, place))
        return self.places[as_now[earlier - 1]] if earlier else START

    def _surest_author(self, indices: range) -> str:
        authors: set[str] = set()
        for index in indices:
            authors.add(self._real[index].by)
            if _SUREST_FIRST[0] in authors:
                break
        return min(authors, key=_SUREST_FIRST.index)


class Drift:
    """The history of each file. No question goes through the changes that do not answer it."""

    def __init__(self, changes: Iterable[tuple[int, Change]] = ()) -> None:
        self._files: dict[str, FileHistory] = {}
        """In the order of their last changes."""
        self._since_start: dict[str, Difference] = {}
        self._outdated: set[str] = set()
        """The files that have changed since `_since_start` was last asked for."""
        for place, change in changes:
            self.add(place, change)

    def add(self, place: int, change: Change) -> None:
        path = change.path
        file = self._files.pop(path, None) or FileHistory(path, created=change.before == ABSENT)
        file.add(place, change)
        self._files[path] = file
        self._outdated.add(path)

    def was_created(self, path: str) -> bool:
        return path in self._files and self._files[path].created

    def touched_since(self, place: int) -> Iterator[FileHistory]:
        """The files with any change after a place, the latest first."""
        for file in reversed(self._files.values()):
            if file.places[-1] <= place:
                return
            yield file

    def since(self, place: int) -> list[Difference]:
        """The files that differ from what they were at a place, the latest change first."""
        if place == START:
            found = self._overall()
        else:
            found = filter(None, (file.since(place) for file in self.touched_since(place)))
        return sorted(found, key=attrgetter("place"), reverse=True)

    def _overall(self) -> Iterable[Difference]:
        for path in self._outdated:
            self._since_start.pop(path, None)
            if difference := self._files[path].since(START):
                self._since_start[path] = difference
        self._outdated.clear()
        return self._since_start.values()
