"""What a session's facts say about the code as it is now."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from done_gate._events import ABSENT, Change, Denied, Fact, Judged, Probe, Prompt, Unseen
from done_gate._paths import is_aside, is_test, is_within, language, role
from done_gate._settings import Settings

_F = TypeVar("_F", bound=Fact)

Placed = tuple[int, Probe]


def net_changes(changes: Iterable[Change]) -> list[Change]:
    """What is left once the changes that undo each other are taken out."""
    pending: dict[str, list[Change]] = {}
    for change in changes:
        if change.before == change.after:
            continue
        if not (open_ := pending.setdefault(change.path, [])):
            open_.append(change)
            continue
        undone = next((i for i, c in enumerate(open_) if c.before == change.after), None)
        if undone is not None and change.whole and open_[undone].whole:
            del open_[undone:]
        elif earlier := next((c for c in reversed(open_) if c.after == change.before), None):
            open_.remove(earlier)
            if earlier.before != change.after:
                by = "edit" if "edit" in (earlier.by, change.by) else change.by
                open_.append(change._replace(before=earlier.before, by=by))
        else:
            open_.append(change)
    return [change for open_ in pending.values() for change in open_]


class Evidence:
    def __init__(self, facts: Sequence[Fact], settings: Settings) -> None:
        self.settings = settings
        self.probes: list[Placed] = []
        self.turn = self._turn_before = -1
        """Where the user last spoke."""
        self._taken: list[Fact] = []
        self._by_type: dict[type, list[tuple[int, Fact]]] = {}
        self._place_of: dict[str, int] = {}
        self._changes: list[tuple[int, Change]] = []
        """Not those to exempt paths, nor to scratch files that were made and removed again."""
        self._first_of: dict[str, Change] = {}
        self._last_of: dict[str, int] = {}
        self._scratch: set[str] = set()
        self._stale: dict[tuple[int, str], tuple[list[Change], list[Change]]] = {}
        self._net: dict[int, list[Change]] = {}
        self._take(facts)

    def caught_up(self, facts: Sequence[Fact], settings: Settings) -> "Evidence":
        """As `Evidence(facts, settings)`, but facts that were only added to are not read again."""
        taken = self._taken
        same = len(facts) >= len(taken) and (not taken or facts[len(taken) - 1] is taken[-1])
        if not same or settings is not self.settings:
            return Evidence(facts, settings)
        self._take(facts[len(taken) :])
        return self

    def _take(self, facts: Sequence[Fact]) -> None:
        self._stale, self._net, scratch = {}, {}, set(self._scratch)
        for index, fact in enumerate(facts, len(self._taken)):
            self._by_type.setdefault(type(fact), []).append((index, fact))
            if isinstance(fact, Probe):
                self._take_probe(index, fact)
            elif isinstance(fact, Prompt) and fact.human:
                self._turn_before, self.turn = self.turn, index
            elif isinstance(fact, Change) and not self.settings.exempts(fact.path):
                self._take_change(index, fact)
        self._taken += facts
        if scratch or self._scratch:
            counted = self._last_of.keys() - self._scratch
            self._changes = [pair for pair in self.all(Change) if pair[1].path in counted]

    def _take_probe(self, index: int, probe: Probe) -> None:
        if (place := self._place_of.get(probe.id)) is not None:
            self.probes[place] = (self.probes[place][0], probe)
            return
        if probe.id:
            self._place_of[probe.id] = len(self.probes)
        self.probes.append((index, probe))

    def _take_change(self, index: int, change: Change) -> None:
        self._changes.append((index, change))
        self._last_of[change.path] = index
        if self._first_of.setdefault(change.path, change).before == change.after == ABSENT:
            self._scratch.add(change.path)
        else:
            self._scratch.discard(change.path)

    def all(self, kind: type[_F], after: int = -1) -> list[tuple[int, _F]]:
        found: list[tuple[int, _F]] = self._by_type.get(kind, [])  # type: ignore[assignment]
        return found[bisect_right(found, after, key=_index) :] if after >= 0 else found

    def changes_since(self, index: int) -> list[Change]:
        first = bisect_right(self._changes, index, key=_index)
        if first not in self._net:
            self._net[first] = net_changes(change for _, change in self._changes[first:])
        return self._net[first]

    def last_change(self) -> int:
        """Where the latest edit of code is."""
        edits = (
            i for i, c in reversed(self._changes) if c.by == "edit" and role(c.path) == "source"
        )
        return next(edits, -1)

    def staleness(self, placed: Placed, kind: str) -> tuple[list[Change], list[Change]]:
        """The changes since a probe that surely bear on it, and those that only might."""
        if (key := (placed[0], kind)) not in self._stale:
            weighed = [
                (self._bearing(c, placed[1], kind), c) for c in self.changes_since(placed[0])
            ]
            self._stale[key] = (
                [change for bearing, change in weighed if bearing == "sure"],
                [change for bearing, change in weighed if bearing == "possible"],
            )
        return self._stale[key]

    def fresh(self, probes: list[Placed], kind: str) -> list[Placed]:
        """Those that ran on the present code. An undoing is looked for two turns back."""
        found, stale = [], set()
        for placed in reversed(probes):
            suite = (placed[1].language, placed[1].folder)
            if suite not in stale and not self.staleness(placed, kind)[0]:
                found.append(placed)
            elif placed[0] < self._turn_before:
                stale.add(suite)
        return found[::-1]

    def _bearing(
        self, change: Change, probe: Probe, kind: str
    ) -> Literal["sure", "possible", "none"]:
        what, spoken = role(change.path), language(change.path)
        if what in ("inert", "tooling") or (kind == "build" and is_test(change.path)):
            return "none"
        foreign = spoken and probe.language not in ("", spoken)
        apart = probe.folder and change.path and not is_within(change.path, probe.folder)
        if (foreign or apart) and self._checked_otherwise(change, probe):
            return "none" if foreign else "possible"
        doubtful = (
            change.by != "edit"
            or what == "data"
            or (what == "script" and foreign)
            or (kind in ("test", "build") and is_aside(self.settings.relative(change.path)))
            or (apart and not is_within(change.path, self.settings.root))
            or (kind in ("lint", "types") and is_test(change.path) and self._passed_after(change))
            or (change.before == ABSENT and self._was_run(change))
        )
        return "possible" if doubtful else "sure"

    def _was_run(self, change: Change) -> bool:
        """A new file that is run by itself is likely a script to try something out."""
        name = change.path.rpartition("/")[2]
        return any(name in probe.command for probe in self._passed_after(change))

    def _checked_otherwise(self, change: Change, stale: Probe) -> bool:
        """Whether the change is in another part of the project, whose own check has passed."""
        return any(
            (probe.language, probe.folder) != (stale.language, stale.folder)
            and probe.language in ("", language(change.path))
            and (not probe.folder or is_within(change.path, probe.folder))
            for probe in self._passed_after(change)
        )

    def _passed_after(self, change: Change) -> list[Probe]:
        first = bisect_right(self.probes, self._last_of[change.path], key=_index)
        return [probe for _, probe in self.probes[first:] if probe.outcome == "pass"]

    def unseen(self, after: int) -> Unseen | None:
        return next((fact for _, fact in reversed(self.all(Unseen, after))), None)

    def user_said(self, what: str, after: int = -1) -> bool:
        return any(what in prompt.said for _, prompt in self.all(Prompt, after))

    def denied(self) -> list[str]:
        """The lines that were refused in this turn or the one before."""
        return [fact.command for _, fact in self.all(Denied, self._turn_before)]

    def sent_back(self, prompt_id: str) -> bool:
        earlier = self.all(Judged, self.turn)
        return any(each.verdict == "block" and each.prompt_id == prompt_id for _, each in earlier)


def _index(pair: tuple[int, object]) -> int:
    return pair[0]
